package amd64

import (
	"github.com/coremesh/coremesh/translate/amd64/asm"
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// mayReadFlash reports whether an access is a load that is not known to hit RAM, on a
// core that has flash.
func (c *compiler) mayReadFlash(in *ir.Inst) bool {
	return in.Op == ir.Load && c.target.Layout.Flash.Size() >= uint64(in.Size) &&
		!c.bounds.Safe(in).Holds(c.facts.Of(in.Args[0]))
}

// addressInEitherBank is address for such a load. It tries RAM, and then flash out of line.
func (c *compiler) addressInEitherBank(in *ir.Inst) (asm.Operand, bool) {
	ram, flash := c.target.Layout.Readable, c.target.Layout.Flash
	if base := c.facts.Resolve(in.Args[0]); base.IsConst() {
		address := in.Address(base.Const)
		return asm.Mem(state, int32(cpu.HeaderSize+flash.Offset+address-flash.Start)), flash.Holds(address, uint64(in.Size))
	}
	base, t := c.register(in.Args[0]), in.Args[0].Type
	offsetIn := func(bank cpu.Range, outside asm.Label) {
		c.Const(asm.RAX, (uint64(in.Offset)-bank.Start)&t.Mask())
		c.Op(asm.Add, t.Size(), asm.R(asm.RAX), asm.R(base))
		c.Op(asm.Cmp, t.Size(), asm.R(asm.RAX), asm.Imm(int32(bank.Size()-uint64(in.Size))))
		c.JumpIf(asm.Above, outside)
	}
	neither, notRAM := c.decline(), c.NewLabel()
	offsetIn(ram, notRAM)
	found := c.Here()
	c.detour(notRAM, func() {
		offsetIn(flash.Range, neither)
		c.Op(asm.Add, 8, asm.R(asm.RAX), asm.Imm(int32(flash.Offset)))
		c.Jump(found)
	})
	return asm.Indexed(state, asm.RAX, 0, cpu.HeaderSize), true
}
