package ir

import (
	"slices"

	"github.com/coremesh/coremesh/translate/cpu"
)

// Origin is Get, but prefers the guest register of which reg is still a copy.
func (b *Builder) Origin(t Type, reg cpu.Reg) Value {
	value := b.Get(t, reg)
	if !value.Is(reg) {
		return value
	}
	var changed RegSet
	for _, in := range slices.Backward(b.block.Insts) {
		if in.Writes(reg) {
			if source := in.Args[0]; in.Op == Move && source.InReg && source.Reg < cpu.FirstTemp && !changed.Has(source.Reg) {
				return source
			}
			break
		}
		if in.Type != Void {
			changed.Add(in.Dst)
		}
	}
	return value
}

// WrittenTogether reports whether the latest writes to two guest registers were of one unit
// of this block.
func (b *Builder) WrittenTogether(x, y cpu.Reg) bool {
	writer := func(reg cpu.Reg) int {
		for _, in := range slices.Backward(b.block.Insts) {
			if in.Writes(reg) {
				return int(in.Unit)
			}
		}
		return -1
	}
	return writer(x) >= 0 && writer(x) == writer(y) && indexOf(b.writes, x) < 0 && indexOf(b.writes, y) < 0
}
