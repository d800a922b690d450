package amd64

import (
	"math"
	"slices"

	"github.com/coremesh/coremesh/translate/amd64/asm"
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/region"
)

// require jumps to fail unless a fact holds of the slot at place, and records it.
func (c *compiler) require(place asm.Operand, fact region.Fact, fail asm.Label) {
	t, known := fact.Slot.Type, c.facts.Of(fact.Slot)
	if t.IsFloat() {
		t = ir.I64
		if place.IsReg() {
			// RAX is needed for the bounds, so the value waits below the stack pointer.
			c.Vex(asm.StoreFloat.Scalar(8), place.Reg, asm.Unused, belowStack)
			place = belowStack
		}
	}
	checkLow, checkHigh := known.Low < fact.Low, known.High > fact.High
	negatedLow, lowFits := immediate(t, -fact.Low)
	spread, spreadFits := immediate(t, fact.High-fact.Low)
	if checkLow && checkHigh && lowFits && spreadFits && place.IsReg() {
		c.Lea(t.Size(), asm.RAX, asm.Mem(place.Reg, negatedLow.Value))
		c.Op(asm.Cmp, t.Size(), asm.R(asm.RAX), spread)
		c.JumpIf(asm.Above, fail)
	} else {
		if checkLow {
			c.jumpIfBeyond(t, place, asm.Below, fact.Low, fail)
		}
		if checkHigh {
			c.jumpIfBeyond(t, place, asm.Above, fact.High, fail)
		}
	}
	// If the facts contradict each other, what follows is never reached from here.
	if both := known.And(fact.Interval); !both.Empty() {
		fact.Interval = both
	}
	c.facts.Set(fact.Slot, fact.Interval)
}

// belowStack is scratch memory. Go takes signals on a stack of its own.
var belowStack = asm.Mem(asm.RSP, -8)

func (c *compiler) jumpIfBeyond(t ir.Type, place asm.Operand, cond asm.Cond, bound uint64, fail asm.Label) {
	operand, ok := immediate(t, bound)
	if !ok {
		c.Const(asm.RAX, bound)
		operand = asm.R(asm.RAX)
	}
	c.Op(asm.Cmp, t.Size(), place, operand)
	c.JumpIf(cond, fail)
}

// displacement returns how far from the State an access lies, not counting its base
// unless that is a constant.
func (c *compiler) displacement(in *ir.Inst) int64 {
	return int64(c.facts.Resolve(in.Args[0]).Const) + in.Offset + cpu.HeaderSize - int64(c.target.Layout.Readable.Start)
}

func (c *compiler) near(in *ir.Inst) bool { return fits32(c.displacement(in)) }

// address checks an access, and returns its host operand, which uses RAX unless the
// access is near. It returns false if the access cannot hit RAM.
func (c *compiler) address(in *ir.Inst) (asm.Operand, bool) {
	if c.mayReadFlash(in) {
		return c.addressInEitherBank(in)
	}
	base, safe := in.Args[0], c.bounds.Safe(in)
	known := c.facts.Of(base)
	if safe.And(known).Empty() {
		return asm.Operand{}, false
	}
	displacement := c.displacement(in)
	if known.Low == known.High {
		if c.near(in) {
			return asm.Mem(state, int32(displacement)), true
		}
		c.Const(asm.RAX, uint64(displacement))
		return asm.Indexed(state, asm.RAX, 0, 0), true
	}
	index := c.register(base)
	if !safe.Holds(known) {
		check, speculative := c.bounds.Merged(c.node, c.index)
		cause := Declined
		if speculative {
			cause = Misspeculated
		}
		c.require(asm.R(index), region.Fact{Interval: check, Slot: base}, c.exit(cause, c.unit(), false))
	}
	if fits32(displacement) {
		return asm.Indexed(state, index, 0, int32(displacement)), true
	}
	c.Const(asm.RAX, uint64(displacement))
	c.Op(asm.Add, 8, asm.R(asm.RAX), asm.R(index))
	return asm.Indexed(state, asm.RAX, 0, 0), true
}

func (c *compiler) swaps(in *ir.Inst) bool { return c.target.BigEndian && in.Size > 1 }

func (c *compiler) load(in *ir.Inst) bool {
	source, ok := c.address(in)
	if !ok {
		return false
	}
	dst := c.result(in)
	switch {
	case c.swaps(in) && in.Size == in.Type.Size() && !in.Type.IsFloat():
		c.LoadSwapped(in.Size, dst, source)
	case c.swaps(in):
		c.LoadSwapped(in.Size, asm.RAX, source)
		c.widen(in, dst, asm.R(asm.RAX))
	case in.Type == ir.F64 && c.wasStoredInHalves(in) && source.Value < math.MaxInt32-4:
		const intoSecondLane = 0x10
		c.Vex(asm.ToVector, dst, asm.Unused, source)
		source.Value += 4
		c.Vex(asm.InsertFloat, dst, dst, source, intoSecondLane)
	default:
		c.widen(in, dst, source)
	}
	c.deliver(in, dst)
	return true
}

// widen gives dst a load's result, from its bytes in the host's order.
func (c *compiler) widen(in *ir.Inst, dst asm.Reg, source asm.Operand) {
	if in.Type.IsFloat() {
		c.toFloat(in.Type, dst, source)
	} else {
		c.Extend(in.Type.Size(), dst, in.Size, in.Signed, source)
	}
}

// wasStoredInHalves reports whether the node has just stored a half of what an op loads, as
// 32-bit guests do to make a double. The host would stall on one load of both.
func (c *compiler) wasStoredInHalves(load *ir.Inst) bool {
	return slices.ContainsFunc(c.node.Insts[:c.index], func(in ir.Inst) bool {
		return in.Op == ir.Store && in.Size == 4 && in.Args[0] == load.Args[0] && (in.Offset-load.Offset)&^4 == 0
	})
}

func (c *compiler) store(in *ir.Inst) bool {
	value := in.Args[1]
	var source asm.Operand
	if value.Type.IsFloat() || c.swaps(in) || !c.near(in) {
		source = asm.R(c.register(value))
	} else {
		source = c.operand(value)
	}
	if value.Type.IsFloat() && c.swaps(in) {
		bits := c.scratch()
		c.Vex(asm.FromVector.Sized(in.Size), source.Reg, asm.Unused, asm.R(bits))
		source = asm.R(bits)
	}
	dst, ok := c.address(in)
	switch {
	case !ok:
	case c.swaps(in):
		c.StoreSwapped(in.Size, dst, source.Reg)
	case value.Type.IsFloat():
		c.Vex(asm.StoreFloat.Scalar(in.Size), source.Reg, asm.Unused, dst)
	case !source.IsReg() && !source.IsImm():
		c.Load(8, asm.RAX, source)
		c.Store(in.Size, dst, asm.R(asm.RAX))
	default:
		c.Store(in.Size, dst, source)
	}
	return ok
}

// storeIf leaves a store that fails to closures.
func (c *compiler) storeIf(in *ir.Inst) bool {
	c.JumpIf(c.condition(in.Args[2]).Not(), c.decline())
	if !c.store(in) {
		return false
	}
	c.constant(in, 1)
	return true
}
