package amd64

import (
	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/native"
	"github.com/coremesh/coremesh/translate/native/amd64/asm"
)

// integer emits an op that Folds.
func (e *emitter) integer(s *native.Step) {
	switch size := s.Type.Size(); s.Op {
	case ir.Extend:
		e.Extend(size, result(s), s.Size, s.Signed, operand(s, 0))
	case ir.Add:
		e.add(s)
	case ir.AddScaled:
		e.addScaled(s)
	case ir.Sub:
		e.arithmetic(s, asm.Sub)
	case ir.And:
		e.arithmetic(s, asm.And)
	case ir.Or:
		e.arithmetic(s, asm.Or)
	case ir.Xor:
		e.arithmetic(s, asm.Xor)
	case ir.Mul:
		e.multiply(s)
	case ir.MulHighSigned, ir.MulHighUnsigned:
		e.multiplyHigh(s)
	case ir.DivSigned, ir.DivUnsigned, ir.RemSigned, ir.RemUnsigned:
		e.divide(s)
	case ir.ShiftLeft:
		e.shift(s, asm.Left)
	case ir.ShiftRight:
		e.shift(s, asm.Right)
	case ir.ShiftRightSigned:
		e.shift(s, asm.RightSigned)
	case ir.RotateRight:
		e.rotate(s)
	case ir.LeadingZeros:
		e.LeadingZeros(size, result(s), operand(s, 0))
	case ir.ByteSwap:
		e.copy(result(s), operand(s, 0))
		e.ByteSwap(size, result(s))
	default:
		panic("amd64: no code for " + s.Value.String())
	}
}

// twoAddress prepares for an instruction that overwrites its first operand. The result must then be
// copied from work.
func (e *emitter) twoAddress(s *native.Step) (work asm.Reg, second asm.Operand) {
	x, y, work := operand(s, 0), operand(s, 1), result(s)
	if y == asm.R(work) && s.Op.Commutes() {
		x, y = y, x
	}
	if y == asm.R(work) && x != y {
		work = asm.RAX
	}
	if x != asm.R(work) {
		e.Load(s.Type.Size(), work, x)
	}
	return work, y
}

func (e *emitter) arithmetic(s *native.Step, op asm.Arith) {
	if op == asm.Sub && operand(s, 0) == asm.Imm(0) && s.Dst == s.Places[1] {
		e.Apply(asm.Neg, s.Type.Size(), asm.R(result(s)))
		return
	}
	work, y := e.twoAddress(s)
	e.Op(op, s.Type.Size(), asm.R(work), y)
	e.copy(result(s), asm.R(work))
}

func (e *emitter) add(s *native.Step) {
	switch x, y, dst := operand(s, 0), operand(s, 1), result(s); {
	case !x.IsReg() || x == asm.R(dst) || y == asm.R(dst) || !y.IsReg() && !y.IsImm():
		e.arithmetic(s, asm.Add)
	case y.IsImm():
		e.Lea(s.Type.Size(), dst, asm.Mem(x.Reg, y.Value))
	default:
		e.Lea(s.Type.Size(), dst, asm.Indexed(x.Reg, y.Reg, 0, 0))
	}
}

func (e *emitter) addScaled(s *native.Step) {
	base := operand(s, 0)
	if !base.IsReg() {
		e.Load(8, asm.RAX, base)
		base = asm.R(asm.RAX)
	}
	e.Lea(s.Type.Size(), result(s), asm.Indexed(base.Reg, register(s, 1), s.Scale, 0))
}

func (e *emitter) multiply(s *native.Step) {
	if y := operand(s, 1); y.IsImm() {
		e.MulImm(s.Type.Size(), result(s), operand(s, 0), y.Value)
		return
	}
	work, y := e.twoAddress(s)
	e.Mul(s.Type.Size(), work, y)
	e.copy(result(s), asm.R(work))
}

func (e *emitter) shift(s *native.Step, op asm.Shift) {
	size, x, dst := s.Type.Size(), operand(s, 0), result(s)
	switch count := s.Count(); {
	case s.Places[1] != native.Immediate:
		e.ShiftX(op, size, dst, x, register(s, 1))
	case op == asm.Left && count == 1 && x.IsReg():
		e.Lea(size, dst, asm.Indexed(x.Reg, x.Reg, 0, 0))
	default:
		e.twoAddress(s)
		e.ShiftBy(op, size, dst, count)
	}
}

func (e *emitter) rotate(s *native.Step) {
	size, x := s.Type.Size(), operand(s, 0)
	if s.Places[1] == native.Immediate {
		e.RotateX(size, result(s), x, s.Count())
		return
	}
	e.Load(4, asm.RAX, operand(s, 1))
	e.Apply(asm.Neg, 4, asm.R(asm.RAX))
	e.ShiftX(asm.Left, size, target, x, asm.RAX)
	e.ShiftX(asm.Right, size, asm.RAX, x, register(s, 1))
	e.Op(asm.Or, size, asm.R(asm.RAX), asm.R(target))
	e.copy(result(s), asm.R(asm.RAX))
}
