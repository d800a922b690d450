package addrspace

import (
	"cmp"
	"syscall"

	"github.com/coremesh/coremesh/internal/arena"
	"github.com/coremesh/coremesh/translate/cpu"
)

// Stack is a thread's, as it was mapped.
//
// Without an MMU, a stack takes all the RAM that it reserves. So where threads are many, one may be cut: it has
// only the top of the addresses that the program was given, and the rest may belong to other mappings.
type Stack struct {
	cpu.Range
	Cut bool
}

// stackArea holds all stacks that there have been.
type stackArea struct {
	cpu.Range
	size uint64 // of those that are mapped
}

// StackShare returns the most that a further stack should have. There is no bound until stacks fill half of the RAM.
func (s *Space) StackShare() uint64 {
	const least, shares = 128 << 10, 1024
	if room := s.free.Size(); s.stacks.size < room/2 {
		return room
	}
	return max(s.Available()/shares, least)
}

// MapStack maps the top kept bytes of a stack of some size, and returns the address of the whole.
func (s *Space) MapStack(size, kept uint64, protection Protection) (address uint64, err error) {
	r, err := s.Find(kept)
	if err != nil {
		return 0, err
	}
	if r.End <= size {
		s.refused = size
		return 0, syscall.ENOMEM
	}
	return r.End - size, s.Map(Mapping{Range: r, Protection: protection, Stack: &Stack{r, kept < size}})
}

// Meant returns the pages that a program means by r. If r ends in a cut stack, they begin there too.
func (s *Space) Meant(r cpu.Range) cpu.Range {
	if m, _ := s.At(r.End - 1); m.Stack != nil && m.Stack.Cut && m.Stack.Holds(r.End-1, 1) {
		r.Start = max(r.Start, m.Stack.Start)
	}
	return r
}

// addStack keeps the host from giving a stack a huge page for the few bytes that most threads use.
// One range for all takes the fewest of the host's mappings.
func (s *Space) addStack(r cpu.Range) {
	area := &s.stacks
	area.size += r.Size()
	if !area.Holds(r.Start, r.Size()) {
		area.Range = cpu.Range{Start: min(cmp.Or(area.Start, r.Start), r.Start), End: max(area.End, r.End)}
		arena.KeepPagesSmall(s.bytes(area.Range))
	}
}
