package image

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/coremesh/coremesh/sim"
)

// Room is what a core has for a program.
type Room struct {
	RAM uint64
	// Stack is the part of it for the stack; 0 leaves that to the program and to what is left.
	Stack uint64
	// SharedCode says that the code and the constants take none of it.
	SharedCode bool
}

const (
	stackSizeSymbol = "__stack_size"
	stackAlignment  = 16
)

// least returns the stack and the heap with which a program can start and print. glibc grows its heap by 128 KiB at once.
func (im *Image) least() (stack, heap uint64) {
	if im.symbol(glibcSymbol) != 0 {
		return 8 << 10, 140 << 10
	}
	return 1536, 512
}

// CodeSize returns the bytes of code and constants, which are the segments before the first writable one.
func (im *Image) CodeSize() (size uint64) {
	for _, s := range im.Segments {
		if s.Writable {
			break
		}
		size += s.Size()
	}
	return size
}

// linkedStack returns the size of the stack's own segment, if that is the first writable one, and else 0.
func (im *Image) linkedStack() uint64 {
	first := slices.IndexFunc(im.Segments, func(s Segment) bool { return s.Writable })
	if first < 0 || im.Segments[first].End != im.StackTop || len(im.Segments[first].Bytes) > 0 {
		return 0
	}
	return im.Segments[first].Size()
}

// divide returns the size of the heap, and that of the stack if it is not as linked. The image takes span bytes of addresses.
//
// Addresses are fixed when a program is linked, with no core in mind. So where the span is too much, only the
// segments' own bytes count, and the stack ends early: the addresses between belong to no RAM.
func (im *Image) divide(room Room, span uint64) (heap, stack uint64, err error) {
	var elsewhere uint64
	if room.SharedCode {
		elsewhere = im.CodeSize()
	}
	linked, asLinked := im.linkedStack(), span-elsewhere
	switch {
	case room.Stack == 0 && asLinked+guestPage <= room.RAM:
		return room.RAM - asLinked, 0, nil
	case linked == 0 && room.Stack != 0:
		return 0, 0, fmt.Errorf("%s places its own stack: leave cores.stack out, or %s", im.Name, rebuild)
	case linked == 0:
		return 0, 0, fmt.Errorf("%s does not fit in %v of RAM: raise --mem to %v or more", im.Name, sim.Size(room.RAM), roundUp(asLinked+guestPage))
	case room.Stack > linked:
		return 0, 0, fmt.Errorf("%s is linked for a stack of at most %v: lower cores.stack, or link it with -Wl,--defsym=%s=%d",
			im.Name, sim.Size(linked), stackSizeSymbol, room.Stack)
	}
	var static uint64
	for _, s := range im.Segments {
		static += s.Size()
	}
	static -= linked + elsewhere
	stack = room.Stack
	if stack == 0 {
		stack = min(im.symbol(stackSizeSymbol), linked)
	}
	leastStack, leastHeap := im.least()
	spare := cmp.Or(stack, leastStack) + leastHeap
	if static+spare > room.RAM {
		return 0, 0, fmt.Errorf("%s does not fit in %v of RAM, since it takes %d bytes, and %d more for stack and heap: raise --mem to %v or more",
			im.Name, sim.Size(room.RAM), static, spare, roundUp(static+spare))
	}
	if free := room.RAM - static; stack == 0 {
		stack = min(max(free/2, leastStack), free-leastHeap, linked)
	}
	stack = max(stack&^(stackAlignment-1), stackAlignment)
	return room.RAM - static - stack, stack, nil
}

// roundUp gives a size that is short to type.
func roundUp(bytes uint64) sim.Size {
	unit := sim.KiB
	if sim.Size(bytes) > 16*sim.MiB {
		unit = sim.MiB
	}
	return (sim.Size(bytes) + unit - 1) / unit * unit
}
