package softfloat

// Policy holds the choices that IEEE 754 leaves to a processor. In the zero
// Policy every NaN result is the positive quiet NaN without payload, tininess is
// detected after rounding, 0 × infinity + NaN is invalid, and conversions to
// integers saturate, with NaN counted as the largest number.
//
// Each of these choices is made in this file and nowhere else.
type Policy struct {
	// DefaultNaNs holds the default NaN of each Format. Zero stands for the
	// positive quiet NaN without payload.
	DefaultNaNs [2]uint64
}

// DefaultNaN returns the result of an invalid operation.
func (p Policy) DefaultNaN(f Format) uint64 {
	if nan := p.DefaultNaNs[f]; nan != 0 {
		return nan
	}
	return f.infinity() | f.quietBit()
}

// invalid ends an operation that has no meaningful result.
func (e *Env) invalid(f Format) uint64 {
	e.Flags |= Invalid
	return e.Policy.DefaultNaN(f)
}

// signal raises Invalid if an operand is a signalling NaN.
func (e *Env) signal(f Format, operands ...uint64) {
	for _, operand := range operands {
		if f.isSignalling(operand) {
			e.Flags |= Invalid
		}
	}
}

// propagateNaN ends an operation that has a NaN among its operands.
func (e *Env) propagateNaN(to, from Format, operands ...uint64) uint64 {
	e.signal(from, operands...)
	return e.Policy.DefaultNaN(to)
}

// propagateFusedNaN is propagateNaN for a × b + c.
func (e *Env) propagateFusedNaN(f Format, a, b, c uint64) uint64 {
	if f.isZeroTimesInfinity(a, b) {
		return e.invalid(f)
	}
	return e.propagateNaN(f, f, a, b, c)
}

// isTiny reports whether a normalized n below the smallest normal number counts
// as an underflow, if it is inexact. It does unless rounding to full precision
// carries it up to that number.
func (e *Env) isTiny(f Format, n number) bool {
	rounded, _ := e.Rounding.shift(n, f.spareBits())
	carry := int(rounded >> (f.fractionBits() + 1))
	return n.exponent+63+carry < 1-f.bias()
}

// invalidInteger ends the conversion of a number that the integer cannot hold.
func (e *Env) invalidInteger(to Integer, from Format, a uint64) uint64 {
	e.Flags |= Invalid
	negative := from.isNegative(a) && !from.isNaN(a)
	return to.pack(negative, to.limit(negative))
}
