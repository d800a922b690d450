package shared

import (
	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/sim"
)

// postedWrite is a store that its core has not waited for. Its bytes are in the memory from the start, and whoever
// asks for its word waits until it lands. So it is seen no sooner than it would be, and yet in the order of its core's other acts.
// It is the event of its arrival at the banks.
type postedWrite struct {
	port         *port
	word         *word
	offset, size uint64
}

// landing is the end of its time there.
type landing struct{ *postedWrite }

// canPost is false for a word that has requests, among which the store must take its turn.
func (p *port) canPost() bool {
	if p.memory.config.PostedWrites == 0 {
		return false
	}
	w := p.memory.words[p.offset&^(WordSize-1)]
	return w == nil || len(w.queue) == 0
}

func (p *port) post() machine.Reply {
	w := p.memory.wordAt(p.offset)
	w.posted++
	w.revokeWatches()
	p.store(p.offset, p.data[:p.size])
	p.aim()
	p.travel(&postedWrite{p, w, p.offset, uint64(p.size)})
	p.posted++ // only now, so that one which has landed at once has woken nobody
	if p.posted > p.memory.config.PostedWrites {
		return machine.Park()
	}
	return machine.Done(1)
}

func (write *postedWrite) Fire(now sim.Time) {
	write.port.memory.serve(write.offset, write.size, now, landing{write})
}

func (l landing) Fire(now sim.Time) {
	p, w := l.port, l.word
	if p.posted > p.memory.config.PostedWrites {
		p.core.Wake(now, 1)
	}
	p.posted--
	w.posted--
	if w.posted == 0 {
		w.serveQueue()
	}
}
