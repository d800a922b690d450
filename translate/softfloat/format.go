package softfloat

import "math/bits"

// Format is an IEEE 754 binary interchange format.
type Format uint8

const (
	Single Format = iota
	Double
	// Half is only for Convert.
	Half
	formatCount
)

// The shapes are packed, a byte for each format, so that the hot paths need no
// branch or table.
func (f Format) byteOf(shapes uint) uint { return shapes >> (8 * uint(f) % 32) % 64 }

func (f Format) fractionBits() uint { return f.byteOf(23 | 52<<8 | 10<<16) }
func (f Format) signBit() uint64    { return 1 << f.byteOf(31|63<<8|15<<16) }
func (f Format) infinity() uint64   { return f.signBit() - f.smallestNormal() }

// bias is also the exponent of the largest finite number.
func (f Format) bias() int { return 1<<f.byteOf(7|10<<8|4<<16) - 1 }

func (f Format) smallestNormal() uint64 { return 1 << f.fractionBits() }
func (f Format) quietBit() uint64       { return f.smallestNormal() >> 1 }

func (f Format) magnitude(a uint64) uint64 { return a &^ f.signBit() }
func (f Format) isNegative(a uint64) bool  { return a&f.signBit() != 0 }
func (f Format) isZero(a uint64) bool      { return f.magnitude(a) == 0 }
func (f Format) isInfinite(a uint64) bool  { return f.magnitude(a) == f.infinity() }
func (f Format) isNaN(a uint64) bool       { return f.magnitude(a) > f.infinity() }

// sign returns the zero of the given sign.
func (f Format) sign(negative bool) uint64 {
	if negative {
		return f.signBit()
	}
	return 0
}

// number is significand × 2^exponent, with a sign. An inexact significand is
// truncated and has its lowest bit set, which is all that rounding needs to know.
type number struct {
	negative    bool
	exponent    int
	significand uint64
}

// normalized moves the leading one of a number that is not zero to bit 63.
func (n number) normalized() number {
	shift := bits.LeadingZeros64(n.significand)
	return number{n.negative, n.exponent - shift, n.significand << shift}
}

// unpack returns a finite a that is not zero, normalized.
func (f Format) unpack(a uint64) number {
	field := int(f.magnitude(a) >> f.fractionBits())
	significand := a & (f.smallestNormal() - 1)
	if field != 0 {
		significand |= f.smallestNormal()
	}
	exponent := max(field, 1) - f.bias() - int(f.fractionBits())
	return number{f.isNegative(a), exponent, significand}.normalized()
}

// Classify returns a word with one bit set. From bit 0 they stand for -infinity,
// -normal, -subnormal, -0, +0, +subnormal, +normal, +infinity, a signalling NaN
// and a quiet NaN.
func (p *Policy) Classify(f Format, a uint64) uint64 {
	var fromZero uint
	switch {
	case p.isSignalling(f, a):
		return 1 << 8
	case f.isNaN(a):
		return 1 << 9
	case f.isInfinite(a):
		fromZero = 3
	case f.magnitude(a) >= f.smallestNormal():
		fromZero = 2
	case !f.isZero(a):
		fromZero = 1
	}
	if f.isNegative(a) {
		return 1 << 3 >> fromZero
	}
	return 1 << 4 << fromZero
}
