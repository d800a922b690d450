package arm64

import (
	"math/bits"

	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/native"
	"github.com/coremesh/coremesh/translate/native/arm64/asm"
	"github.com/coremesh/coremesh/translate/region/ssa"
)

// arithmeticOf returns the instruction for an op whose second operand may be shifted or a constant, or else 0.
func arithmeticOf(op ir.Op) asm.Op {
	switch op {
	case ir.Add, ir.AddScaled:
		return asm.Add
	case ir.Sub:
		return asm.Sub
	case ir.And:
		return asm.And
	case ir.Or:
		return asm.Or
	case ir.Xor:
		return asm.Xor
	}
	return 0
}

func shiftOf(op ir.Op) asm.Shift {
	return [...]asm.Shift{asm.Left, asm.Right, asm.RightSigned, asm.Rotate}[op-ir.ShiftLeft]
}

// integer emits an op that Folds.
func (e *emitter) integer(s *native.Step) {
	switch size, dst, x, y := s.Type.Size(), result(s), register(s, 0), register(s, 1); {
	case arithmeticOf(s.Op) != 0:
		e.arithmetic(s)
	case ssa.IsShift(s.Op) && s.Places[1] == native.Immediate:
		e.ShiftBy(shiftOf(s.Op), size, dst, x, s.Count())
	case ssa.IsShift(s.Op):
		e.Op(shiftOf(s.Op).ByRegister(), size, dst, x, y)
	case s.Op == ir.Extend:
		e.extend(s, x)
	case s.Op == ir.Mul:
		e.Op(asm.Mul, size, dst, x, y)
	case s.Op == ir.MulHighSigned || s.Op == ir.MulHighUnsigned:
		e.multiplyHigh(s)
	case ir.DivSigned <= s.Op && s.Op <= ir.RemUnsigned:
		e.divide(s)
	case s.Op == ir.LeadingZeros:
		e.Op(asm.LeadingZeros, size, dst, x, 0)
	case s.Op == ir.ByteSwap:
		e.ReverseBytes(size, dst, x)
	default:
		panic("arm64: no code for " + s.Value.String())
	}
}

func (e *emitter) arithmetic(s *native.Step) {
	op, size, dst, x, y := arithmeticOf(s.Op), s.Type.Size(), result(s), register(s, 0), register(s, 1)
	switch {
	case isInversion(s.Value):
		e.Op(asm.OrNot, size, dst, asm.Zero, x)
	case s.Places[1] == native.Immediate:
		e.WithConstant(op, size, dst, x, s.Args[1].Const)
	case isField(s.Value):
		e.Extract(size, dst, y, s.Scale, min(uint8(bits.Len64(s.Args[0].Const)), 8*size-s.Scale), false)
	case s.Shift == ir.Extend:
		e.Op(op.Extended(s.Size, s.Signed, s.Scale), size, dst, x, y)
	case s.Shift != ir.Move:
		e.Op(op.Shifted(shiftOf(s.Shift), s.Scale), size, dst, x, y)
	default:
		e.Op(op.Shifted(asm.Left, s.Scale), size, dst, x, y)
	}
}

func isInversion(v *ssa.Value) bool {
	return v.Op == ir.Xor && v.Args[1].IsConst() && ^v.Args[1].Const&v.Type.Mask() == 0
}

// isField reports whether an op masks the low bits of what it shifts down.
func isField(v *ssa.Value) bool {
	return v.Op == ir.And && v.Shift == ir.ShiftRight && v.Args[0].IsConst()
}

// extend gives a step its result from the low bytes of x.
func (e *emitter) extend(s *native.Step, x asm.Reg) {
	switch {
	case s.Signed:
		e.Extract(s.Type.Size(), result(s), x, 0, 8*s.Size, true)
	case s.Size < 4:
		e.Extract(4, result(s), x, 0, 8*s.Size, false)
	default:
		e.Op(asm.Or, s.Size, result(s), asm.Zero, x)
	}
}

func (e *emitter) multiplyHigh(s *native.Step) {
	high, long := asm.MulHighUnsigned, asm.MulLongUnsigned
	if s.Op == ir.MulHighSigned {
		high, long = asm.MulHighSigned, asm.MulLongSigned
	}
	if s.Type == ir.I64 {
		e.Op(high, 8, result(s), register(s, 0), register(s, 1))
		return
	}
	e.Op(long, 8, result(s), register(s, 0), register(s, 1))
	e.ShiftBy(asm.Right, 8, result(s), result(s), 32)
}

// divide differs from the host's instruction only in the quotient by 0, for which that gives 0.
func (e *emitter) divide(s *native.Step) {
	op, size, dst, x, y := asm.DivUnsigned, s.Type.Size(), result(s), register(s, 0), register(s, 1)
	if s.Op == ir.DivSigned || s.Op == ir.RemSigned {
		op = asm.DivSigned
	}
	switch {
	case s.Op == ir.RemSigned || s.Op == ir.RemUnsigned:
		e.Op(op, size, spare, x, y)
		e.MulSub(size, dst, spare, y, x)
	case (ssa.Interval{Low: 1, High: int64(s.Type.Mask() >> 1)}).Holds(s.Args[1].Range):
		e.Op(op, size, dst, x, y)
	default:
		e.WithConstant(asm.SubFlags, size, asm.Zero, y, 0)
		e.Op(op, size, dst, x, y)
		e.Op(asm.ChooseInverse.If(asm.NotEqual), size, dst, dst, asm.Zero)
	}
}
