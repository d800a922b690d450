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
	// FlushedOperand is not of IEEE 754: FlushToZero has replaced an operand.
	FlushedOperand
)

// Modes are departures from IEEE 754 that a program can turn on. They leave room
// for a Rounding in the same byte.
type Modes uint8

const (
	// FlushToZero takes subnormal singles and doubles for zeros. A result that is
	// subnormal before rounding raises Underflow alone.
	FlushToZero Modes = 8 << iota
	// OnlyDefaultNaN turns the Policy's propagation off.
	OnlyDefaultNaN
)

// SplitControl takes apart a byte that holds both a Rounding and Modes.
func SplitControl(control uint8) (Rounding, Modes) {
	return Rounding(control % uint8(FlushToZero)), Modes(control) &^ (FlushToZero - 1)
}

// Env is the environment in which operations run.
type Env struct {
	Policy   Policy
	Rounding Rounding
	Modes    Modes
	// Flags are sticky: operations set them and never clear them.
	Flags Flags
}

func (e *Env) flushes(f Format) bool { return e.Modes&FlushToZero != 0 && f != Half }

// operand returns a as an operation sees it.
func (e *Env) operand(f Format, a uint64) uint64 {
	if e.flushes(f) {
		return e.flush(f, a)
	}
	return a
}

func (e *Env) flush(f Format, a uint64) uint64 {
	if f.isZero(a) || f.magnitude(a) >= f.smallestNormal() {
		return a
	}
	e.Flags |= FlushedOperand
	return a & f.signBit()
}
