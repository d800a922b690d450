package timer

//go:generate go run ../../tools/cheader timer guest/timer_map.h registers.go

// Every core sees its own timers from Base, one in each Stride.
const (
	Base       = 0xF0003000
	Stride     = 0x20
	WindowSize = 0x40
)

// The registers have 32 bits, and count nanoseconds. A write of a low half takes the
// high one from RegHigh, replaces the timer's expiry, and lowers its line.
const (
	RegHigh  = 0x00 // read, write
	RegNow   = 0x04 // read: the low half of the time; the high one goes to RegHigh
	RegAt    = 0x08 // write: the time of expiry
	RegAfter = 0x0c // write: the same, from now
	RegStop  = 0x10 // write: no expiry
)
