package amd64

import (
	"encoding/binary"
	"math"
	"unsafe"

	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/native"
	"github.com/coremesh/coremesh/translate/native/amd64/asm"
	"github.com/coremesh/coremesh/translate/region/ssa"
	"github.com/coremesh/coremesh/translate/softfloat"
)

// Floating-point ops run on the host's unit, and exit wherever the guest's policy has a say: at most
// for NaNs, a conversion out of range, or a doubtful underflow. The exceptions raised by then are ones that
// the op raises on any guest. A scalar instruction keeps a single's box, since it copies its first operand's upper bits.

func (e *emitter) float(s *native.Step) {
	const sourceLane, targetLane = 6, 4
	switch dst, x := result(s), register(s, 0); s.Op {
	case ssa.Canonical:
		e.copy(dst, operand(s, 0))
		e.suspects.addResult(s.Type, dst)
	case ir.GetHalf:
		e.Vex(asm.InsertFloat, dst, ones, asm.R(x), s.Half<<sourceLane)
	case ir.SetHalf:
		e.Vex(asm.InsertFloat, dst, x, operand(s, 1), s.Half<<targetLane)
	case ir.FloatMulAdd:
		e.mulAdd(s)
	case ir.FloatMin, ir.FloatMax:
		e.minMax(s)
	case ir.FloatOrder:
		e.Op(asm.Xor, 4, asm.R(dst), asm.R(dst))
		e.CompareFloats(s.Operands.Size(), x, register(s, 1))
		e.Set(asm.Above, dst)
		e.Op(asm.Sbb, 4, asm.R(dst), asm.Imm(-ir.OrderEqual))
	case ir.FloatSign:
		e.injectSign(s)
	case ir.FloatToInt:
		e.floatToInteger(s)
	case ir.FloatFromInt:
		e.floatFromInteger(s)
	case ir.FloatToBits:
		e.Vex(asm.FromVector.Sized(s.Type.Size()), x, asm.Unused, asm.R(dst))
	case ir.FloatFromBits:
		e.toFloat(s.Type, dst, operand(s, 0))
	default:
		e.floatArithmetic(s)
	}
}

func (e *emitter) floatArithmetic(s *native.Step) {
	work, x, size := result(s), register(s, 0), s.Operands.Size()
	if s.Exit != nil {
		work = asm.X15
	}
	switch s.Op {
	case ir.FloatSqrt:
		e.Vex(asm.Sqrt.Scalar(size), work, x, asm.R(x))
	case ir.FloatConvert:
		e.Vex(asm.ConvertFloat.Scalar(size), work, ones, asm.R(x))
	case ir.FloatToIntegral:
		if s.Inst.Rounding == softfloat.NearestAway {
			e.roundAway(s.Type, x)
		} else {
			e.round(s.Type, work, x, s.Inst.Rounding, s.Inst.Signals)
		}
	default:
		op := [...]asm.Vex{asm.AddFloat, asm.SubFloat, asm.MulFloat, asm.DivFloat}[s.Op-ir.FloatAdd]
		e.Vex(op.Scalar(size), work, x, operand(s, 1))
	}
	e.deliverNumber(s, work)
}

func (e *emitter) mulAdd(s *native.Step) {
	work, x, y, addend, negate := result(s), register(s, 0), operand(s, 1), operand(s, 2), s.Inst.Negate
	op := asm.Fused(s.Type.Size(), negate&ir.NegateProduct != 0, negate&ir.NegateAddend != 0)
	if y == asm.R(work) {
		x, y = work, asm.R(x)
	}
	switch keepsFactors := s.Exit != nil || s.SeeksNaN; {
	case work == x && !keepsFactors && y.IsReg():
		e.Vex(op.OntoFactor(), x, y.Reg, addend)
		return
	case work == x && !keepsFactors && addend.IsReg():
		e.Vex(op.OntoOtherFactor(), x, addend.Reg, y)
		return
	case work == x || s.Exit != nil:
		work = asm.X15
	}
	e.copy(work, addend)
	e.Vex(op, work, x, y)
	if s.SeeksNaN {
		e.suspects.addResult(s.Type, work)
		e.suspects.addProduct(s)
	}
	if s.SeeksNaN && work == asm.X15 {
		e.clearSuspects()
	}
	e.deliverNumber(s, work)
}

