package amd64

import (
	"math"
	"math/bits"

	"github.com/coremesh/coremesh/translate/amd64/asm"
	"github.com/coremesh/coremesh/translate/ir"
)

// claimRDX frees RDX for the current op, before any operand is placed.
func (c *compiler) claimRDX() {
	c.busy |= only(asm.RDX)
	if slot := c.regs.slots[asm.RDX]; c.regs.used.has(asm.RDX) {
		c.index-- // the current op may be the slot's next use
		host, displaced := c.vacancy(slot, false)
		keep := displaced > c.nextUse(slot)
		c.index++
		if keep {
			c.evict(host)
			c.move(host, asm.RDX)
			c.regs.bind(host, slot)
			c.regs.dirty |= only(host) * hostSet(ir.Bit(c.regs.dirty.has(asm.RDX)))
			c.regs.release(asm.RDX)
		}
	}
	c.evict(asm.RDX)
}

func (c *compiler) multiplyHigh(in *ir.Inst, a, b ir.Value) {
	signed := in.Op == ir.MulHighSigned
	if in.Type == ir.I64 {
		c.claimRDX()
		x, y := c.operand(a), c.located(b)
		c.Load(8, asm.RAX, x)
		c.Apply(asm.MulUnsigned+asm.Unary(ir.Bit(signed)), 8, y)
		c.move(asm.RAX, asm.RDX)
		c.deliverFrom(in, asm.RAX)
		return
	}
	x := c.located(a)
	switch factor := int32(b.Const); {
	case b.IsConst() && (signed || factor >= 0):
		c.Extend(8, asm.RAX, 4, signed, x)
		c.MulImm(8, asm.RAX, asm.R(asm.RAX), factor)
	case signed:
		y, wide := c.located(b), c.scratch()
		c.Extend(8, asm.RAX, 4, true, x)
		c.Extend(8, wide, 4, true, y)
		c.Mul(8, asm.RAX, asm.R(wide))
	default:
		c.Load(4, asm.RAX, c.operand(b))
		c.Mul(8, asm.RAX, x)
	}
	c.ShiftBy(asm.Right, 8, asm.RAX, 32)
	c.deliverFrom(in, asm.RAX)
}

func (c *compiler) divide(in *ir.Inst, a, b ir.Value) {
	size := in.Type.Size()
	signed, remainder := in.Op == ir.DivSigned || in.Op == ir.RemSigned, in.Op == ir.RemSigned || in.Op == ir.RemUnsigned
	if in.Type == ir.I32 && b.IsConst() && 2 <= b.Const && b.Const <= math.MaxInt32 {
		c.divideByConstant(in, a, b.Const, signed, remainder)
		return
	}
	c.claimRDX()
	x, y := c.operand(a), c.register(b)
	// The host traps on a divisor of 0, and on overflow, which needs one of -1.
	special, done := c.NewLabel(), c.NewLabel()
	c.Load(size, asm.RAX, x)
	if signed {
		c.Lea(size, asm.RDX, asm.Mem(y, 1))
		c.Op(asm.Cmp, size, asm.R(asm.RDX), asm.Imm(1))
		c.JumpIf(asm.BelowEqual, special)
		c.SpreadSign(size)
		c.Apply(asm.DivSigned, size, asm.R(y))
	} else {
		c.Test(size, y)
		c.JumpIf(asm.Equal, special)
		c.Op(asm.Xor, 4, asm.R(asm.RDX), asm.R(asm.RDX))
		c.Apply(asm.DivUnsigned, size, asm.R(y))
	}
	if remainder {
		c.move(asm.RAX, asm.RDX)
	}
	c.Bind(done)
	c.detour(special, func() {
		// With y all zeros or all ones, a mask picks the answer.
		c.Load(size, asm.RDX, asm.R(y))
		c.Op(asm.Xor, size, asm.R(asm.RDX), asm.Imm(-1))
		if remainder {
			c.Op(asm.And, size, asm.R(asm.RAX), asm.R(asm.RDX))
		} else {
			c.Apply(asm.Neg, size, asm.R(asm.RAX))
			c.Op(asm.Or, size, asm.R(asm.RAX), asm.R(asm.RDX))
		}
		c.Jump(done)
	})
	c.deliverFrom(in, asm.RAX)
}

// divideByConstant multiplies by a rounded-up reciprocal, as Granlund and Montgomery
// show to be exact. The divisor is at least 2, and positive as a signed number.
func (c *compiler) divideByConstant(in *ir.Inst, a ir.Value, divisor uint64, signed, remainder bool) {
	x, spare := c.located(a), c.scratch()
	rax := asm.R(asm.RAX)
	log := uint8(bits.Len64(divisor - 1))
	if signed {
		c.Extend(8, spare, 4, true, x)
		c.Const(asm.RAX, 1<<(31+log)/divisor+1)
		c.Mul(8, asm.RAX, asm.R(spare))
		c.ShiftBy(asm.RightSigned, 8, asm.RAX, 31+log)
		c.ShiftBy(asm.RightSigned, 8, spare, 63)
		c.Op(asm.Sub, 4, rax, asm.R(spare))
	} else {
		// The reciprocal has 33 bits; its top one is the addition.
		c.Const(asm.RAX, (1<<(32+log)/divisor+1)-1<<32)
		c.Mul(8, asm.RAX, x)
		c.ShiftBy(asm.Right, 8, asm.RAX, 32)
		c.Op(asm.Add, 8, rax, x)
		c.ShiftBy(asm.Right, 8, asm.RAX, log)
	}
	if remainder {
		c.MulImm(4, asm.RAX, rax, -int32(divisor))
		c.Op(asm.Add, 4, rax, x)
	}
	c.deliverFrom(in, asm.RAX)
}
