package ssa

import (
	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/region"
)

// fetchedLines holds the successors of lines for which a routine with Sets need not be called, or 0. All lines of
// a set share a cell.
type fetchedLines [16]uint32

// cellFor returns the cell for a call's line, and what that holds after the call.
func (f *fetchedLines) cellFor(call *ir.Inst) (cell *uint32, after uint32) {
	line := uint32(call.Args[0].Const)
	return &f[line%uint32(min(call.Routine.Sets, len(f)))], line + 1
}

// meet keeps what another way knows too.
func (f *fetchedLines) meet(other *fetchedLines) {
	for i := range f {
		if f[i] != other[i] {
			f[i] = 0
		}
	}
}

// enterLoop keeps what holds at a node that Heads or Resumes a loop, however a core comes there. So the lines
// that a peeled turn has fetched are not checked in the other turns, unless they may displace each other.
func (f *fetchedLines) enterLoop(n *region.Node) {
	if *f == (fetchedLines{}) {
		return
	}
	if n.Resumes != nil || n.Loop.Calls || n.Loop.Tangled {
		clear(f[:])
		return
	}
	for _, inner := range n.Loop.Nodes {
		if inner.Resumes != nil {
			clear(f[:])
		}
		for i := range inner.Insts {
			if in := &inner.Insts[i]; in.Op == ir.CallRoutine && in.Routine.Sets > 0 {
				f.dropRival(in)
			}
		}
	}
}

func (f *fetchedLines) dropRival(call *ir.Inst) {
	if cell, after := f.cellFor(call); *cell != after {
		*cell = 0
	}
}
