package addrspace

import (
	"slices"
	"syscall"

	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/instrument"
)

// Protection has the bits of mmap's argument.
type Protection uint8

const (
	Read Protection = 1 << iota
	Write
	Execute

	ReadWrite = Read | Write
)

// rights follows processors on which any access that is allowed allows loads.
func (p Protection) rights() byte {
	switch {
	case p&Write != 0:
		return instrument.MayLoad | instrument.MayStore
	case p != 0:
		return instrument.MayLoad
	}
	return 0
}

// pageTable is that of an instrument.Protection.
type pageTable struct {
	ram   cpu.Range
	cells []byte
}

// of returns the cells of the pages that have a part in r.
func (t *pageTable) of(r cpu.Range) []byte {
	r = common(r, t.ram)
	if r.Size() == 0 {
		return nil
	}
	return t.cells[(r.Start-t.ram.Start)/PageSize : RoundUp(r.End-t.ram.Start)/PageSize]
}

// set does nothing to a nil table.
func (t *pageTable) set(r cpu.Range, protection Protection) {
	if t == nil {
		return
	}
	cells, rights := t.of(r), protection.rights()
	for i := range cells {
		cells[i] = rights
	}
}

// TrackRights keeps the table of an instrument.Protection for all of the RAM, from now on. Its cells must be zero.
func (s *Space) TrackRights(ram cpu.Range, cells []byte) {
	s.rights = &pageTable{ram, cells}
	cells[len(cells)-1] = ReadWrite.rights()
	s.rights.set(cpu.Range{End: s.mappable().Start}, ReadWrite)
	s.rights.set(cpu.Range{Start: s.mappable().End, End: ram.End}, ReadWrite)
	for _, m := range s.mappings.all {
		s.rights.set(m.Range, m.Protection)
	}
}

// TracksRights reports whether TrackRights has been called.
func (s *Space) TracksRights() bool { return s.rights != nil }

// Allows reports whether all of the RAM in r has some rights. The space must track them.
func (s *Space) Allows(r cpu.Range, wanted Protection) bool {
	return !slices.ContainsFunc(s.rights.of(r), func(rights byte) bool { return wanted.rights()&^rights != 0 })
}

// Protect changes that of r, which has no hole. Outside the mappings, that lasts only if the space tracks rights.
func (s *Space) Protect(r cpu.Range, protection Protection) error {
	if s.mappings.full() && (s.mappings.splits(r.Start) || s.mappings.splits(r.End)) {
		return syscall.ENOMEM
	}
	s.mappings.protect(r, protection)
	s.rights.set(r, protection)
	return nil
}
