// Package addrspace shares a core's free RAM between the program's break, which grows from
// its start, and mappings, which fill it from its end. It hands out memory that is zero,
// and gives freed pages back to the host. On request it keeps a table of each page's rights.
package addrspace

import (
	"cmp"
	"slices"
	"syscall"

	"github.com/coremesh/coremesh/internal/arena"
	"github.com/coremesh/coremesh/translate/cpu"
)

// PageSize is the guests'.
const PageSize = 4 << 10

// keptPastBreak is how much of a heap that shrinks stays with the guest. Clearing it
// for the next use is far quicker than the host's page faults.
const keptPastBreak = 16 << 20

// piece is the most that is copied between two looks at whether the run must stop.
const piece = 1 << 20

// RAM is a guest's.
type RAM interface {
	Writable(address, size uint64) ([]byte, error)
}

// Space belongs to one process. Its errors are syscall.Errno values.
type Space struct {
	ram  RAM
	free cpu.Range
	brk  uint64
	// dirtyEnd bounds the part past the break that may not be zero.
	dirtyEnd              uint64
	mappings              mappingList
	mapped, peak, refused uint64 // bytes
	stacks                stackArea
	hasShared             bool       // a file has been mapped with MAP_SHARED
	rights                *pageTable // nil until TrackRights
	stopped               func() bool
}

// New returns a space in which nothing is taken. Long copies end early once stopped says so.
func New(ram RAM, free cpu.Range, stopped func() bool) Space {
	return Space{ram: ram, free: free, brk: free.Start, dirtyEnd: free.Start, stopped: stopped}
}

// RoundUp returns the next multiple of PageSize, or 0 if there is none.
func RoundUp(n uint64) uint64 { return (n + PageSize - 1) &^ (PageSize - 1) }

func (s *Space) bytes(r cpu.Range) []byte {
	memory, _ := s.ram.Writable(r.Start, r.Size())
	return memory
}

// Heap returns the memory up to the break.
func (s *Space) Heap() cpu.Range { return cpu.Range{Start: s.free.Start, End: s.brk} }

// Mappings returns them, the highest first.
func (s *Space) Mappings() []Mapping { return s.mappings.all }

// Available returns the number of bytes that are not taken.
func (s *Space) Available() uint64 { return s.free.End - s.brk - s.mapped }

// Peak returns the most that has been taken at once.
func (s *Space) Peak() uint64 { return s.peak }

// Refused returns the size of the last request that did not fit, unless one as large has since.
func (s *Space) Refused() uint64 { return s.refused }

func (s *Space) grant(size uint64) {
	s.peak = max(s.peak, s.free.Size()-s.Available()+size)
	if size >= s.refused {
		s.refused = 0
	}
}

// SetBreak returns the new break, or the old one if it refuses.
func (s *Space) SetBreak(address uint64) uint64 {
	limit := s.free.End
	if all := s.mappings.all; len(all) > 0 {
		limit = all[len(all)-1].Start
	}
	switch kept := address + keptPastBreak; {
	case address < s.free.Start:
		return s.brk
	case address > limit:
		s.refused = address - s.brk
		return s.brk
	case address > s.brk:
		s.grant(address - s.brk)
		arena.Zero(s.bytes(cpu.Range{Start: s.brk, End: min(address, s.dirtyEnd)}))
	case kept < s.dirtyEnd:
		arena.Discard(s.bytes(cpu.Range{Start: kept, End: s.dirtyEnd}))
		s.dirtyEnd = kept
	}
	old, end := RoundUp(s.brk), RoundUp(address)
	s.rights.set(cpu.Range{Start: old, End: max(old, end)}, ReadWrite)
	s.rights.set(cpu.Range{Start: min(old, end), End: old}, 0)
	s.brk, s.dirtyEnd = address, max(address, s.dirtyEnd)
	return address
}

// mappable returns where mappings may lie.
func (s *Space) mappable() cpu.Range {
	start := RoundUp(s.brk)
	return cpu.Range{Start: start, End: max(start, s.free.End&^(PageSize-1))}
}

// Within returns the mappings that have a part in r.
func (s *Space) Within(r cpu.Range) []Mapping { return s.mappings.within(r) }

// At returns the mapping that holds an address, if any.
func (s *Space) At(address uint64) (m Mapping, found bool) {
	if within := s.Within(cpu.Range{Start: address, End: address + 1}); len(within) > 0 && within[0].Holds(address, 1) {
		return within[0], true
	}
	return m, false
}

// Vacant reports whether a mapping could go to r without replacing any.
func (s *Space) Vacant(r cpu.Range) bool {
	return s.mappable().Holds(r.Start, r.Size()) && len(s.Within(r)) == 0
}

