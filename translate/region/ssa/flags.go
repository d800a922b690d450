package ssa

import (
	"math"
	"slices"

	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/softfloat"
)

// A host stalls to read its floating-point flags, and compilers read them before each quiet comparison, only to put
// them back. So a slot may hold the *current* flags: a deferred value, which is exact until an op changes them. Before
// that, and before any other use, they are read, and Prune drops the reading if nothing needs it.

const ieeeFlags = uint64(softfloat.Invalid)<<1 - 1

func (v *Value) isCurrentFlags() bool { return v != nil && v.Op == ir.GetFloatFlags && v.depth > 0 }

func (b *Builder) getFlags(in *ir.Inst) *Value {
	v := b.plain(in, [4]*Value{})
	if HasPlainNaNs(&b.f.Target) {
		v.Range, v.depth, b.holdsFlags = Interval{0, int64(ieeeFlags)}, 1, true
	}
	return v
}

func (b *Builder) setFlags(in *ir.Inst) {
	if b.namesFlags(in.Args[0]) {
		return
	}
	b.plain(in, b.operands(in))
	// A comparison of NaNs that is put off until after this might raise again what has been cleared.
	b.guesses.failed = b.guesses.failed || b.comparesNaNs
	b.guesses.setsFlags = true
}

// namesFlags reports whether an operand is the current flags.
func (b *Builder) namesFlags(operand ir.Value) bool {
	switch {
	case !operand.InReg:
		return false
	case operand.Reg >= cpu.FirstTemp:
		return b.temps[operand.Reg-cpu.FirstTemp].isCurrentFlags()
	}
	return b.values[b.index[operand.Reg]].isCurrentFlags()
}

// disturbsFlags reports whether an op may change the flags, or does more with the current ones than to pass them on.
func (b *Builder) disturbsFlags(in *ir.Inst) bool {
	if !slices.ContainsFunc(in.Inputs(), b.namesFlags) {
		return in.Op.Rounds() && !b.mayPassOver(in) || in.Op == ir.FloatFromHalf || in.Op == ir.SetFloatFlags
	}
	keepsAll := in.Op == ir.And && in.Args[1].IsConst() && in.Args[1].Const == ieeeFlags
	return in.Guard.InReg || !keepsAll && in.Op != ir.Move && in.Op != ir.SetFloatFlags
}

// mayPassOver reports whether the current flags may stay so across an op: a conversion, which libm's floor and its
// like make between saving and restoring them.
func (b *Builder) mayPassOver(in *ir.Inst) bool {
	return b.speculate && !in.Guard.InReg && (in.Op == ir.FloatFromInt || in.Op == ir.FloatToInt && in.Signed)
}

// requireNoNewFlags exits unless such a conversion can only be inexact, and that flag is set.
func (b *Builder) requireNoNewFlags(in *ir.Inst, x *Value) {
	if t := in.Args[0].Type; in.Op == ir.FloatToInt {
		b.requireMagnitude(t, x, math.Ldexp(1, int(in.Type.Bits())-2), Misspeculated)
	}
	known := b.emit(Shape{Op: ir.LoadTable, Type: ir.I32, Size: 1}, [4]*Value{})
	known.Const = uint64(cpu.FloatFlagsOffset)
	b.emitExitIf(condition{ir.Equal, ir.I32, b.withConst(ir.And, ir.I32, known, uint64(softfloat.Inexact)), b.f.constant(0)}, Misspeculated)
}

// readFlags gives all slots that hold the current flags a value that lasts.
func (b *Builder) readFlags() {
	if !b.holdsFlags {
		return
	}
	read := b.emit(Shape{Op: ir.GetFloatFlags, Type: ir.I32}, [4]*Value{})
	read.Range, b.holdsFlags, b.log = Interval{0, int64(ieeeFlags)}, false, nil
	for _, values := range [...][]*Value{b.values, b.temps[:]} {
		for i, v := range values {
			if v.isCurrentFlags() {
				values[i], read.Slot = read, v.Slot
			}
		}
	}
}

// compareAny adds a comparison that needs no exit for NaNs: one that finds them all invalid, or the quiet one of a value with
// itself, by which programs look for them. Otherwise it returns nil.
func (b *Builder) compareAny(in *ir.Inst, x, y *Value) *Value {
	orders := in.Signals && in.Relations&^softfloat.Equal == softfloat.Less
	seeksNaN := in.Op == ir.FloatCompare && !in.Signals && in.Relations == softfloat.Equal && x == y
	if !orders && !seeksNaN || !HasPlainNaNs(&b.f.Target) || b.holdsFlags || b.guesses.setsFlags {
		return nil
	}
	c := condition{ir.Above, in.Args[0].Type, y, x}
	if in.Relations&softfloat.Equal != 0 {
		c.cond = ir.AboveEqual
	}
	b.emit(Shape{Op: Ordered, Operands: c.operands, Signals: in.Signals}, [4]*Value{y, x})
	b.comparesNaNs = true
	return b.compare(c)
}

// requireNumbers exits if one of an op's two operands is a NaN.
func (b *Builder) requireNumbers(in *ir.Inst, args [4]*Value) {
	t, checked := in.Args[0].Type, true
	for i, x := range args[:2] {
		// Ordered finds a signalling NaN invalid before it exits, which must not show in the current flags.
		isQuiet := x.Type == t && x.Op < Const && x.Op.Rounds() || x != b.read(in.Args[i])
		switch {
		case isNumber(t, x):
		case b.holdsFlags && !isQuiet:
			b.requireMagnitude(t, x, math.Inf(1), Declined)
		default:
			checked = false
		}
	}
	if !checked {
		b.emit(Shape{Op: Ordered, Operands: t}, args).Exit = b.decline()
	}
}
