// Package closure runs IR blocks as chains of Go closures, on any host.
//
// Common ops and pairs of them have specialised closures. Every other op, and any
// access that misses RAM, goes through execute, which is the reference for the
// native tier too. A block that needs no other op can also run from a Tape.
package closure

//go:generate go run ./generate shapes_gen.go

import (
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// Chain runs a block and returns the way out, whose instructions, cycles and PC the caller
// applies; only an Indirect end sets PC itself. It returns Stopped, with the
// State exact, if the run is over.
type Chain func(s *cpu.State) ir.Way

// Stopped is no way out of a block: State.Exit says why.
const Stopped = ir.Taken + 1

// zero is a slot that nothing writes. A specialised closure reads a constant as
// this slot plus a number.
const zero cpu.Reg = 255

// program is a block on a target: what the general path needs.
type program struct {
	*ir.Block
	target *ir.Target
}

// Compile builds the chain for a block, from its end backwards.
func Compile(block *ir.Block, target *ir.Target) Chain {
	p := &program{block, target}
	steps := p.appendSteps(make([]step, 0, len(block.Insts)+1))
	for i := range steps {
		steps[i].program = p
	}
	var chain Chain
	for i := len(steps) - 1; i >= 0; i-- {
		if i > 0 {
			if fused := pair(steps[i-1], steps[i], chain); fused != nil {
				chain = fused
				i--
				continue
			}
		}
		if special := single(steps[i], chain); special != nil {
			chain = special
		} else {
			chain = p.general(int(steps[i].index), chain)
		}
	}
	if isTimed(block) {
		return p.timed(chain)
	}
	return chain
}

func (p *program) timed(chain Chain) Chain {
	return func(s *cpu.State) ir.Way { return p.timeWay(s, chain(s)) }
}

func (p *program) general(i int, next Chain) Chain {
	if i == len(p.Insts) {
		return p.end
	}
	in := &p.Insts[i]
	return func(s *cpu.State) ir.Way {
		if !p.execute(s, in) {
			return Stopped
		}
		return next(s)
	}
}

// finish runs the block from op i on without its specialised closures.
func (p *program) finish(s *cpu.State, i uint16) ir.Way {
	for ; int(i) < len(p.Insts); i++ {
		if !p.execute(s, &p.Insts[i]) {
			return Stopped
		}
	}
	return p.end(s)
}

func (p *program) end(s *cpu.State) ir.Way {
	end := &p.End
	if skipped(s, end.Guard) {
		s.PC = p.Edges[ir.Next].PC
		return ir.Next
	}
	switch end.Kind {
	case ir.Continue:
		return ir.Next
	case ir.Branch:
		return ir.Way(ir.Bit(end.Cond.Holds(end.A.Type, read(s, end.A), read(s, end.B))))
	case ir.Indirect:
		s.PC = read(s, end.A)
	case ir.Stop:
		stop(s, p.Edges[ir.Next].Point, cpu.Exit{Reason: end.Reason, Code: end.Code, Address: p.LastUnit().PC, Value: read(s, end.A)})
		return Stopped
	}
	return ir.Taken
}

// stop ends the run at a point of the running block.
func stop(s *cpu.State, at ir.Point, exit cpu.Exit) {
	s.PC = at.PC
	s.Instructions += uint64(at.Instructions)
	s.Cycles += uint64(at.Cycles)
	if at.Events != nil {
		s.Events.Add(at.Events)
	}
	s.Exit = exit
	if exit.Reason != cpu.Access {
		s.DropAnswers()
	}
}
