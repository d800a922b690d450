package softfloat

import "math"

// Equal reports whether a = b. Only a signalling NaN is invalid.
func (e *Env) Equal(f Format, a, b uint64) bool {
	if f.isNaN(a) || f.isNaN(b) {
		e.signal(f, a, b)
		return false
	}
	return f.toHost(a) == f.toHost(b)
}

// Less reports whether a < b. Any NaN is invalid.
func (e *Env) Less(f Format, a, b uint64) bool {
	x, y := f.toHost(a), f.toHost(b)
	e.requireOrdered(x, y)
	return x < y
}

// LessEqual reports whether a ≤ b. Any NaN is invalid.
func (e *Env) LessEqual(f Format, a, b uint64) bool {
	x, y := f.toHost(a), f.toHost(b)
	e.requireOrdered(x, y)
	return x <= y
}

func (e *Env) requireOrdered(x, y float64) {
	if math.IsNaN(x) || math.IsNaN(y) {
		e.Flags |= Invalid
	}
}

// Min is minimumNumber of IEEE 754-2019: -0 is below +0, and a number wins over a NaN.
func (e *Env) Min(f Format, a, b uint64) uint64 {
	return e.choose(f, a, b, f.rank(a) < f.rank(b))
}

// Max is maximumNumber of IEEE 754-2019.
func (e *Env) Max(f Format, a, b uint64) uint64 {
	return e.choose(f, a, b, f.rank(a) > f.rank(b))
}

// rank maps numbers to integers of the same order, with -0 below +0.
func (f Format) rank(a uint64) int64 {
	if f.isNegative(a) {
		return ^int64(f.magnitude(a))
	}
	return int64(a)
}

// choose returns the preferred operand, unless it is a NaN.
func (e *Env) choose(f Format, a, b uint64, preferA bool) uint64 {
	if f.isNaN(a) && f.isNaN(b) {
		return e.propagateNaN(f, f, a, b)
	}
	e.signal(f, a, b)
	if f.isNaN(b) || preferA && !f.isNaN(a) {
		return a
	}
	return b
}
