package amd64

import (
	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/native"
	"github.com/coremesh/coremesh/translate/native/amd64/asm"
)

func condCode(cond ir.Cond) asm.Cond {
	return [...]asm.Cond{
		ir.Equal: asm.Equal, ir.NotEqual: asm.NotEqual,
		ir.Less: asm.Less, ir.GreaterEqual: asm.GreaterEqual, ir.Greater: asm.Greater, ir.LessEqual: asm.LessEqual,
		ir.Below: asm.Below, ir.AboveEqual: asm.AboveEqual, ir.Above: asm.Above, ir.BelowEqual: asm.BelowEqual,
	}[cond]
}

// compare sets the flags by a step's first two operands, unless they are set so.
func (e *emitter) compare(s *native.Step) asm.Cond {
	x, y, size := operand(s, 0), operand(s, 1), s.Operands.Size()
	switch {
	case e.flags == s.Comparison():
	case s.Operands.IsFloat():
		e.CompareFloats(size, x.Reg, y.Reg)
	case s.Masks:
		e.TestBits(x, y.Value)
	case x.IsReg() && y == asm.Imm(0):
		e.Test(size, x.Reg)
	default:
		e.Op(asm.Cmp, size, x, y)
	}
	e.flags = s.Comparison()
	return condCode(s.Cond)
}

func (e *emitter) ordered(s *native.Step) {
	if s.Signals {
		e.CompareSignalling(s.Operands.Size(), register(s, 0), register(s, 1))
		e.flags = s.Comparison()
	}
	e.compare(s)
	if s.Exit != nil {
		e.JumpIf(asm.Unordered, s.To)
	}
}

func (e *emitter) Branch(s *native.Step, holds bool, to native.Label) {
	cond := e.compare(s)
	if !holds {
		cond = cond.Not()
	}
	e.JumpIf(cond, to)
}

func (e *emitter) setIf(s *native.Step) {
	dst := result(s)
	if s.Dst == s.Places[0] || s.Dst == s.Places[1] || e.flags == s.Comparison() {
		e.Set(e.compare(s), dst)
		e.Extend(4, dst, 1, false, asm.R(dst))
		return
	}
	e.Op(asm.Xor, 4, asm.R(dst), asm.R(dst))
	e.Set(e.compare(s), dst)
}

func (e *emitter) choose(s *native.Step) {
	cond, dst, yes, no := e.compare(s), result(s), operand(s, 2), operand(s, 3)
	if no.IsImm() {
		no = asm.R(dst)
		if yes == no {
			no = asm.R(asm.RAX)
		}
		e.Const(no.Reg, s.Args[3].Const)
	}
	if yes == asm.R(dst) {
		cond, yes, no = cond.Not(), no, yes
	}
	e.copy(dst, no)
	if !dst.IsXMM() {
		e.MoveIf(cond, 8, dst, yes)
		return
	}
	done := e.NewLabel()
	e.JumpIf(cond.Not(), done)
	e.copy(dst, yes)
	e.Bind(done)
}

// keepsFlags reports whether an op's code is known to leave them alone.
func keepsFlags(s *native.Step) bool {
	switch s.Op {
	case ir.Load, ir.Store, ir.Extend, ir.AddScaled, ir.FloatAdd, ir.FloatSub, ir.FloatMul, ir.FloatDiv:
		return s.Exit == nil
	}
	return false
}
