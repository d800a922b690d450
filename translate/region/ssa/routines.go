package ssa

import (
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/region"
)

const (
	// rareCall is the guessed chance that a guarded routine is called.
	rareCall = 0.02
	// A way of a branch is steady if it is taken at least so often. The host would miss jumps that depend on any other.
	steadyChance = 0.95
	// maxInlinedOps bounds those of routines in a region.
	maxInlinedOps = 3000
)

// callRoutine adds a call, or in its place the routine's ops, of which constant arguments leave few.
func (b *Builder) callRoutine(in *ir.Inst) {
	r, n := in.Routine, b.node
	if r.Sets > 0 {
		known, line := b.fetched.cellFor(in)
		if *known == line {
			return
		}
		*known = line
	}
	body, c := func() { b.lower(in) }, condition{ir.Equal, ir.I32, b.f.constant(0), b.f.constant(0)}
	if in.Guard.InReg {
		c = b.nonzero(in.Guard)
	}
	isErratic := rareCall < n.Share && n.Share < 1-rareCall
	inlines := (r.Idles || r.Learns && (isErratic || !in.Guard.InReg)) && !n.Cold && b.inlinedOps < maxInlinedOps
	if inlines {
		body = func() { b.inline(in) }
	}
	if inlines && r.Idles && n.Share < steadyChance {
		body()
		return
	}
	b.onlyIf(c, rareCall, body)
}

func (b *Builder) inline(call *ir.Inst) {
	units, arguments := b.temps, b.operands(call)
	copy(b.temps[:], arguments[:len(call.Args)])
	b.inlinedOps += len(call.Routine.Insts)
	b.lowerStretch(call.Routine.Insts, rareCall)
	b.temps, b.inst = units, call
}

// BuildRoutine returns a routine in SSA form, whose arguments lie in the homes of some slots.
func (b *Builder) BuildRoutine(r *ir.Routine, arguments []cpu.Reg) *Func {
	b.f.reset()
	b.barrier, b.node, b.unit, b.list = 0, &region.Node{}, ir.Point{}, nil
	b.resume(position{block: b.newBlock(nil, 1)})
	for i, slot := range arguments {
		b.temps[i] = b.f.newValue(Shape{Op: Home, Type: ir.I64})
		b.temps[i].Own, b.temps[i].Range = slot, Any(ir.I64)
		b.f.add(b.block, b.temps[i])
	}
	b.lowerStretch(r.Insts, 0.5)
	b.block.Ending = Ends
	b.finish()
	return &b.f
}

// lowerStretch adds ops of a routine, whose conditions hold by some chance.
func (b *Builder) lowerStretch(insts []ir.Inst, chance float32) {
	for i := 0; i < len(insts); i++ {
		in := &insts[i]
		b.inst = in
		if in.Op != ir.SkipUnless {
			b.lower(in)
			continue
		}
		b.onlyIf(b.nonzero(in.Args[0]), chance, func() { b.lowerStretch(insts[i+1:][:in.Offset], chance) })
		i += int(in.Offset)
	}
}

// onlyIf is when without a result, and makes no branch of a condition that is known.
func (b *Builder) onlyIf(c condition, chance float32, body func()) {
	if holds, certain := c.known(); !certain {
		b.when(c, chance, nil, body)
	} else if holds {
		body()
	}
}
