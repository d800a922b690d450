package shared

import (
	"slices"

	"github.com/coremesh/coremesh/devices/noc"
	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/translate/cpu"
)

// port is a core's end of a memory. The core makes one access at a time.
type port struct {
	memory *memory
	core   *machine.Core
	// copies are in order of age. copied has their words' numbers, which are quicker to search.
	copies []*wordCopy
	copied []uint32
	// reserved is the copy that the last load-reserved has read, while it is valid.
	reserved *wordCopy
	// locked is the word that the core holds between the halves of an atomic operation.
	locked *word
	draft  draft
	// deposits have yet to enter the draft, oldest first.
	deposits []*deposit

	kind       cpu.AccessKind
	offset     uint64
	data       [WordSize]byte
	size, done int // bytes; a misaligned access goes to two words in turn
	answer     uint64
	inFlight   bool
	// The current word's part, and whether that is the core's own.
	target int
	direct bool
	// answered says that the access has taken effect, and travels only for the time that this takes.
	answered bool
	// posted counts its posted writes that have yet to land. The core waits while they are too many.
	posted int
	// nearPart is the one that the core reaches directly.
	nearPart int
}

func (p *port) access(a *machine.Access) machine.Reply {
	arch := p.core.Arch()
	p.kind, p.offset, p.size, p.done, p.answered = a.Kind, a.Offset, int(a.Size), 0, false
	arch.PutNumber(p.data[:p.size], a.Value)
	stored, kept := p.visible(a.Offset), p.copyOf(a.Offset)
	value := arch.Number(stored[:min(p.size, len(stored))])
	switch {
	case p.locked != nil && a.Kind == cpu.AtomicLoad:
		return machine.Done(value)
	case p.locked != nil:
		p.locked.finishAtomic(p)
		return machine.Park()
	case a.Kind == cpu.StoreConditional && (kept == nil || kept != p.reserved):
		return machine.Done(0)
	case a.Kind == cpu.Store && p.size <= len(stored) && p.canPost():
		return p.post()
	case kept == nil || p.size > len(stored):
	case a.Kind == cpu.LoadReserved:
		p.reserved = kept
		return p.reread(kept, value)
	case !a.Kind.Writes(), a.Kind == cpu.AtomicStore && p.changesNothing():
		return p.reread(kept, value)
	}
	p.request()
	return machine.Park()
}

// reread answers an access to a word that has not changed since the core's last. Without a real
// copy it takes as long as any other, unless the core spins. An atomic operation travels for its second half.
func (p *port) reread(kept *wordCopy, value uint64) machine.Reply {
	reply := p.core.Poll(value)
	if !kept.isWatch || reply == machine.Park() || p.kind == cpu.AtomicLoad {
		return reply
	}
	p.answered, p.answer = true, value
	p.request()
	return machine.Park()
}

// piece returns the bytes of the access that lie in its current word, and their memory.
func (p *port) piece() (data, stored []byte) {
	stored = p.visible(p.position())
	data = p.data[p.done:min(p.size, p.done+len(stored))]
	return data, stored[:len(data)]
}

func (p *port) changesNothing() bool { return slices.Equal(p.piece()) }

// position returns the offset of the current piece.
func (p *port) position() uint64 { return p.offset + uint64(p.done) }

func (p *port) request() {
	p.inFlight = true
	p.aim()
	p.travel(request{p})
}

// aim finds the part that has the current piece.
func (p *port) aim() {
	p.target = p.memory.stripes.way(p.position())
	p.direct = p.target == p.nearPart
}

// travel fires an event once the current piece has come to its banks.
func (p *port) travel(arrival sim.Event) {
	m := p.memory
	if p.direct {
		m.counts.direct++
		arrival.Fire(m.machine.Now())
		return
	}
	m.counts.remote++
	m.network.Send(m.machine.Now(), noc.Message{From: p.core.ID(), To: m.config.homeOf(p.target), Bytes: packetBytes, Delivered: arrival})
}

// request is a port's arrival at the banks, service the end of its time there, and reply the arrival of the answer.
type (
	request struct{ from *port }
	service struct{ of *port }
	reply   struct{ to *port }
)

func (q request) Fire(now sim.Time) {
	p := q.from
	p.memory.serve(p.position(), min(uint64(p.size-p.done), WordSize-p.position()%WordSize), now, service{p})
}

func (s service) Fire(sim.Time) {
	p := s.of
	if p.answered {
		p.done = p.size
		p.sendReply()
		return
	}
	p.memory.wordAt(p.position()).enqueue(p)
}

func (r reply) Fire(now sim.Time) {
	p := r.to
	if p.done < p.size {
		p.request()
		return
	}
	p.inFlight = false
	p.core.Wake(now, p.answer)
}

// reply sends the answer to the current piece of the access, if that has succeeded.
func (p *port) reply(succeeded bool) {
	data, _ := p.piece()
	p.done, p.answer = p.done+len(data), 0
	if !p.kind.Writes() {
		p.answer = p.core.Arch().Number(p.data[:p.size])
	} else if succeeded {
		p.answer = 1
	}
	p.sendReply()
}

func (p *port) sendReply() {
	m := p.memory
	if p.direct {
		reply{p}.Fire(m.machine.Now())
		return
	}
	m.send(m.config.homeOf(p.target), p.core.ID(), reply{p})
}
