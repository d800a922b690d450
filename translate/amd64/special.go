package amd64

import (
	"github.com/coremesh/coremesh/translate/amd64/asm"
	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/softfloat"
)

// hasPlainNaNs reports whether the guest finds invalid all that the host does, and every NaN
// that it computes is its default one. Then NaNs need no exit.
func (c *Code) hasPlainNaNs() bool { return c.target.Float == softfloat.Policy{} }

// deliverNumber delivers X15, the host's result for these operands, unless the guest's may differ.
func (c *compiler) deliverNumber(in *ir.Inst, operands [3]asm.Reg) {
	switch declined := c.decline(); {
	case !c.hasPlainNaNs():
		c.CompareFloats(in.Type.Size(), asm.X15, asm.X15)
		c.JumpIf(asm.Unordered, declined)
		if c.target.Float.TinyBeforeRounding && mayRoundUpToNormal(in) {
			const leastNormal = 1
			c.jumpIfExponentAlone(in.Type, asm.X15, leastNormal, declined)
		}
	case in.Op == ir.FloatMulAdd: // the host finds 0 × ∞ + NaN valid
		infinite := int32(0x7ff)
		if in.Type == ir.F32 {
			infinite = 0xff
		}
		c.replaceNaN(in.Type, asm.X15, func() {
			c.jumpIfExponentAlone(in.Type, operands[0], infinite, declined)
			c.jumpIfExponentAlone(in.Type, operands[1], infinite, declined)
		})
	default:
		c.replaceNaN(in.Type, asm.X15, func() {})
	}
	c.deliverFrom(in, asm.X15)
}

// computeInPlace emits arithmetic that cannot exit, for a guest with plain NaNs.
func (c *compiler) computeInPlace(in *ir.Inst, op asm.Vex, operands [3]asm.Reg) {
	dst := c.result(in)
	c.Vex(op, dst, operands[0], asm.R(operands[1]))
	if !c.isAbsorbed(in) {
		c.replaceNaN(in.Type, dst, func() {})
	}
	c.deliver(in, dst)
}

// isAbsorbed reports whether all that sees an op's result is more arithmetic that overwrites
// it. A NaN then stays one, and which one does not matter.
func (c *compiler) isAbsorbed(in *ir.Inst) bool {
	for i := c.index + 1; i < len(c.node.Insts); i++ {
		next := &c.node.Insts[i]
		arithmetic := ir.FloatAdd <= next.Op && next.Op <= ir.FloatMulAdd && next.Rounding == ir.Dynamic && !next.Guard.InReg
		if next.Reads(in.Dst) || next.Writes(in.Dst) {
			return arithmetic && next.Type == in.Type && next.Reads(in.Dst) && next.Writes(in.Dst)
		}
		if inPlace := arithmetic && next.Op <= ir.FloatDiv && next.Type == ir.F64; !inPlace && !next.Op.Folds() {
			return false
		}
	}
	return false
}

// replaceNaN turns any NaN in x into the default one, after what first emits.
func (c *compiler) replaceNaN(t ir.Type, x asm.Reg, first func()) {
	bits := c.target.Float.DefaultNaN(softfloat.Double)
	if t == ir.F32 {
		bits = c.target.Float.DefaultNaN(softfloat.Single) | ir.Box
	}
	nan := c.NewLabel()
	c.CompareFloats(t.Size(), x, x)
	c.JumpIf(asm.Unordered, nan)
	done := c.Here()
	c.detour(nan, func() {
		first()
		c.Const(asm.RAX, bits)
		c.Vex(asm.ToVector.Sized(8), x, asm.Unused, asm.R(asm.RAX))
		c.Jump(done)
	})
}

// jumpIfExponentAlone jumps if x has this field for its exponent, and no fraction.
func (c *compiler) jumpIfExponentAlone(t ir.Type, x asm.Reg, exponent int32, to asm.Label) {
	size, rax := t.Size(), asm.R(asm.RAX)
	signAndFraction := uint8(53)
	if t == ir.F32 {
		signAndFraction = 24
	}
	c.Vex(asm.FromVector.Sized(size), x, asm.Unused, rax)
	c.Op(asm.Add, size, rax, rax)
	c.RotateX(size, asm.RAX, rax, signAndFraction)
	c.Op(asm.Cmp, size, rax, asm.Imm(exponent))
	c.JumpIf(asm.Equal, to)
}

// mayRoundUpToNormal reports whether an op's result can be tiny before rounding but
// not after, which is when the host looks. Tiny sums are exact, and no quotient comes
// close enough below a power of two.
func mayRoundUpToNormal(in *ir.Inst) bool {
	return in.Op == ir.FloatMul || in.Op == ir.FloatMulAdd || in.Op == ir.FloatConvert && in.Type == ir.F32
}
