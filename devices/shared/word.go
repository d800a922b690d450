package shared

import (
	"slices"

	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/translate/cpu"
)

// word is what the home knows of one word. It serves requests in order of arrival.
type word struct {
	memory *memory
	offset uint64
	copies []*wordCopy
	// queue starts with the request that is being served.
	queue []*port
	// invalidating counts the copies that the write being served still waits for.
	invalidating int
	// posted counts the posted writes that the queue waits for.
	posted int
}

func (m *memory) wordAt(offset uint64) *word {
	offset &^= WordSize - 1
	w := m.words[offset]
	if w == nil {
		w = takeSpare(&m.spareWords)
		w.memory, w.offset = m, offset
		m.words[offset] = w
	}
	return w
}

func (w *word) home() int { return w.memory.config.homeOf(w.memory.stripes.way(w.offset)) }

func (w *word) enqueue(p *port) {
	w.queue = append(w.queue, p)
	if len(w.queue) == 1 && w.posted == 0 {
		w.serveQueue()
	}
}

func (w *word) serveQueue() {
	for len(w.queue) > 0 {
		over := w.serve(w.queue[0])
		if !over {
			break
		}
		w.dequeue()
	}
	w.deleteIfIdle()
}

// next goes on after a request that was not over at once.
func (w *word) next() {
	w.dequeue()
	w.serveQueue()
}

func (w *word) dequeue() {
	if len(w.queue) == 1 { // as most are, which then need no new array
		w.queue = w.queue[:0]
		return
	}
	w.queue = w.queue[1:]
}

// serve begins a request, and reports whether it is over.
func (w *word) serve(p *port) (over bool) {
	switch p.kind {
	case cpu.Load, cpu.LoadReserved:
		copy(p.piece())
		kept := p.keep(w)
		if p.kind == cpu.LoadReserved {
			p.reserved = kept
		}
		p.reply(true)
		return true
	case cpu.AtomicLoad, cpu.AtomicStore:
		if p.core.Lost() {
			return true
		}
		// The home does the whole operation, but only the core knows what that is. So the
		// core runs its instruction now, which takes no time, and then waits for the reply.
		p.locked = w
		p.core.Restart()
		return false
	case cpu.StoreConditional:
		if p.reserved == nil {
			p.reply(false)
			return true
		}
	}
	return w.beginWrite(p)
}

// finishAtomic takes the value that the operation stores. A core whose operation changes
// nothing, as when it finds a lock taken, gets a copy to spin on.
func (w *word) finishAtomic(p *port) {
	p.locked = nil
	if p.changesNothing() {
		p.keep(w)
		p.reply(true)
		w.next()
		return
	}
	over := w.beginWrite(p)
	if over {
		w.next()
	}
}

func (w *word) beginWrite(p *port) (over bool) {
	if own := p.copyOf(w.offset); own != nil {
		p.drop(own)
	}
	w.revokeWatches()
	for _, kept := range w.copies {
		kept.index = -1
		w.memory.send(w.home(), kept.port.core.ID(), kept)
	}
	w.invalidating, w.copies = len(w.copies), w.copies[:0]
	if w.invalidating == 0 {
		p.write()
	}
	return w.invalidating == 0
}

func (w *word) revokeWatches() {
	for _, kept := range slices.Backward(w.copies) { // each is replaced by one that has been passed
		if kept.isWatch {
			kept.revoke()
		}
	}
}

// Fire is the arrival of a core's answer to an invalidation.
func (w *word) Fire(sim.Time) {
	w.invalidating--
	if w.invalidating == 0 {
		w.queue[0].write()
		w.next()
	}
}

func (p *port) write() {
	data, _ := p.piece()
	p.store(p.position(), data)
	p.reply(true)
}

func (w *word) forget(kept *wordCopy) {
	last := w.copies[len(w.copies)-1]
	w.copies[kept.index], last.index = last, kept.index
	w.copies = w.copies[:len(w.copies)-1]
	w.deleteIfIdle()
}

func (w *word) deleteIfIdle() {
	if len(w.copies) == 0 && len(w.queue) == 0 && w.posted == 0 {
		delete(w.memory.words, w.offset)
		w.memory.spareWords = append(w.memory.spareWords, w)
	}
}
