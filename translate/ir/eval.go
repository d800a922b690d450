package ir

import "math/bits"

// SignExtend returns the low size bytes of value as a signed number.
func SignExtend(value uint64, size uint8) int64 {
	unused := 64 - 8*size
	return int64(value<<unused) >> unused
}

// Extended returns the low in.Size bytes of value as a value of in.Type.
func (in *Inst) Extended(value uint64) uint64 {
	if in.Signed {
		return uint64(SignExtend(value, in.Size)) & in.Type.Mask()
	}
	return value & (^uint64(0) >> (64 - 8*in.Size))
}

// Holds compares two values of type t.
func (c Cond) Holds(t Type, a, b uint64) bool {
	var holds bool
	switch c &^ 1 {
	case Equal:
		holds = a == b
	case Less:
		holds = SignExtend(a, t.Size()) < SignExtend(b, t.Size())
	case Greater:
		holds = SignExtend(a, t.Size()) > SignExtend(b, t.Size())
	case Below:
		holds = a < b
	case Above:
		holds = a > b
	}
	return holds != (c&1 != 0)
}

// Eval computes an op that Folds. It defines their meaning for every engine.
func (in *Inst) Eval(a, b, c uint64) uint64 {
	switch half := 32 * in.Half; in.Op {
	case Move:
		return a
	case Select:
		if a != 0 {
			return b
		}
		return c
	case GetHalf:
		return a>>half | Box
	case SetHalf:
		return a&^(I32.Mask()<<half) | b&I32.Mask()<<half
	}
	return in.evalWide(a, b) & in.Type.Mask()
}

func (in *Inst) evalWide(a, b uint64) uint64 {
	t := in.Type
	signedA, signedB := SignExtend(a, t.Size()), SignExtend(b, t.Size())
	switch in.Op {
	case Add:
		return a + b
	case AddScaled:
		return a + b<<in.Scale
	case Sub:
		return a - b
	case Mul:
		return a * b
	case MulHighSigned:
		return mulHigh(t, a, b) - uint64(signedA>>63)&b - uint64(signedB>>63)&a
	case MulHighUnsigned:
		return mulHigh(t, a, b)
	case DivSigned, DivUnsigned, RemSigned, RemUnsigned:
		return divide(in.Op, a, b, signedA, signedB)
	case And:
		return a & b
	case Or:
		return a | b
	case Xor:
		return a ^ b
	case ShiftLeft:
		return a << (b & (t.Bits() - 1))
	case ShiftRight:
		return a >> (b & (t.Bits() - 1))
	case ShiftRightSigned:
		return uint64(signedA >> (b & (t.Bits() - 1)))
	case RotateRight:
		return a>>(b&(t.Bits()-1)) | a<<(-b&(t.Bits()-1))
	case LeadingZeros:
		return t.Bits() - uint64(bits.Len64(a))
	case ByteSwap:
		return bits.ReverseBytes64(a) >> (64 - t.Bits())
	case Extend:
		return in.Extended(a)
	case Compare:
		return Bit(in.Cond.Holds(in.Args[0].Type, a, b))
	}
	panic("ir: " + in.Op.String() + " does not fold")
}

// Bit returns 1 for true and 0 for false.
func Bit(holds bool) uint64 {
	if holds {
		return 1
	}
	return 0
}

func mulHigh(t Type, a, b uint64) uint64 {
	high, _ := bits.Mul64(a<<(64-t.Bits()), b)
	return high
}

func divide(op Op, a, b uint64, signedA, signedB int64) uint64 {
	switch {
	case b == 0 && (op == DivSigned || op == DivUnsigned):
		return ^uint64(0)
	case b == 0:
		return a
	case op == DivSigned:
		return uint64(signedA / signedB)
	case op == DivUnsigned:
		return a / b
	case op == RemSigned:
		return uint64(signedA % signedB)
	}
	return a % b
}

// Address returns the address of an access whose first operand is base.
func (in *Inst) Address(base uint64) uint64 {
	return (base + uint64(in.Offset)) & in.Args[0].Type.Mask()
}
