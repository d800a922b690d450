package ssa

import (
	"math"

	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/softfloat"
)

// float adds an op on floats. It exits wherever the guest's policy has a say. With plain NaNs,
// arithmetic gives any NaN, and only what can tell them apart needs the result's Canonical.
func (b *Builder) float(in *ir.Inst) *Value {
	args := b.operands(in)
	if in.Op == ir.FloatToBits || in.Op == ir.FloatFromBits {
		return b.reinterpret(in, args[0])
	}
	for i, arg := range in.Args {
		if arg.Type == ir.F32 && !boxed().Holds(args[i].Range) {
			b.check(args[i], boxed(), b.decline())
		} else if arg.Type.IsFloat() && args[i].is(Canonical) && args[i].Type == arg.Type && in.Op != ir.FloatSign {
			args[i] = args[i].Args[0]
		}
	}
	switch in.Op {
	case ir.FloatSign:
		if in.Sign == ir.CopySign && args[0] == args[1] {
			return args[0]
		}
		if x := args[0]; in.Sign == ir.ProductSign && x == args[1] && formOf(x) == (form{op: Canonical, t: in.Type}) {
			// The default NaN is its own absolute value.
			return b.apply(formOf(x), b.plain(in, [4]*Value{x.Args[0], x.Args[0]}))
		}
		return b.plain(in, args)
	case ir.FloatClass:
		return b.classify(in.Args[0].Type, args[0])
	case ir.FloatMin, ir.FloatMax, ir.FloatCompare, ir.FloatOrder:
		if v := b.compareAny(in, args[0], args[1]); v != nil {
			return v
		}
		b.requireNumbers(in, args)
		return b.onNumbers(in, args)
	}
	if in.Op == ir.FloatFromInt && in.Rounding != ir.Dynamic && (in.Type == ir.F32 || in.Args[0].Type == ir.I64) {
		b.requireExact(in, args[0])
	}
	if b.holdsFlags {
		b.requireNoNewFlags(in, args[0])
	}
	v := b.plain(in, args)
	switch {
	case in.Op == ir.FloatFromInt:
	case in.Op == ir.FloatToInt || !HasPlainNaNs(&b.f.Target):
		v.Exit = b.decline()
	case b.f.traits().OnlyDefaultNaN && in.Type == ir.F64:
	case in.Op == ir.FloatMulAdd && !b.f.traits().OnlyDefaultNaN && mayHideInvalidProduct(v):
		v.SeeksNaN = true
	default:
		return b.pure(Shape{Op: Canonical, Type: in.Type}, [4]*Value{v})
	}
	return v
}

// reinterpret adds a FloatToBits or a FloatFromBits, unless that only undoes the other: the host takes long to pass bits between
// its kinds of register, and libm does so all the time.
func (b *Builder) reinterpret(in *ir.Inst, x *Value) *Value {
	size := in.Type.Size()
	switch from := low(x, size); {
	case in.Op == ir.FloatToBits && x.is(ir.FloatFromBits) && x.Type.Size() == size:
		return b.fit(in.Type, x.Args[0])
	case in.Op == ir.FloatFromBits && from.is(ir.FloatToBits) && from.Type.Size() == size && (in.Type == ir.F64 || boxed().Holds(from.Args[0].Range)):
		return from.Args[0]
	}
	v := b.pure(Shape{Op: in.Op, Type: in.Type, Operands: in.Args[0].Type}, [4]*Value{x})
	if x.IsConst() && in.Type.IsFloat() {
		v.Range = exactFloat(in.Type, x.Const)
	}
	return v
}

// mayHideInvalidProduct reports whether a FloatMulAdd may be 0 × ∞ + NaN, which not all hosts find invalid.
func mayHideInvalidProduct(v *Value) bool {
	isOrdinary := func(factor *Value) bool {
		x, known := factor.Number(v.Type)
		return known && x != 0 && !math.IsInf(x, 0)
	}
	return v.Args[0] != v.Args[1] && !isOrdinary(v.Args[0]) && !isOrdinary(v.Args[1]) && !isNumber(v.Type, v.Args[2])
}

