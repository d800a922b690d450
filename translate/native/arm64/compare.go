package arm64

import (
	"math/bits"

	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/native"
	"github.com/coremesh/coremesh/translate/native/arm64/asm"
	"github.com/coremesh/coremesh/translate/region/ssa"
)

func condCode(v *ssa.Value) asm.Cond {
	cond := v.Cond
	if v.Operands.IsFloat() && cond >= ir.Below { // so that a NaN is Below
		cond -= ir.Below - ir.Less
	}
	return [...]asm.Cond{
		ir.Equal: asm.Equal, ir.NotEqual: asm.NotEqual,
		ir.Less: asm.Less, ir.GreaterEqual: asm.GreaterEqual, ir.Greater: asm.Greater, ir.LessEqual: asm.LessEqual,
		ir.Below: asm.Below, ir.AboveEqual: asm.AboveEqual, ir.Above: asm.Above, ir.BelowEqual: asm.BelowEqual,
	}[cond]
}

// testOf returns the instruction for a condition on integers.
func testOf(v *ssa.Value) asm.Op {
	if v.Masks {
		return asm.AndFlags
	}
	return asm.SubFlags
}

// compare sets the flags by a step's first two operands, unless they are set so.
func (e *emitter) compare(s *native.Step) asm.Cond {
	switch x, y, size := register(s, 0), register(s, 1), s.Operands.Size(); {
	case e.compared == s.Comparison() && e.comparedAt == e.FlagWrites:
	case s.Operands.IsFloat():
		e.CompareFloats(size, x, y, s.Signals)
	case s.Places[1] == native.Immediate:
		e.WithConstant(testOf(s.Value), size, asm.Zero, x, s.Args[1].Const)
	default:
		e.Op(testOf(s.Value), size, asm.Zero, x, y)
	}
	e.compared, e.comparedAt = s.Comparison(), e.FlagWrites
	return condCode(s.Value)
}

func (e *emitter) ordered(s *native.Step) {
	if s.Signals {
		e.compared = native.Comparison{}
	}
	e.compare(s)
	if s.Exit != nil {
		e.JumpIf(asm.Overflow, s.To)
	}
}

func (e *emitter) Branch(s *native.Step, holds bool, to native.Label) {
	cond := condCode(s.Value)
	if !holds {
		cond = cond.Not()
	}
	x, size, isConstant, constant := register(s, 0), s.Operands.Size(), s.Places[1] == native.Immediate, s.Args[1].Const&s.Operands.Mask()
	withZero := isConstant && constant == 0 && !s.Masks
	switch {
	case isConstant && s.Masks && bits.OnesCount64(constant) == 1:
		e.JumpIfBit(cond, x, uint8(bits.TrailingZeros64(constant)), to)
	case withZero && cond <= asm.NotEqual:
		e.JumpIfZero(cond, size, x, to)
	case withZero && cond == asm.Less:
		e.JumpIfBit(asm.NotEqual, x, 8*size-1, to)
	case withZero && cond == asm.GreaterEqual:
		e.JumpIfBit(asm.Equal, x, 8*size-1, to)
	default:
		e.compare(s)
		e.JumpIf(cond, to)
	}
}

// choose takes 0 and, once, 1 as immediates.
func (e *emitter) choose(s *native.Step) {
	cond, dst, yes, no := e.compare(s), result(s), register(s, 2), register(s, 3)
	isOne := func(i int) bool { return s.Places[i] == native.Immediate && s.Args[i].Const == 1 }
	switch {
	case dst.IsVector():
		e.Float(asm.FloatChoose.If(cond), 8, dst, yes, no)
	case isOne(2):
		e.Op(asm.ChooseIncrement.If(cond.Not()), 8, dst, no, asm.Zero)
	case isOne(3):
		e.Op(asm.ChooseIncrement.If(cond), 8, dst, yes, asm.Zero)
	default:
		e.Op(asm.Choose.If(cond), 8, dst, yes, no)
	}
}
