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

// flagsOfMXCSR gives the IEEE flags for the exception bits. Bit 1, a subnormal
// operand, has none.
var flagsOfMXCSR = func() (table [exceptionBits + 1]uint8) {
	byBit := []softfloat.Flags{softfloat.Invalid, 0, softfloat.DivideByZero, softfloat.Overflow, softfloat.Underflow, softfloat.Inexact}
	for bits := range table {
		for bit, flag := range byBit {
			table[bits] |= uint8(flag) * uint8(bits>>bit&1)
		}
	}
	return table
}()
