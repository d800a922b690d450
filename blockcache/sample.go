package blockcache

import (
	"github.com/coremesh/coremesh/translate/closure"
	"github.com/coremesh/coremesh/translate/cpu"
)

// Sample is Run on closures, which also finds the instruction that runs in a cycle. If
// the run ends before that cycle is over, pc means nothing.
func (w *Worker) Sample(c *Cache, s *cpu.State, deadline, cycle uint64) (pc uint64) {
	pc = s.PC
	s.Exit = cpu.Exit{}
	for b := c.blockAt(s); b != nil; {
		if s.Cycles <= cycle {
			pc = b.unitAt(cycle - s.Cycles)
		}
		way := b.chain(s)
		if way == closure.Stopped {
			return pc
		}
		e := b.retire(s, way)
		if expires(s, e.Checkpoint, deadline) {
			return pc
		}
		if next := e.link.Load(); next != nil {
			b = next
		} else {
			b = c.follow(s, b, e)
		}
	}
	s.Exit = cpu.Exit{Reason: cpu.BadFetch, Address: s.PC}
	return pc
}

// unitAt returns the address of the last unit that starts within some cycles of the block's start.
func (b *block) unitAt(cycles uint64) uint64 {
	units := b.source.Units
	for uint64(units[len(units)-1].Cycles) > cycles {
		units = units[:len(units)-1]
	}
	return units[len(units)-1].PC
}
