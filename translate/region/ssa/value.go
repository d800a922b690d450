// Package ssa puts a region into static single assignment form and optimises it. It knows
// neither guest nor host.
//
// Guest registers become values. Wherever code may leave, an Exit says which value each slot
// should hold, and a cheap value that only exits need is left for them to compute. The passes are
// Builder.Build, Func.PlanChecks, Func.Prune and Func.Schedule, in that order.
package ssa

import (
	"math"
	"math/bits"

	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/softfloat"
)

// The ops that values have beside those of the IR. An op with a condition compares its first two
// operands by Cond: Compare, Select, CountIf, ExitIf and Branch.
const (
	Const     ir.Op = 128 + iota
	Param           // what the block's predecessors hand to it
	Home            // what the State holds for the slot Own
	Canonical       // a, boxed, with any NaN replaced by the default one. Arithmetic that it follows need not box.
	Check           // exits unless a lies in Range
	ExitIf
	// Ordered exits if a or b is a NaN, and may have found a signalling one invalid. Without an Exit it finds that
	// invalid, or any NaN if it Signals, and goes on.
	// Conditions and FloatOrder take floats that have passed it. Of a NaN, Above and AboveEqual
	// do not hold, and their opposites do; no other condition gets one.
	Ordered
	Advance     // Work is done
	TestCounter // exits if the slice is over
	Branch      // ends a block that Forks
	// Only a Selector makes these.
	Literal // Const, in a register
	Address // the host's, of an access with the same operands. In both, Args[2] may stand in for the State.
)

// Shape is an op with all that its meaning depends on. A value is a pattern of 64 bits. An op
// on I32 clears the upper half of its result; if readsLow, it ignores that of its operands.
type Shape struct {
	Op       ir.Op
	Type     ir.Type // of the result
	Operands ir.Type // those that are compared, converted, checked or stored
	Cond     ir.Cond
	// These are as in ir.Inst. An access may have a Scale too.
	Size, Scale, Half uint8
	Signed, Signals   bool
	// Masks: the condition is on the bits that the operands have in common, and 0.
	Masks bool
	// SeeksNaN: a FloatMulAdd with no Exit must find 0 × ∞ + NaN invalid, and give no NaN but the default one.
	SeeksNaN bool
	// Shift, unless it is Move, is applied to the second operand first, with Scale for its count. Only a Selector sets it.
	Shift ir.Op
}

// Value is an op with its operands.
type Value struct {
	Shape
	ID   int32
	Args [4]*Value
	// Const is a constant's bits, or how far an access lies from the State, but for a<<Scale.
	Const uint64
	// Range holds the value wherever it is defined.
	Range Interval
	Block *Block
	Exit  *Exit
	// Inst is the op that the value came from, if any, and PC the address of its unit.
	Inst *ir.Inst
	PC   uint64
	// Work is that of an Advance or a CountIf. For an op that reads the clock, it leads to the unit.
	Work Work
	// Written holds at least those slots of Block.Written that were written before the op.
	Written SlotSet
	// Slot is the guest register that was given the value last, or NoSlot. Own is that of a Home or a Param.
	Slot, Own cpu.Reg
	// Deferred values have no place in the code: exits compute them.
	Deferred bool
	// Uses counts the ops, edges and exits that need the value, once it is scheduled.
	Uses int32
	// Fused is a load that the op makes itself, for its second operand.
	Fused *Value
	// Index is a Param's among those of its block.
	Index uint8

	// opaque values must not be traced to their operands, which an Entry could not supply.
	opaque, live bool
	early        bool   // a cheap value that is computed where it was made
	depth        uint8  // of the ops that could be deferred with it
	user, other  *Value // list the pure values by their first operands
}

// NoSlot is no guest register. TargetSlot stands for the address at which an indirect exit goes on.
const (
	NoSlot     cpu.Reg = 255
	TargetSlot cpu.Reg = 253
)

// SlotSet is a set of guest registers.
type SlotSet [cpu.FirstTemp / 64]uint64

func (s *SlotSet) add(slot cpu.Reg) { s[slot>>6] |= 1 << (slot & 63) }

// Has reports whether a slot is in the set.
func (s *SlotSet) Has(slot cpu.Reg) bool { return slot < cpu.FirstTemp && s[slot>>6]>>(slot&63)&1 != 0 }

