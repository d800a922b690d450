// Package softfloat is exact IEEE 754 arithmetic in binary32 and binary64, with
// every rounding mode and exception flag, and the same bits on every host.
//
// Numbers travel as raw bits. A single lies in the low half of a uint64, and the
// package assumes that the upper half is zero. Nothing here allocates.
package softfloat

// Rounding says which neighbour stands for a result that a format cannot hold.
type Rounding uint8

const (
	NearestEven Rounding = iota
	TowardZero
	Down
	Up
	NearestAway
)

// Flags is a set of IEEE 754 exceptions.
type Flags uint8

const (
	Inexact Flags = 1 << iota
	Underflow
	Overflow
	DivideByZero
	Invalid
)

// Env is the environment in which operations run.
type Env struct {
	Policy   Policy
	Rounding Rounding
	// Flags are sticky: operations set them and never clear them.
	Flags Flags
}