func (e *emitter) round(t ir.Type, dst, x asm.Reg, rounding softfloat.Rounding, signals bool) {
	const modeOfMXCSR, neverInexact = 4, 8
	op, control := asm.RoundDouble, byte(modeOfMXCSR)
	if t == ir.F32 {
		op = asm.RoundSingle
	}
	if rounding != ir.Dynamic {
		control = byte(roundingControl(uint8(rounding)) >> roundingShift)
	}
	if !signals {
		control |= neverInexact
	}
	e.Vex(op, dst, x, asm.R(x), control)
}

// roundAway puts x into X15, rounded to a whole number by a mode that the host lacks. Twice the fraction, truncated, is what to add,
// and each step is exact. An infinity gives a NaN.
func (e *emitter) roundAway(t ir.Type, x asm.Reg) {
	add := asm.AddFloat.Scalar(t.Size())
	e.round(t, asm.X15, x, softfloat.TowardZero, false)
	e.Vex(asm.SubFloat.Scalar(t.Size()), ones, x, asm.R(asm.X15))
	e.Vex(add, ones, ones, asm.R(ones))
	e.round(t, ones, ones, softfloat.TowardZero, false)
	e.Vex(add, asm.X15, asm.X15, asm.R(ones))
	// A sum of zeros may have lost the sign.
	e.Vex(asm.XorVector, ones, x, asm.R(asm.X15))
	e.VexAt(asm.AndVector, ones, ones, e.mask(signOf(t)))
	e.Vex(asm.XorVector, asm.X15, asm.X15, asm.R(ones))
	e.setOnes()
}

func signOf(t ir.Type) uint64 { return 1 << (t.Bits() - 1) }

// mask returns a vector that starts with some bits.
func (e *emitter) mask(bits uint64) native.Label {
	var vector [16]byte
	binary.LittleEndian.PutUint64(vector[:], bits)
	return e.constant(vector[:])
}

func (e *emitter) setOnes() { e.Vex(asm.EqualWords, ones, ones, asm.R(ones)) }

// toFloat gives dst the bits in an integer register or in memory.
func (e *emitter) toFloat(t ir.Type, dst asm.Reg, bits asm.Operand) {
	if t == ir.F64 {
		e.Vex(asm.ToVector.Sized(8), dst, asm.Unused, bits)
		return
	}
	if bits.IsReg() {
		e.Vex(asm.ToVector, dst, asm.Unused, bits)
		bits = asm.R(dst)
	}
	e.Vex(asm.InsertFloat, dst, ones, bits, 0)
}

// minMax applies the host's instruction both ways round. That gives the same twice,
// unless the operands are zeros, whose signs then combine.
func (e *emitter) minMax(s *native.Step) {
	x, y, dst := register(s, 0), register(s, 1), result(s)
	op, combine := asm.MinFloat, asm.OrVector
	if s.Op == ir.FloatMax {
		op, combine = asm.MaxFloat, asm.AndVector
	}
	e.Vex(op.Scalar(s.Type.Size()), asm.X15, x, asm.R(y))
	e.Vex(op.Scalar(s.Type.Size()), dst, y, asm.R(x))
	e.Vex(combine, dst, dst, asm.R(asm.X15))
}

// injectSign flips the first operand's sign where it is not the wanted one.
func (e *emitter) injectSign(s *native.Step) {
	x, y, dst, rule := register(s, 0), register(s, 1), result(s), s.Inst.Sign
	sign := signOf(s.Type)
	switch {
	case x == y && rule == ir.OppositeSign:
		e.VexAt(asm.XorVector, dst, x, e.mask(sign))
		return
	case x == y && rule == ir.ProductSign:
		e.VexAt(asm.AndVector, dst, x, e.mask(^sign))
		return
	case rule == ir.ProductSign:
		e.VexAt(asm.AndVector, asm.X15, y, e.mask(sign))
	default:
		e.Vex(asm.XorVector, asm.X15, x, asm.R(y))
		e.VexAt([...]asm.Vex{ir.CopySign: asm.AndVector, ir.OppositeSign: asm.AndNot}[rule], asm.X15, asm.X15, e.mask(sign))
	}
	e.Vex(asm.XorVector, dst, x, asm.R(asm.X15))
}

