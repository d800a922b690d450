package softfloat

import (
	"math"
	"math/big"
)

// The reference computes in math/big and shares no code with the package. Its
// operands are host doubles; signalling NaNs are dealt with by its caller.

// exactBits holds any a × b + c exactly.
const exactBits = 4400

type outcome struct {
	bits  uint64
	flags Flags
}

type reference struct {
	format   Format
	rounding Rounding
}

var bigModes = map[Rounding]big.RoundingMode{
	NearestEven: big.ToNearestEven, TowardZero: big.ToZero,
	Down: big.ToNegativeInf, Up: big.ToPositiveInf, NearestAway: big.ToNearestAway,
}

var shapes = map[Format]struct {
	precision         uint
	smallest, largest float64 // normal numbers
	nan               uint64
}{
	Single: {24, 0x1p-126, math.MaxFloat32, 0x7fc00000},
	Double: {53, 0x1p-1022, math.MaxFloat64, 0x7ff8000000000000},
}

func decode(f Format, a uint64) float64 {
	if f == Single {
		return float64(math.Float32frombits(uint32(a)))
	}
	return math.Float64frombits(a)
}

func encode(f Format, x float64) uint64 {
	if f == Single {
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

func signalling(f Format, a uint64) bool {
	return math.IsNaN(decode(f, a)) && a&shapes[f].nan != shapes[f].nan
}

func (r reference) float(precision uint) *big.Float {
	return new(big.Float).SetPrec(precision).SetMode(bigModes[r.rounding])
}

func (r reference) nan(flags Flags) outcome { return outcome{shapes[r.format].nan, flags} }

// sum is Add, except that math/big makes +0 + -0 positive even when it rounds down.
func sum(z, x, y *big.Float) *big.Float {
	z.Add(x, y)
	if z.Sign() == 0 && x.Signbit() != y.Signbit() && z.Mode() == big.ToNegativeInf {
		z.Neg(z.Abs(z))
	}
	return z
}

func difference(z, x, y *big.Float) *big.Float { return sum(z, x, new(big.Float).Neg(y)) }

// toMultiple rounds x, whose magnitude is at most bound, to a multiple of
// bound / 2^(precision-1), by rounding their sum.
func (r reference) toMultiple(x *big.Float, bound float64, precision uint) *big.Float {
	offset := big.NewFloat(math.Copysign(bound, float64(x.Sign())))
	magnitude := r.float(exactBits).Sub(r.float(precision).Add(x, offset), offset)
	magnitude.Abs(magnitude)
	if x.Signbit() {
		magnitude.Neg(magnitude)
	}
	return magnitude
}

// evaluate rounds what compute leaves in z. math/big panics where IEEE 754 says invalid.
func (r reference) evaluate(compute func(z *big.Float) *big.Float) (result outcome) {
	defer func() {
		if problem := recover(); problem != nil {
			_ = problem.(big.ErrNaN)
			result = r.nan(Invalid)
		}
	}()
	return r.round(compute(r.float(exactBits)))
}

func (r reference) round(exact *big.Float) outcome {
	shape := shapes[r.format]
	rounded := r.float(shape.precision).Set(exact)
	size := new(big.Float).Abs(rounded)
	var flags Flags
	switch {
	case !exact.IsInf() && size.Cmp(big.NewFloat(shape.largest)) > 0:
		sign := float64(exact.Sign())
		result := math.Inf(exact.Sign())
		if r.rounding == TowardZero || r.rounding == Down && sign > 0 || r.rounding == Up && sign < 0 {
			result = sign * shape.largest
		}
		return outcome{encode(r.format, result), Overflow | Inexact}
	case size.Cmp(big.NewFloat(shape.smallest)) < 0:
		rounded, flags = r.toMultiple(exact, shape.smallest, shape.precision), Underflow
	}
	x, _ := rounded.Float64()
	if rounded.Cmp(exact) == 0 {
		return outcome{encode(r.format, x), 0}
	}
	return outcome{encode(r.format, x), flags | Inexact}
}

var integerRanges = map[Integer]struct {
	least   int64
	largest uint64
	mask    uint64
}{
	Int32:  {math.MinInt32, math.MaxInt32, math.MaxUint32},
	Uint32: {0, math.MaxUint32, math.MaxUint32},
	Int64:  {math.MinInt64, math.MaxInt64, math.MaxUint64},
	Uint64: {0, math.MaxUint64, math.MaxUint64},
}

func (r reference) toInteger(to Integer, x float64) outcome {
	span := integerRanges[to]
	if math.IsNaN(x) {
		return outcome{span.largest, Invalid}
	}
	rounded := big.NewFloat(map[Rounding]func(float64) float64{
		NearestEven: math.RoundToEven, TowardZero: math.Trunc,
		Down: math.Floor, Up: math.Ceil, NearestAway: math.Round,
	}[r.rounding](x))
	switch {
	case rounded.Cmp(new(big.Float).SetUint64(span.largest)) > 0:
		return outcome{span.largest, Invalid}
	case rounded.Cmp(new(big.Float).SetInt64(span.least)) < 0:
		return outcome{uint64(span.least) & span.mask, Invalid}
	}
	integer, _ := rounded.Int(nil)
	result := outcome{bits: integer.And(integer, new(big.Int).SetUint64(span.mask)).Uint64()}
	if rounded.Cmp(big.NewFloat(x)) != 0 {
		result.flags = Inexact
	}
	return result
}

func (r reference) fromInteger(from Integer, a uint64) outcome {
	switch from {
	case Int32:
		return r.round(new(big.Float).SetInt64(int64(int32(a))))
	case Int64:
		return r.round(new(big.Float).SetInt64(int64(a)))
	}
	return r.round(new(big.Float).SetUint64(a))
}
