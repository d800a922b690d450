package shared

import (
	"slices"

	"github.com/coremesh/coremesh/sim"
)

// keptWords is how many copies a core has of one memory. The oldest makes room.
const keptWords = 32

// wordCopy says that a core may read a word locally. It needs no data, since the word
// does not change while it has a copy.
type wordCopy struct {
	port  *port
	word  *word
	index int // in word.copies, or -1 once an invalidation is on its way
	// isWatch says that it is no part of the hardware. It only shows that the word is unchanged, for spins and reservations.
	isWatch bool
}

func (p *port) copyOf(offset uint64) *wordCopy {
	if i := slices.Index(p.copied, uint32(offset/WordSize)); i >= 0 {
		return p.copies[i]
	}
	return nil
}

func (p *port) keep(w *word) *wordCopy {
	if kept := p.copyOf(w.offset); kept != nil {
		return kept
	}
	if len(p.copies) == keptWords {
		p.drop(p.copies[0])
	}
	kept := takeSpare(&p.memory.spareCopies)
	*kept = wordCopy{p, w, len(w.copies), p.direct || p.memory.config.Uncached}
	p.copies, p.copied, w.copies = append(p.copies, kept), append(p.copied, uint32(w.offset/WordSize)), append(w.copies, kept)
	return kept
}

// drop gives up a copy. The home knows at once, which spares it needless invalidations.
func (p *port) drop(kept *wordCopy) {
	if i := slices.Index(p.copies, kept); i >= 0 { // else it has made room since its invalidation was sent
		p.copies, p.copied = slices.Delete(p.copies, i, i+1), slices.Delete(p.copied, i, i+1)
	}
	if p.reserved == kept {
		p.reserved = nil
	}
	if kept.index >= 0 {
		kept.word.forget(kept)
		p.memory.spareCopies = append(p.memory.spareCopies, kept)
	}
}

// revoke takes a copy from its core.
func (kept *wordCopy) revoke() {
	kept.port.drop(kept)
	kept.port.core.Nudge()
}

// Fire is the arrival of the copy's invalidation.
func (kept *wordCopy) Fire(sim.Time) {
	kept.revoke()
	kept.word.memory.send(kept.port.core.ID(), kept.word.home(), kept.word)
}