// exactFloat returns the range of a float whose bits are known.
func exactFloat(t ir.Type, bits uint64) Interval { return Exactly(bits | ^t.Mask()) }

// Number returns what a float of type t is, if that is known and no NaN.
func (v *Value) Number(t ir.Type) (x float64, known bool) {
	return number(t, uint64(v.Range.Low)), isNumber(t, v)
}

// isNumber reports whether a value is known, and is no NaN.
func isNumber(t ir.Type, v *Value) bool {
	return v.Range.Low == v.Range.High && !math.IsNaN(number(t, uint64(v.Range.Low)))
}

// magnitudeOf returns the bits of a number with the sign shifted out, and their type.
func magnitudeOf(t ir.Type, x float64) (word ir.Type, magnitude uint64) {
	if t == ir.F32 {
		return ir.I32, uint64(math.Float32bits(float32(x)) << 1)
	}
	return ir.I64, math.Float64bits(x) << 1
}

// requireMagnitude returns the bits and the magnitude of x. It exits for a NaN or if x lies beyond a limit, and raises nothing.
func (b *Builder) requireMagnitude(t ir.Type, x *Value, limit float64, cause Cause) (bits, magnitude *Value) {
	word, most := magnitudeOf(t, limit)
	bits = b.emit(Shape{Op: ir.FloatToBits, Type: word, Operands: t}, [4]*Value{x})
	magnitude = b.withConst(ir.ShiftLeft, word, bits, 1)
	b.emitExitIf(condition{ir.Above, word, magnitude, b.f.constant(most)}, cause)
	return bits, magnitude
}

// classify returns the class of a number, whose bits go from -∞ by way of both zeros to ∞. A NaN exits.
func (b *Builder) classify(t ir.Type, x *Value) *Value {
	const negativeZero, positiveZero = 1 << 3, 1 << 4
	word, infinite := magnitudeOf(t, math.Inf(1))
	bits, magnitude := b.requireMagnitude(t, x, math.Inf(1), Declined)
	zero := b.f.constant(0)
	fromZero, leastNormal := zero, infinite&-infinite
	for _, least := range [...]uint64{1, leastNormal, infinite} {
		fromZero = b.binary(ir.Add, ir.I32, fromZero, b.compare(condition{ir.AboveEqual, word, magnitude, b.f.constant(least)}))
	}
	return b.choose(ir.I32, condition{ir.Less, word, bits, zero},
		b.binary(ir.ShiftRight, ir.I32, b.f.constant(negativeZero), fromZero), b.binary(ir.ShiftLeft, ir.I32, b.f.constant(positiveZero), fromZero))
}

// requireExact exits unless an integer converts without rounding, so that the mode does not matter.
func (b *Builder) requireExact(in *ir.Inst, integer *Value) {
	limit := int64(1) << 53
	if in.Type == ir.F32 {
		limit = 1 << 24
	}
	exact := Interval{0, limit}
	if in.Signed {
		exact.Low, integer = -limit, b.extend(ir.I64, in.Args[0].Type.Size(), true, integer)
	}
	b.check(integer, exact, b.decline())
}

// onNumbers adds an op whose operands are no NaNs.
func (b *Builder) onNumbers(in *ir.Inst, args [4]*Value) *Value {
	const less, equal, greater = softfloat.Less, softfloat.Equal, softfloat.Greater
	t := in.Args[0].Type
	if in.Op != ir.FloatCompare {
		return b.pure(Shape{Op: in.Op, Type: in.Type, Operands: t}, args)
	}
	relations := in.Relations &^ softfloat.Unordered
	if relations == 0 || relations == less|equal|greater {
		return b.f.constant(ir.Bit(relations != 0))
	}
	cond := [...]ir.Cond{
		less: ir.Below, equal: ir.Equal, greater: ir.Above,
		less | equal: ir.BelowEqual, less | greater: ir.NotEqual, equal | greater: ir.AboveEqual,
	}[relations]
	return b.compare(condition{cond, t, args[0], args[1]})
}
