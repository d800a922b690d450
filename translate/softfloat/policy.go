package softfloat

import (
	"cmp"
	"slices"
)

// Policy holds the choices that IEEE 754 leaves to a processor. In the zero
// Policy every NaN result is the positive quiet NaN without payload, tininess is
// detected after rounding, 0 × infinity + NaN is invalid, and conversions to
// integers saturate, with NaN counted as the largest number.
//
// Each of these choices is made in this file and nowhere else.
type Policy struct {
	// DefaultNaNs holds the default NaN of each Format. Zero stands for the
	// positive quiet NaN without payload.
	DefaultNaNs [formatCount]uint64
	Propagation Propagation
	// InvertedQuietBit: a NaN signals if the first bit of its fraction is set. Such a
	// NaN cannot be made quiet, and gives way to the default NaN.
	InvertedQuietBit   bool
	TinyBeforeRounding bool
	// SignallingNaNWins makes Min and Max the minNum and maxNum of IEEE 754-2008.
	SignallingNaNWins bool
	InvalidInteger    InvalidInteger
}

// Propagation says which NaN comes out when NaNs go in.
type Propagation uint8

const (
	// NoPropagation always gives the default NaN.
	NoPropagation Propagation = iota
	// SignallingFirst gives the first signalling operand, or else the first quiet one.
	// An addend comes before the factors.
	SignallingFirst
	// LargestFraction gives the operand with the largest fraction; in a tie, a positive one.
	LargestFraction
)

// InvalidInteger says what a conversion gives for a number that the integer cannot hold.
type InvalidInteger uint8

const (
	Saturate InvalidInteger = iota // a NaN gives the largest integer
	SaturateButZeroNaN
	AlwaysLargest
)

// DefaultNaN returns the result of an invalid operation.
func (p *Policy) DefaultNaN(f Format) uint64 {
	switch {
	case p.DefaultNaNs[f] != 0:
		return p.DefaultNaNs[f]
	case p.InvertedQuietBit:
		return f.infinity() | (f.quietBit() - 1)
	}
	return f.infinity() | f.quietBit()
}

func (p *Policy) isSignalling(f Format, a uint64) bool {
	return f.isNaN(a) && a&f.quietBit() != 0 == p.InvertedQuietBit
}

// invalid ends an operation that has no meaningful result.
func (e *Env) invalid(f Format) uint64 {
	e.Flags |= Invalid
	return e.Policy.DefaultNaN(f)
}

// signal raises Invalid, and returns true, if an operand is a signalling NaN.
func (e *Env) signal(f Format, operands ...uint64) bool {
	signals := slices.ContainsFunc(operands, func(a uint64) bool { return e.Policy.isSignalling(f, a) })
	if signals {
		e.Flags |= Invalid
	}
	return signals
}

// propagateNaN ends an operation that has a NaN among its operands.
func (e *Env) propagateNaN(to, from Format, operands ...uint64) uint64 {
	p := &e.Policy
	signals := e.signal(from, operands...)
	if p.Propagation == NoPropagation || e.Modes&OnlyDefaultNaN != 0 || signals && p.InvertedQuietBit {
		return p.DefaultNaN(to)
	}
	nan := slices.MaxFunc(operands, func(a, b uint64) int { return cmp.Compare(p.precedence(from, a), p.precedence(from, b)) })
	fraction := nan << (64 - from.fractionBits()) >> (64 - to.fractionBits())
	if !p.InvertedQuietBit {
		fraction |= to.quietBit()
	} else if fraction == 0 {
		return p.DefaultNaN(to)
	}
	return to.sign(from.isNegative(nan)) | to.infinity() | fraction
}

// precedence is greatest for the operand that propagates.
func (p *Policy) precedence(f Format, a uint64) uint64 {
	switch {
	case !f.isNaN(a):
		return 0
	case p.Propagation == LargestFraction && f.isNegative(a):
		return f.magnitude(a) << 1
	case p.Propagation == LargestFraction:
		return a<<1 | 1
	case p.isSignalling(f, a):
		return 2
	}
	return 1
}

// propagateFusedNaN is propagateNaN for a × b + c.
func (e *Env) propagateFusedNaN(f Format, a, b, c uint64) uint64 {
	if f.isZeroTimesInfinity(a, b) && !e.Policy.isSignalling(f, c) {
		return e.invalid(f)
	}
	return e.propagateNaN(f, f, c, a, b)
}

// nanWins reports whether the least or greatest of a and b is a NaN.
func (e *Env) nanWins(f Format, a, b uint64) bool {
	return e.signal(f, a, b) && e.Policy.SignallingNaNWins || f.isNaN(a) && f.isNaN(b)
}

// isTiny reports whether a normalized n below the smallest normal number counts
// as an underflow, if it is inexact. After rounding, it does unless rounding to
// full precision carries it up to that number.
func (e *Env) isTiny(f Format, n number) bool {
	rounded, _ := e.Rounding.shift(n, f.spareBits())
	carry := int(rounded >> (f.fractionBits() + 1))
	return e.Policy.TinyBeforeRounding || n.exponent+63+carry < 1-f.bias()
}

// invalidInteger ends the conversion of a number that the integer cannot hold.
func (e *Env) invalidInteger(to Integer, from Format, a uint64) uint64 {
	e.Flags |= Invalid
	rule := e.Policy.InvalidInteger
	if rule == SaturateButZeroNaN && from.isNaN(a) {
		return 0
	}
	negative := rule != AlwaysLargest && from.isNegative(a) && !from.isNaN(a)
	return to.pack(negative, to.limit(negative))
}
