package debuginfo

import (
	"slices"

	"github.com/coremesh/coremesh/translate/cpu"
)

const (
	maxFrames = 64
	// maxScannedWords bounds the search of a stack that cannot be unwound.
	maxScannedWords = 1024
)

// Thread is a stopped core, as far as unwinding needs it.
type Thread struct {
	// PC is any address inside the current instruction.
	PC        uint64
	Registers []uint64
	// RAM holds the addresses in Span.
	RAM  []byte
	Span cpu.Range
}

// UserFrame returns the innermost place on the thread's stack that is in the
// user's own code.
func (info *Info) UserFrame(thread Thread) (Location, bool) {
	thread.Registers = slices.Clone(thread.Registers[:columns])
	for depth := range maxFrames {
		if location, ok := info.UserLocation(thread.PC); ok {
			return location, true
		}
		if !info.leaveFrame(&thread, depth == 0) {
			break
		}
	}
	return Location{}, false
}

// UserLocation returns the innermost of Locate's places that is in the user's own code.
func (info *Info) UserLocation(address uint64) (Location, bool) {
	for _, location := range info.Locate(address) {
		if !location.InLibrary() && (location.Function != "" || location.File != "") {
			return location, true
		}
	}
	return Location{}, false
}

// leaveFrame turns thread into its caller, stopped in the call.
func (info *Info) leaveFrame(thread *Thread, innermost bool) bool {
	found := slices.IndexFunc(info.rules, func(e frameEntry) bool { return e.code.Holds(thread.PC, 1) })
	if found < 0 {
		// Assembly routines such as memcpy have no rules, and no frame either.
		thread.PC = thread.Registers[info.arch.ReturnAddress] - 1
		return innermost
	}
	entry := &info.rules[found]
	rules, ok := entry.rulesAt(thread.PC, info.arch.ByteOrder())
	if !ok {
		return false
	}
	frame := info.wrap(thread.Registers[rules.base] + uint64(rules.offset))
	for column, distance := range rules.savedAt {
		// A slot outside RAM is one that an overflow kept from being written.
		if word, ok := info.word(thread, frame+uint64(distance)); ok && distance != 0 {
			thread.Registers[column] = word
		}
	}
	thread.Registers[info.arch.Stack] = frame
	thread.PC = thread.Registers[entry.returnColumn] - 1
	return true
}

// ScanStack is for a thread whose return address is lost. It returns the nearest
// call in the user's code that a word on the stack would return to.
func (info *Info) ScanStack(thread Thread) (Location, bool) {
	for i := range maxScannedWords {
		word, ok := info.word(&thread, thread.Registers[info.arch.Stack]+uint64(i*info.arch.WordSize()))
		if !ok {
			break
		}
		if function := info.symbolAt(word); function.Size != 0 && function.Value != word {
			if location, ok := info.UserLocation(word - 1); ok {
				return location, true
			}
		}
	}
	return Location{}, false
}

func (info *Info) word(thread *Thread, address uint64) (uint64, bool) {
	size := info.arch.WordSize()
	if !thread.Span.Holds(address, uint64(size)) {
		return 0, false
	}
	memory := cursor{thread.RAM[address-thread.Span.Start:], info.arch.ByteOrder()}
	return memory.fixed(size), true
}

// wrap cuts an address to the guest's word.
func (info *Info) wrap(address uint64) uint64 {
	unused := 64 - 8*info.arch.WordSize()
	return address << unused >> unused
}