// AddAll puts all of other into the set.
func (s *SlotSet) AddAll(other SlotSet) { s[0], s[1] = s[0]|other[0], s[1]|other[1] }

// IsConst reports whether the value is a constant. Those belong to no block.
func (v *Value) IsConst() bool { return v.Op == Const }

func (v *Value) isConst(bits uint64) bool { return v.Op == Const && v.Const == bits }

// is reports whether the value is known to be made by an op.
func (v *Value) is(op ir.Op) bool { return v.Op == op && !v.opaque }

// byConst reports whether the value is known to be made by an op of some type with a constant.
func (v *Value) byConst(op ir.Op, t ir.Type) bool {
	return v.is(op) && v.Type == t && v.Args[1].IsConst()
}

func same(a, b *Value) bool {
	return a == b || a != nil && b != nil && a.IsConst() && b.isConst(a.Const)
}

// hasEffect reports whether the op must run even if nothing reads its result.
func (v *Value) hasEffect() bool {
	return v.Type == ir.Void || v.Exit != nil || v.Op < Const && v.Op.Rounds()
}

// SwapsOperands reports whether the first two may change places. Which NaN an op on floats gives never matters.
func (v *Value) SwapsOperands() bool {
	return v.Op == ir.FloatAdd || v.Op == ir.FloatMul || v.Op == ir.FloatMulAdd || v.Op < Const && v.Op.Commutes()
}

// Count returns that of a shift by a constant.
func (v *Value) Count() uint8 { return uint8(v.Args[1].Const & (v.Type.Bits() - 1)) }

// Fuse makes the op do the load that is its second operand. That operand becomes the load's own, and the load has no Block.
func (v *Value) Fuse() {
	v.Fused, v.Args[1] = v.Args[1], v.Args[1].Args[0]
	v.Fused.Block = nil
}

// readsLow reports whether an op on I32 ignores the upper halves of its operands.
func readsLow(op ir.Op) bool {
	switch op {
	case ir.Add, ir.AddScaled, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor, ir.ShiftLeft, ir.ShiftRight, ir.ShiftRightSigned, ir.RotateRight:
		return true
	}
	return false
}

// Eval computes an op that Folds, other than Select, or one that can be deferred.
func (s *Shape) Eval(a, b uint64) uint64 {
	switch {
	case s.Op == Canonical:
		return canonical(s.Type, a)
	case s.Op == ir.FloatOrder:
		return order(s.Operands, a, b)
	case s.Op == ir.Compare && s.Operands.IsFloat():
		return ir.Bit(s.Cond.Holds(ir.I32, order(s.Operands, a, b), ir.OrderEqual))
	case s.Op == ir.Compare:
		return ir.Bit(s.Cond.Holds(s.Operands, a&s.Operands.Mask(), b&s.Operands.Mask()))
	case s.Type == ir.I32:
		a, b = a&math.MaxUint32, b&math.MaxUint32
	}
	var in ir.Inst // a literal would be built and then copied, which is slow at an exit
	in.Op, in.Type, in.Size, in.Scale, in.Half, in.Signed = s.Op, s.Type, s.Size, s.Scale, s.Half, s.Signed
	return in.Eval(a, b, 0)
}

func number(t ir.Type, bits uint64) float64 {
	if t == ir.F32 {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

func order(t ir.Type, a, b uint64) uint64 {
	x, y := number(t, a), number(t, b)
	return ir.Bit(x >= y) + ir.Bit(x > y)
}

func canonical(t ir.Type, bits uint64) uint64 {
	if math.IsNaN(number(t, bits)) {
		return DefaultNaN(t)
	}
	return bits | ^t.Mask()
}

// DefaultNaN returns what Canonical gives for a NaN.
func DefaultNaN(t ir.Type) uint64 {
	var plain softfloat.Policy
	if t == ir.F32 {
		return plain.DefaultNaN(softfloat.Single) | ir.Box
	}
	return plain.DefaultNaN(softfloat.Double)
}

// HasPlainNaNs reports whether a guest finds invalid all that IEEE 754 does, and every NaN that it
// computes is its default one. Then NaNs need no exit. It has no other flags than IEEE 754.
func HasPlainNaNs(target *ir.Target) bool { return target.Float == softfloat.Policy{} }

func (s *SlotSet) count() int { return bits.OnesCount64(s[0]) + bits.OnesCount64(s[1]) }
