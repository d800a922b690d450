package amd64

import (
	"github.com/coremesh/coremesh/translate/amd64/asm"
	"github.com/coremesh/coremesh/translate/ir"
)

func (c *compiler) leadingZeros(in *ir.Inst) {
	x := c.located(in.Args[0])
	dst := c.result(in)
	c.LeadingZeros(in.Type.Size(), dst, x)
	c.deliver(in, dst)
}

func (c *compiler) byteSwap(in *ir.Inst) {
	x := c.located(in.Args[0])
	dst := c.result(in)
	c.twoAddress(in, x, asm.Imm(0), asm.R(dst), func(dst asm.Reg, _ asm.Operand) { c.ByteSwap(in.Type.Size(), dst) })
}

// floatBits emits an op that Folds and gives a float: it only moves bits.
func (c *compiler) floatBits(in *ir.Inst) {
	const sourceLane, targetLane = 6, 4
	switch in.Op {
	case ir.Move:
		c.deliverFrom(in, c.register(in.Args[0]))
	case ir.Select:
		cond, done := c.condition(in.Args[0]), c.NewLabel()
		yes, no := c.register(in.Args[1]), c.register(in.Args[2])
		c.move(asm.X15, yes)
		c.JumpIf(cond, done)
		c.move(asm.X15, no)
		c.Bind(done)
		c.deliverFrom(in, asm.X15)
	case ir.GetHalf:
		pair := c.register(in.Args[0])
		dst := c.result(in)
		c.Vex(asm.InsertFloat, dst, c.ones(), asm.R(pair), in.Half<<sourceLane)
		c.deliver(in, dst)
	case ir.SetHalf:
		pair, single := c.register(in.Args[0]), c.register(in.Args[1])
		dst := c.result(in)
		c.Vex(asm.InsertFloat, dst, pair, asm.R(single), in.Half<<targetLane)
		c.deliver(in, dst)
	}
}
