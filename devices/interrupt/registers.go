package interrupt

//go:generate go run ../../tools/cheader interrupt guest/interrupt_map.h registers.go

// Every core sees its own registers at Base.
const (
	Base       = 0xF0002000
	WindowSize = 0x20
)

// The registers have 32 bits. In the first four, each stands for a line.
const (
	RegEnabled = 0x00 // read, write
	RegPending = 0x04 // read
	RegRaise   = 0x08 // write: makes lines pending
	RegLower   = 0x0c // write: undoes that
	RegClaim   = 0x10 // read: lowers and names the first line that is pending and enabled, else NoLine
	RegGrant   = 0x14 // write: puts a program in its core's privileged mode
)

// NoLine is above every line.
const NoLine = 32