// HasHole reports whether a part of r is free.
func (s *Space) HasHole(r cpu.Range) bool {
	r = common(r, s.mappable())
	missing := r.Size()
	for _, m := range s.Within(r) {
		missing -= common(r, m.Range).Size()
	}
	return missing > 0
}

func common(a, b cpu.Range) cpu.Range {
	start := max(a.Start, b.Start)
	return cpu.Range{Start: start, End: max(start, min(a.End, b.End))}
}

// Find returns the highest vacant range of some whole pages.
func (s *Space) Find(size uint64) (cpu.Range, error) {
	gap := s.mappings.highestGap(s.mappable(), size)
	if gap.Size() < size {
		s.refused = size
		return cpu.Range{}, syscall.ENOMEM
	}
	return cpu.Range{Start: gap.End - size, End: gap.End}, nil
}

// Map replaces whatever is mapped in m's range.
func (s *Space) Map(m Mapping) error {
	if !s.mappable().Holds(m.Start, m.Size()) || s.mappings.full() {
		return syscall.ENOMEM
	}
	err := s.Unmap(m.Range)
	if err != nil {
		return err
	}
	s.add(m)
	err = s.load(m)
	if err != nil {
		s.remove(m.Range)
	}
	return err
}

// add enters a mapping in a vacant range, which it makes zero.
func (s *Space) add(m Mapping) {
	s.grant(m.Size())
	if m.Start < s.dirtyEnd {
		arena.Discard(s.bytes(cpu.Range{Start: m.Start, End: s.dirtyEnd}))
		s.dirtyEnd = m.Start
	}
	arena.Discard(s.bytes(m.Range)) // nothing has kept the guest from writing there
	s.mapped += m.Size()
	m.View.retain(m.Size())
	s.hasShared = s.hasShared || m.View != nil && m.View.Shared
	s.rights.set(m.Range, m.Protection)
	if m.Stack != nil {
		s.addStack(m.Range)
	}
	s.mappings.insert(m)
}

// Unmap frees what is mapped in r, after writing back its changes to shared files.
func (s *Space) Unmap(r cpu.Range) error {
	if s.mappings.full() && s.mappings.splits(r.Start) && s.mappings.splits(r.End) {
		return syscall.ENOMEM
	}
	err := s.WriteBack(r)
	s.remove(r)
	return err
}

func (s *Space) remove(r cpu.Range) {
	s.mappings.remove(r, func(m Mapping) {
		arena.Discard(s.bytes(m.Range))
		s.mapped -= m.Size()
		m.View.release(m.Size())
		s.rights.set(m.Range, 0)
		if m.Stack != nil {
			s.stacks.size -= m.Size()
		}
	})
}

// Close ends the mappings of files, and writes nothing back. It leaves the memory as it is, for a report or a debugger.
func (s *Space) Close() {
	for i, m := range s.mappings.all {
		m.View.release(m.Size())
		s.mappings.all[i].View = nil
	}
}

// Reset gives the private memory in r its first content again.
func (s *Space) Reset(r cpu.Range) error {
	arena.Discard(s.bytes(common(r, s.Heap())))
	for _, m := range s.Within(r) {
		if m.View == nil || !m.View.Shared {
			arena.Discard(s.bytes(m.part(r).Range))
			if err := s.load(m.part(r)); err != nil {
				return err
			}
		}
	}
	return nil
}

// Move gives old, which lies in one mapping, the range r. That has the same start, or else does not overlap it.
func (s *Space) Move(old, r cpu.Range) error {
	if !s.mappable().Holds(r.Start, r.Size()) || s.mappings.full() {
		return syscall.ENOMEM
	}
	m, kept := s.Within(old)[0].part(old), min(old.Size(), r.Size())
	m.Range = r
	added := m.part(cpu.Range{Start: r.Start + kept, End: r.End})
	if r.Start != old.Start {
		if err := cmp.Or(s.Unmap(r), s.WriteBack(old)); err != nil {
			return err
		}
		s.add(m.part(cpu.Range{End: r.Start + kept}))
		s.transfer(s.bytes(r)[:kept], s.bytes(old)[:kept])
		s.remove(old)
	} else if kept < old.Size() {
		return s.Unmap(cpu.Range{Start: r.End, End: old.End})
	}
	if added.Size() == 0 {
		return nil
	}
	s.add(added)
	return s.load(added)
}

// transfer moves content to memory that is zero. It touches no page for zeros, and never holds much twice.
func (s *Space) transfer(target, source []byte) {
	for part := range slices.Chunk(source, piece) {
		if s.stopped() {
			return
		}
		for page := range slices.Chunk(part, PageSize) {
			if !arena.IsZero(page) {
				copy(target, page)
			}
			target = target[len(page):]
		}
		arena.Discard(part)
	}
}
