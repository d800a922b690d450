package ssa

import (
	"slices"

	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/region"
)

// A 64-bit guest keeps its words with their signs extended. A loop that is known to work on words need not extend any.

func extendsWord(in *ir.Inst) bool { return in.Op == ir.Extend && in.Size == 4 && in.Signed }

// wordWrites returns the slots that a loop gives extended words, and those that it likely gives more.
func (b *Builder) wordWrites(loop *region.Loop) (extended, wide SlotSet) {
	if b.f.Word != ir.I64 || loop.Calls {
		return extended, wide
	}
	for _, n := range loop.Nodes {
		for i := range n.Insts {
			switch in := &n.Insts[i]; {
			case in.Type != ir.I64 || in.Dst >= cpu.FirstTemp:
			case extendsWord(in):
				extended.add(in.Dst)
			case in.Op == ir.Load && in.Size == 8, slices.Contains([]ir.Op{ir.Add, ir.AddScaled, ir.Sub, ir.Mul, ir.ShiftLeft}, in.Op):
				wide.add(in.Dst)
			}
		}
	}
	return extended, wide
}

// narrowLimits checks before a loop that the limits with which it compares its words are words too, as they nearly always are.
func (b *Builder) narrowLimits(loop *region.Loop) {
	if !b.speculate || b.f.Word != ir.I64 || loop.Calls || loop.Tangled {
		return
	}
	for _, n := range loop.Nodes {
		limit := limitOf(n)
		if !limit.InReg || limit.Reg >= cpu.FirstTemp || n.Cold || n.Loop != loop || loop.Written.Has(limit.Reg) {
			continue
		}
		if v := b.read(limit); !v.IsConst() && !v.Range.isWord() {
			b.check(v, signedOf(4), b.exit(Misspeculated, b.unit))
			b.values[b.index[limit.Reg]], b.log = b.extend(ir.I64, 4, true, v), nil
		}
	}
}

// limitOf returns that with which a node's branch compares a word that the node has extended, or else no operand.
func limitOf(n *region.Node) ir.Value {
	for i := len(n.Insts) - 1; i >= 0 && n.End.Kind == ir.Branch; i-- {
		switch in := &n.Insts[i]; {
		case in.Type == ir.Void || !n.End.Reads(in.Dst):
		case !extendsWord(in):
			return ir.Value{}
		case n.End.A.Is(in.Dst):
			return n.End.B
		default:
			return n.End.A
		}
	}
	return ir.Value{}
}
