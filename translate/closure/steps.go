package closure

import (
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// shape names a specialised closure. The generator lists them with their bodies.
type shape uint8

// step is an op, or a block's end, as a specialised closure captures it. The
// operands are Reg[a]+j and Reg[b]+k.
type step struct {
	j, k uint64
	// An access hits RAM if its first operand is below limit, and lies at that
	// operand plus start. If not, the program finishes from op index.
	limit, start uint64
	program      *program
	index        uint16

	shape   shape
	d, a, b cpu.Reg
	scale   uint8
	// yes and no are the ways out, if the end's comparison holds and if not.
	yes, no ir.Way
}

func withOperands(a, b ir.Value) step {
	slot := func(v ir.Value) cpu.Reg {
		if v.InReg {
			return v.Reg
		}
		return zero
	}
	return step{a: slot(a), j: a.Const, b: slot(b), k: b.Const}
}

func (p *program) stepFor(i int) step {
	in := &p.Insts[i]
	x := withOperands(in.Args[0], in.Args[1])
	x.d, x.scale, x.program, x.index = in.Dst, in.Scale, p, uint16(i)
	switch {
	case in.Op == ir.Load && p.target.BigEndian && in.Size > 1:
		p.aim(&x, in, p.target.Layout.Readable, swappedLoadShape(in))
	case in.Op == ir.Store && p.target.BigEndian:
		p.aim(&x, in, p.target.Layout.Writable, [...]shape{1: store8, 2: storeSwapped16, 4: storeSwapped32, 8: general}[in.Size])
	case in.Op == ir.Load:
		p.aim(&x, in, p.target.Layout.Readable, loadShape(in))
	case in.Op == ir.Store:
		p.aim(&x, in, p.target.Layout.Writable, [...]shape{1: store8, 2: store16, 4: store32, 8: store64}[in.Size])
	case in.Op == ir.Move && in.Type == ir.I32:
		x.shape, x.k = addConst32, x.j
	case in.Op == ir.Move:
		x.shape = move
	case in.Type.IsFloat() || !in.Args[0].InReg && in.Op != ir.Sub:
	case in.Op == ir.Extend:
		x.shape = extensionShape(in)
	case in.Op == ir.Compare:
		x.shape = comparisonShape(in)
	case in.Op == ir.Add && in.Args[1].IsConst() && in.Type == ir.I64:
		x.shape, x.j = move, x.k
	case in.Op == ir.Add && in.Args[1].IsConst():
		x.shape = addConst32
	default:
		x.shape = arithmeticShape(in)
	}
	return x
}

// aim makes x an access to the RAM within.
func (p *program) aim(x *step, in *ir.Inst, within cpu.Range, s shape) {
	if uint64(in.Size) > within.Size() {
		return
	}
	x.shape = s
	x.j += uint64(in.Offset) - within.Start
	x.limit = within.Size() - uint64(in.Size) + 1
	x.start = within.Start - p.target.Layout.Readable.Start
}

func loadShape(in *ir.Inst) shape {
	switch {
	case in.Type == ir.F32:
		return loadBoxed
	case !in.Signed || in.Size == in.Type.Size():
		return [...]shape{1: load8, 2: load16, 4: load32, 8: load64}[in.Size]
	case in.Type == ir.I32:
		return [...]shape{1: loadSigned8To32, 2: loadSigned16To32}[in.Size]
	}
	return [...]shape{1: loadSigned8, 2: loadSigned16, 4: loadSigned32}[in.Size]
}

func swappedLoadShape(in *ir.Inst) shape {
	switch {
	case in.Type != ir.I32:
		return general
	case in.Size == 4:
		return loadSwapped32
	case in.Signed:
		return loadSwappedSigned16To32
	}
	return loadSwapped16
}

func byWidth(t ir.Type, narrow, wide shape) shape {
	if t == ir.I32 {
		return narrow
	}
	return wide
}

func arithmeticShape(in *ir.Inst) shape {
	switch t := in.Type; in.Op {
	case ir.Add:
		return byWidth(t, add32, add64)
	case ir.AddScaled:
		return byWidth(t, addScaled32, addScaled64)
	case ir.Sub:
		return byWidth(t, sub32, sub64)
	case ir.Mul:
		return byWidth(t, mul32, mul64)
	case ir.MulHighUnsigned:
		return byWidth(t, mulHighUnsigned32, general)
	case ir.And:
		return and
	case ir.Or:
		return or
	case ir.Xor:
		return xor
	case ir.ShiftLeft:
		return byWidth(t, shiftLeft32, shiftLeft64)
	case ir.ShiftRight:
		return byWidth(t, shiftRight32, shiftRight64)
	case ir.ShiftRightSigned:
		return byWidth(t, shiftRightSigned32, shiftRightSigned64)
	case ir.RotateRight:
		return byWidth(t, rotateRight32, rotateRight64)
	}
	return general
}

func extensionShape(in *ir.Inst) shape {
	switch {
	case !in.Signed || in.Size == in.Type.Size():
		return [...]shape{1: zeroExtend8, 2: zeroExtend16, 4: zeroExtend32, 8: move}[in.Size]
	case in.Type == ir.I32:
		return [...]shape{1: signExtend8To32, 2: signExtend16To32}[in.Size]
	}
	return [...]shape{1: signExtend8, 2: signExtend16, 4: signExtend32}[in.Size]
}

func comparisonShape(in *ir.Inst) shape {
	switch in.Cond {
	case ir.Equal:
		return setEqual
	case ir.NotEqual:
		return setNotEqual
	case ir.Below:
		return setBelow
	case ir.Above:
		return setAbove
	case ir.Less:
		return byWidth(in.Args[0].Type, setLess32, setLess64)
	}
	return general
}

func (p *program) lastStep() step {
	end := &p.End
	switch end.Kind {
	case ir.Continue:
		return step{shape: leave, yes: ir.Next}
	case ir.Jump:
		return step{shape: leave, yes: ir.Taken}
	case ir.Indirect:
		return step{shape: leaveIndirect, a: end.A.Reg}
	case ir.Branch:
		return branchStep(end)
	}
	return step{}
}

// branchStep reduces the ten conditions to three.
func branchStep(end *ir.End) step {
	x, cond := withOperands(end.A, end.B), end.Cond
	if base := cond &^ 1; base == ir.Greater || base == ir.Above {
		x, cond = withOperands(end.B, end.A), cond.Swapped()
	}
	x.yes, x.no = ir.Taken, ir.Next
	if cond&1 != 0 {
		x.yes, x.no, cond = ir.Next, ir.Taken, cond.Not()
	}
	switch {
	case cond == ir.Equal:
		x.shape = branchEqual
	case cond == ir.Below:
		x.shape = branchBelow
	default:
		x.shape = byWidth(end.A.Type, branchLess32, branchLess64)
	}
	return x
}
