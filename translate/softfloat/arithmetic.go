package softfloat

import (
	"math"
	"math/bits"
)

// Add returns a + b.
func (e *Env) Add(f Format, a, b uint64) uint64 {
	a, b = e.operand(f, a), e.operand(f, b)
	if e.hostMayServe() {
		if result, ok := f.fromHost(f.toHost(a) + f.toHost(b)); ok {
			return result
		}
	}
	if f.isNaN(a) || f.isNaN(b) {
		return e.propagateNaN(f, f, a, b)
	}
	return e.addNumbers(f, a, b)
}

// Sub returns a - b.
func (e *Env) Sub(f Format, a, b uint64) uint64 {
	if !f.isNaN(b) {
		b ^= f.signBit()
	}
	return e.Add(f, a, b)
}

// addNumbers adds two operands that are not NaN.
func (e *Env) addNumbers(f Format, a, b uint64) uint64 {
	opposite := a^b == f.signBit()
	switch {
	case opposite && f.isInfinite(a):
		return e.invalid(f)
	case opposite:
		return e.cancelled(f)
	case f.isInfinite(a) || f.isZero(b):
		return a
	case f.isInfinite(b) || f.isZero(a):
		return b
	}
	return e.roundSum(f, widen(f.unpack(a)), widen(f.unpack(b)))
}

func (f Format) isZeroTimesInfinity(a, b uint64) bool {
	return f.isZero(a) && f.isInfinite(b) || f.isInfinite(a) && f.isZero(b)
}

// extremeProduct returns a valid a × b if it is exactly zero or infinite.
func (f Format) extremeProduct(a, b uint64) (result uint64, ok bool) {
	sign := (a ^ b) & f.signBit()
	if f.isInfinite(a) || f.isInfinite(b) {
		return sign | f.infinity(), true
	}
	return sign, f.isZero(a) || f.isZero(b)
}

// Mul returns a × b.
func (e *Env) Mul(f Format, a, b uint64) uint64 {
	a, b = e.operand(f, a), e.operand(f, b)
	if e.hostMayServe() {
		if result, ok := f.fromHost(f.toHost(a) * f.toHost(b)); ok {
			return result
		}
	}
	switch {
	case f.isNaN(a) || f.isNaN(b):
		return e.propagateNaN(f, f, a, b)
	case f.isZeroTimesInfinity(a, b):
		return e.invalid(f)
	}
	if result, ok := f.extremeProduct(a, b); ok {
		return result
	}
	return e.round(f, product(f.unpack(a), f.unpack(b)).narrow())
}

// MulAdd returns a × b + c, rounded once.
func (e *Env) MulAdd(f Format, a, b, c uint64) uint64 {
	a, b, c = e.operand(f, a), e.operand(f, b), e.operand(f, c)
	if e.hostMayServe() {
		if result, ok := f.fromHost(math.FMA(f.toHost(a), f.toHost(b), f.toHost(c))); ok {
			return result
		}
	}
	switch {
	case f.isNaN(a) || f.isNaN(b) || f.isNaN(c):
		return e.propagateFusedNaN(f, a, b, c)
	case f.isZeroTimesInfinity(a, b):
		return e.invalid(f)
	}
	if extreme, ok := f.extremeProduct(a, b); ok {
		return e.addNumbers(f, extreme, c)
	}
	if f.isInfinite(c) {
		return c
	}
	exact := product(f.unpack(a), f.unpack(b))
	if f.isZero(c) {
		return e.round(f, exact.narrow())
	}
	return e.roundSum(f, exact, widen(f.unpack(c)))
}

// Div returns a / b.
func (e *Env) Div(f Format, a, b uint64) uint64 {
	a, b = e.operand(f, a), e.operand(f, b)
	if e.hostMayServe() {
		if result, ok := f.fromHost(f.toHost(a) / f.toHost(b)); ok {
			return result
		}
	}
	sign := (a ^ b) & f.signBit()
	switch {
	case f.isNaN(a) || f.isNaN(b):
		return e.propagateNaN(f, f, a, b)
	case f.isZero(a) && f.isZero(b), f.isInfinite(a) && f.isInfinite(b):
		return e.invalid(f)
	case f.isInfinite(a):
		return sign | f.infinity()
	case f.isZero(b):
		e.Flags |= DivideByZero
		return sign | f.infinity()
	case f.isZero(a) || f.isInfinite(b):
		return sign
	}
	x, y := f.unpack(a), f.unpack(b)
	quotient, remainder := bits.Div64(x.significand>>1, 0, y.significand)
	return e.round(f, number{sign != 0, x.exponent - y.exponent - 63, quotient | stickyBit(remainder)})
}

// Sqrt returns the square root of a.
func (e *Env) Sqrt(f Format, a uint64) uint64 {
	a = e.operand(f, a)
	if e.hostMayServe() {
		if result, ok := f.fromHost(math.Sqrt(f.toHost(a))); ok {
			return result
		}
	}
	switch {
	case f.isNaN(a):
		return e.propagateNaN(f, f, a)
	case f.isZero(a) || a == f.infinity():
		return a
	case f.isNegative(a):
		return e.invalid(f)
	}
	return e.round(f, squareRoot(f.unpack(a)))
}

// squareRoot takes a positive unpacked number, and gives 56 bits of its root.
func squareRoot(n number) number {
	// The radicand is significand × 2^scale, which leaves an even exponent.
	scale := 48 - n.exponent&1
	high, low := n.significand>>(64-scale), n.significand<<scale

	// The host's root is off by at most 4, so start above the true one and walk down.
	root := uint64(math.Sqrt(float64(n.significand)*float64(uint64(1)<<scale))) + 5
	for ; ; root-- {
		squareHigh, squareLow := bits.Mul64(root, root)
		if squareHigh < high || squareHigh == high && squareLow <= low {
			return number{false, (n.exponent - scale) / 2, root | stickyBit(low-squareLow)}
		}
	}
}
