package amd64

import (
	"github.com/coremesh/coremesh/translate/amd64/asm"
	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/softfloat"
)

// deliverNumber delivers X15, the host's result for these operands, unless the guest's may differ.
func (c *compiler) deliverNumber(in *ir.Inst, operands [3]asm.Reg) {
	policy, declined := &c.target.Float, c.decline()
	nan, done := declined, c.NewLabel()
	// A program whose numbers have gone wrong may compute with nothing but NaNs.
	if policy.Propagation == softfloat.NoPropagation && !policy.InvertedQuietBit {
		nan = c.NewLabel()
		c.detour(nan, func() {
			c.defaultNaN(in, operands, declined)
			c.Jump(done)
		})
	}
	c.CompareFloats(in.Type.Size(), asm.X15, asm.X15)
	c.JumpIf(asm.Unordered, nan)
	if policy.TinyBeforeRounding && mayRoundUpToNormal(in) {
		const leastNormal = 1
		c.jumpIfExponentAlone(in.Type, asm.X15, leastNormal, declined)
	}
	c.Bind(done)
	c.deliverFrom(in, asm.X15)
}

// defaultNaN puts the guest's default NaN into X15, unless the op may be invalid.
func (c *compiler) defaultNaN(in *ir.Inst, operands [3]asm.Reg, declined asm.Label) {
	bits, infinite := c.target.Float.DefaultNaN(softfloat.Double), int32(0x7ff)
	if in.Type == ir.F32 {
		bits, infinite = c.target.Float.DefaultNaN(softfloat.Single)|ir.Box, 0xff
	}
	c.StoreMXCSR(belowStack)
	c.Op(asm.And, 4, belowStack, asm.Imm(invalidBit))
	c.JumpIf(asm.NotEqual, declined)
	if in.Op == ir.FloatMulAdd { // the host finds 0 × ∞ + NaN valid
		c.jumpIfExponentAlone(in.Type, operands[0], infinite, declined)
		c.jumpIfExponentAlone(in.Type, operands[1], infinite, declined)
	}
	c.Const(asm.RAX, bits)
	c.Vex(asm.ToVector.Sized(8), asm.X15, asm.Unused, asm.R(asm.RAX))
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
