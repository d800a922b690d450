package timing

import (
	"math/bits"

	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

func word(value int) ir.Value { return ir.Const(ir.I32, uint64(value)) }

// with applies an op to a value and a constant.
func with(b *ir.Builder, op ir.Op, x ir.Value, constant int) ir.Value {
	return b.Binary(op, x, ir.Const(x.Type, uint64(constant)))
}

// times multiplies by a constant that is not negative, with the cheapest op.
func times(b *ir.Builder, x ir.Value, factor int) ir.Value {
	switch bits.OnesCount(uint(factor)) {
	case 0:
		return ir.Const(x.Type, 0)
	case 1:
		return with(b, ir.ShiftLeft, x, bits.TrailingZeros(uint(factor)))
	}
	return with(b, ir.Mul, x, factor)
}

// count adds a constant to the count of an event.
func count(b *ir.Builder, event cpu.Event, by int) { b.CountEvent(event, ir.Const(ir.I64, uint64(by))) }

// low returns the low 32 bits of an integer.
func low(b *ir.Builder, x ir.Value) ir.Value { return b.ZeroExtend(ir.I32, 4, x) }

// flag returns an I32 that is 1 if cond holds, else 0.
func flag(b *ir.Builder, cond ir.Cond, x, y ir.Value) ir.Value { return low(b, b.Compare(cond, x, y)) }

// stall adds a computed number of cycles, of at most most, with their cause.
func stall(b *ir.Builder, cause cpu.Event, cycles ir.Value, most int) {
	if cycles != ir.Const(cycles.Type, 0) {
		b.AddCycles(cycles, uint32(most))
		b.CountEvent(cause, cycles)
	}
}
