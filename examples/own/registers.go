package main

//go:generate go run github.com/coremesh/coremesh/tools/cheader fir guest/fir_map.h registers.go

// Each core has registers of its own, as wide as its pointers.
const (
	base = 0xD0000000

	regSamples  = 0x00 // the address of count + tap count - 1 signed bytes
	regTaps     = 0x08 // the address of tap count signed bytes
	regTapCount = 0x10
	regOutput   = 0x18 // the address of count words of 32 bits
	regCount    = 0x20 // a write starts the job
	regWait     = 0x28 // a read waits until the output is in RAM

	windowSize = 0x30
)

// The limits of one job.
const (
	maxTaps  = 256
	maxCount = 65536
)
