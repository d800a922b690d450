// Package cpu holds what the engines and the machine agree on: a core's state,
// the layout of its RAM, and the reasons why guest code stops running. It knows
// no instruction set.
package cpu

import "unsafe"

// Reg numbers a slot of State.Reg.
type Reg uint8

// FirstTemp is the first slot that belongs to the translator. A front end
// numbers its guest's registers below it.
const FirstTemp Reg = 128

// Mode is the slot for guest state that changes what code means, such as being within
// a group of conditional instructions. It is 0 wherever a transfer leads, and a
// constant while a block is translated.
const Mode = FirstTemp - 1

// HeaderSize is the distance from a core's State to the first byte of its RAM.
// A fixed distance lets one host register address both. Without a timing model, only
// the header's first page is ever touched.
const HeaderSize = 64 << 10

// Distances from a State. A timing model's tables lie from TablesOffset to the end of the header, and before the State.
const (
	eventsOffset     = int64(unsafe.Offsetof(State{}.Events))
	FloatFlagsOffset = int64(unsafe.Offsetof(State{}.FloatFlags))
	TablesOffset     = (WatchOffset + int64(unsafe.Sizeof(Watch{})) + 63) &^ 63
	HertzOffset      = int64(unsafe.Offsetof(State{}.Hertz))
)

// State is all that a core has besides its RAM. It lives in mapped memory, so it
// holds no Go pointer. Between runs it is exact: every instruction before PC has
// retired and is counted, and no other has had any effect on a register.
type State struct {
	// Reg holds 32-bit integers zero-extended.
	Reg [256]uint64
	PC  uint64

	Instructions uint64
	// Cycles is the core's clock. The machine adds the cycles spent waiting.
	Cycles uint64

	// Rounding and FloatFlags are softfloat's Rounding with its Modes, and sticky Flags.
	Rounding   uint8
	FloatFlags uint8

	replay replay

	// Exit says why the last run ended.
	Exit Exit
	// answers belong to replay. The first shares a cache line with Exit.
	answers [maxAccesses]uint64

	Library LibraryTally

	// Hertz is the rate of the clock.
	Hertz uint64

	// Events stay 0 without a timing model.
	Events Events

	Thread Thread
}

// At returns the State at the start of memory, which must be mapped outside the
// Go heap and hold HeaderSize bytes followed by the whole of Layout.Readable.
// Zeroed memory is a valid State.
func At(memory []byte) *State {
	return (*State)(unsafe.Pointer(&memory[:HeaderSize][0]))
}

// RAM returns the host address of the byte at offset in Layout.Readable. The
// caller has checked the offset.
func (s *State) RAM(offset uint64) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(s), HeaderSize+offset)
}

// Header returns size bytes at a distance from the State. The caller has checked both.
func (s *State) Header(offset, size uint64) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(unsafe.Pointer(s), offset)), size)
}

// Bytes returns size bytes of RAM, likewise.
func (s *State) Bytes(offset, size uint64) []byte {
	return unsafe.Slice((*byte)(s.RAM(offset)), size)
}
