package amd64

import "github.com/coremesh/coremesh/translate/softfloat"

// While generated code runs, MXCSR holds the guest's rounding mode and the
// exceptions raised since the entry.
const (
	maskedExceptions = 0x1f80
	exceptionBits    = 0x3f
)

var roundingControl = [4]uint32{
	softfloat.NearestEven: 0 << 13,
	softfloat.Down:        1 << 13,
	softfloat.Up:          2 << 13,
	softfloat.TowardZero:  3 << 13,
}

// hostHasMode reports whether the host computes as a State.Rounding asks. The only
// NaN that it gives is the default one, so their mode does not matter.
func hostHasMode(control uint8) bool {
	rounding, modes := softfloat.SplitControl(control)
	return rounding <= softfloat.Up && modes&softfloat.FlushToZero == 0
}

// flagTable gives the IEEE flags for the exception bits. Bit 1, a subnormal operand, has
// no flag. Without plain NaNs bit 0 has none either: closures then run every op that may
// be invalid, and guests differ on which NaNs signal.
func (c *Code) flagTable() (table [exceptionBits + 1]uint8) {
	byBit := []softfloat.Flags{0, 0, softfloat.DivideByZero, softfloat.Overflow, softfloat.Underflow, softfloat.Inexact}
	if c.hasPlainNaNs() {
		byBit[0] = softfloat.Invalid
	}
	for bits := range table {
		for bit, flag := range byBit {
			table[bits] |= uint8(flag) * uint8(bits>>bit&1)
		}
	}
	return table
}
