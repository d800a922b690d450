package region

import (
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// Bounds plans the checks that keep accesses inside RAM. A check that covers more
// than its own access may fail although no access would: closures then take over,
// so a plan affects only speed.
type Bounds struct {
	Layout cpu.Layout
	// Speculate lets a check cover accesses that may never be reached.
	Speculate bool
}

// isAccess leaves out guarded accesses, whose guard may be there to avoid a bad address.
func isAccess(in *ir.Inst) bool { return (in.Op == ir.Load || in.Op == ir.Store) && !in.Guard.InReg }

// Safe returns the values of an access's base for which it hits RAM.
func (b Bounds) Safe(in *ir.Inst) Interval { return b.safe(in, in.Op != ir.Load, 0) }

// safe is Safe for the base's value before delta was added to it.
func (b Bounds) safe(in *ir.Inst, writes bool, delta int64) Interval {
	within := b.Layout.Readable
	if writes {
		within = b.Layout.Writable
	}
	if within.Size() < uint64(in.Size) {
		return Interval{1, 0}
	}
	return Interval{within.Start, within.End - uint64(in.Size)}.before(in.Args[0].Type, in.Offset+delta)
}

// step returns the constant that an op adds to its own slot, if it does just that.
func step(in *ir.Inst) (delta int64, ok bool) {
	if in.Op != ir.Add || !in.Args[0].Is(in.Dst) || !in.Args[1].IsConst() {
		return 0, false
	}
	delta = ir.SignExtend(in.Args[1].Const, in.Type.Size())
	return delta, -maxStep <= delta && delta <= maxStep
}

const (
	maxStep = 4096
	// lookAhead is the number of further nodes that one check may cover.
	lookAhead = 12
)

// Merged returns what to check of the base of op i, so that later accesses through
// the same slot need no check. It is speculative if they lie in other nodes.
func (b Bounds) Merged(n *Node, i int) (check Interval, speculative bool) {
	first := &n.Insts[i]
	base, check, budget := first.Args[0].Reg, b.Safe(first), lookAhead
	if first.Guard.InReg {
		return check, false
	}
	var scan func(n *Node, from int, delta int64, certain bool)
	scan = func(n *Node, from int, delta int64, certain bool) {
		for j := from; j < len(n.Insts); j++ {
			in := &n.Insts[j]
			if isAccess(in) && in.Args[0].Is(base) {
				// Constants are read through pointers that other paths write through.
				writes := in.Op == ir.Store && (certain || first.Op == ir.Store)
				if both := check.And(b.safe(in, writes, delta)); both != check && !both.Empty() {
					check, speculative = both, !certain
				}
			}
			if in.Writes(base) {
				more, ok := step(in)
				if !ok {
					return
				}
				delta += more
			}
		}
		for way, to := range n.To {
			returns := n.Calls && ir.Way(way) == ir.Next
			if b.Speculate && base < cpu.FirstTemp && to != nil && budget > 0 && !n.Closes(to) && !returns {
				budget--
				scan(to, 0, delta, false)
			}
		}
	}
	scan(n, i, 0, true)
	return check, speculative
}

// overrun is how far outside RAM a pointer may be at a loop's header, on the side
// that it walks towards.
const overrun = 32 << 10

// Hoisted returns what to check before a loop so that its body needs fewer checks.
// A base that the loop leaves alone then needs none, and one that walks in one
// direction needs only that side's.
func (b Bounds) Hoisted(loop *Loop) (checks Facts) {
	if !b.Speculate || loop.Calls || loop.Tangled {
		return nil
	}
	var rises, falls, jumps ir.RegSet
	for _, n := range loop.Nodes {
		for i := range n.Insts {
			in := &n.Insts[i]
			mayReadFlash := in.Op == ir.Load && b.Layout.Flash.Size() > 0
			if base := in.Args[0]; isAccess(in) && base.InReg && !n.Cold && !mayReadFlash {
				checks.Set(base, checks.Of(base).And(b.Safe(in)))
			}
			switch delta, ok := step(in); {
			case ok && delta > 0:
				rises.Add(in.Dst)
			case ok:
				falls.Add(in.Dst)
			case in.Type != ir.Void:
				jumps.Add(in.Dst)
			}
		}
	}
	kept := checks[:0]
	for _, check := range checks.Without(jumps) {
		up, down := rises.Has(check.Slot.Reg), falls.Has(check.Slot.Reg)
		if check.Empty() || up && down {
			continue
		}
		if up {
			check.High += min(overrun, check.Slot.Type.Mask()-check.High)
		}
		if down {
			check.Low -= min(overrun, check.Low)
		}
		kept = append(kept, check)
	}
	return kept
}