func (e *emitter) floatToInteger(s *native.Step) {
	x, from, size := register(s, 0), s.Operands.Size(), s.Type.Size()
	op, whole := asm.Truncate, x
	switch s.Inst.Rounding {
	case ir.Dynamic:
		op = asm.ToInteger
	case softfloat.TowardZero:
	case softfloat.NearestAway:
		whole = asm.X15
		e.roundAway(s.Operands, x)
	default:
		whole = asm.X15
		e.round(s.Operands, whole, x, s.Inst.Rounding, false)
	}
	if s.Signed {
		// Out of range gives the least integer, the only one from which 1 cannot be taken.
		e.Vex(op.Scalar(from).Sized(size), asm.RAX, asm.Unused, asm.R(whole))
		e.Op(asm.Cmp, size, asm.R(asm.RAX), asm.Imm(1))
		e.JumpIf(asm.Overflow, s.To)
		if whole != x { // only now may it be inexact
			e.round(s.Operands, whole, x, softfloat.TowardZero, true)
		}
		e.copy(result(s), asm.R(asm.RAX))
		return
	}
	// The host has only signed conversions. As bits, negative numbers and NaNs lie above the limit too.
	limit := float64(min(s.Type.Mask(), math.MaxInt64))
	bits := math.Float64bits(limit)
	if s.Operands == ir.F32 {
		bits = uint64(math.Float32bits(float32(limit)))
	}
	e.Vex(asm.FromVector.Sized(from), x, asm.Unused, asm.R(target))
	e.compareWith(from, asm.R(target), int64(bits))
	e.JumpIf(asm.AboveEqual, s.To)
	e.Vex(op.Scalar(from).Sized(8), result(s), asm.Unused, asm.R(x))
}

// floatFromInteger has only a signed conversion. It halves what is too large for that, and keeps the lost bit for rounding.
func (e *emitter) floatFromInteger(s *native.Step) {
	x, dst, size := register(s, 0), result(s), s.Operands.Size()
	if !s.Signed {
		size = 8
	}
	convert := asm.FromInteger.Scalar(s.Type.Size()).Sized(size)
	if s.Signed || s.Args[0].Range.Low >= 0 {
		e.Vex(convert, dst, ones, asm.R(x))
		return
	}
	large := e.NewLabel()
	e.Test(8, x)
	e.JumpIf(asm.Negative, large)
	e.Vex(convert, dst, ones, asm.R(x))
	done := e.Here()
	e.Aside(native.RareSection, large, func() {
		e.Lea(4, asm.RAX, asm.Indexed(x, x, 0, 0))
		e.Op(asm.And, 4, asm.R(asm.RAX), asm.Imm(2))
		e.Op(asm.Or, 8, asm.R(asm.RAX), asm.R(x))
		e.ShiftBy(asm.Right, 8, asm.RAX, 1)
		e.Vex(convert, dst, ones, asm.R(asm.RAX))
		e.Vex(asm.AddFloat.Scalar(s.Type.Size()), dst, dst, asm.R(dst))
		e.Jump(done)
	})
}

// environment reads or writes the flags, which lie partly in MXCSR, or reads the mode.
func (e *emitter) environment(s *native.Step) {
	flags := asm.Mem(state, int32(cpu.FloatFlagsOffset))
	// Go takes signals on a stack of its own.
	belowStack := asm.Mem(asm.RSP, -8)
	switch s.Op {
	case ir.GetRounding:
		e.Extend(4, result(s), 1, false, asm.Mem(state, int32(unsafe.Offsetof(cpu.State{}.Rounding))))
	case ir.GetFloatFlags:
		e.StoreMXCSR(belowStack)
		e.Load(4, asm.RAX, belowStack)
		e.Op(asm.And, 4, asm.R(asm.RAX), asm.Imm(exceptionBits))
		e.Address(target, e.Outside(e.shared.flagTable))
		e.Extend(4, asm.RAX, 1, false, asm.Indexed(target, asm.RAX, 0, 0))
		e.Extend(4, target, 1, false, flags)
		e.Op(asm.Or, 4, asm.R(asm.RAX), asm.R(target))
		e.copy(result(s), asm.R(asm.RAX))
	case ir.SetFloatFlags:
		e.Store(1, flags, operand(s, 0))
		e.StoreMXCSR(belowStack)
		e.Op(asm.And, 4, belowStack, asm.Imm(^exceptionBits))
		e.LoadMXCSR(belowStack)
	}
}
