package addrspace

import (
	"slices"
	"sort"

	"github.com/coremesh/coremesh/translate/cpu"
)

// maxMappings is Linux's vm.max_map_count.
const maxMappings = 65530

// Mapping is a run of pages that are alike.
type Mapping struct {
	cpu.Range
	Protection Protection
	// View is nil for anonymous memory.
	View *View
	// Offset is the position of the first byte in the file.
	Offset int64
	// Stack is nil unless the pages were mapped as one.
	Stack *Stack
}

// part returns what lies in r of a mapping.
func (m Mapping) part(r cpu.Range) Mapping {
	r = common(r, m.Range)
	m.Offset, m.Range = m.Offset+int64(r.Start-m.Start), r
	return m
}

// continuesIn reports whether high lies just above m, and is alike.
func (m Mapping) continuesIn(high Mapping) bool {
	return m.End == high.Start && m.Protection == high.Protection && m.Stack == high.Stack &&
		m.View == high.View && (m.View == nil || m.Offset+int64(m.Size()) == high.Offset)
}

// mappingList holds mappings that do not overlap, of which no two could be one.
type mappingList struct {
	// all has the highest first, since most new ones are the lowest.
	all []Mapping
	// No gap of searchedSize lies above searchedTo, unless that is 0.
	searchedSize, searchedTo uint64
}

func (l *mappingList) full() bool { return len(l.all) >= maxMappings }

// overlapping returns the indexes of the mappings that have a part in r.
func (l *mappingList) overlapping(r cpu.Range) (first, end int) {
	first = sort.Search(len(l.all), func(i int) bool { return l.all[i].Start < r.End })
	end = sort.Search(len(l.all), func(i int) bool { return l.all[i].End <= r.Start })
	return first, max(first, end)
}

func (l *mappingList) within(r cpu.Range) []Mapping {
	first, end := l.overlapping(r)
	return l.all[first:end]
}

// splits reports whether an address lies inside a mapping, past its start.
func (l *mappingList) splits(address uint64) bool {
	return len(l.within(cpu.Range{Start: address, End: address})) > 0
}

// highestGap returns the highest vacant part of bounds that has size bytes, or else the lowest.
func (l *mappingList) highestGap(bounds cpu.Range, size uint64) cpu.Range {
	gap := bounds
	if l.searchedTo != 0 && size >= l.searchedSize {
		gap.End = max(l.searchedTo, gap.Start)
	}
	for _, m := range l.within(gap) {
		if m.End <= gap.End && gap.End-m.End >= size {
			gap.Start = m.End
			break
		}
		gap.End = m.Start
	}
	l.searchedSize, l.searchedTo = size, gap.End
	return gap
}

// insert enters a mapping in a vacant range.
func (l *mappingList) insert(m Mapping) {
	at, _ := l.overlapping(m.Range)
	l.all = slices.Insert(l.all, at, m)
	l.join(at, at+1)
}

// remove takes out what lies in r, and shows it to removed.
func (l *mappingList) remove(r cpu.Range, removed func(Mapping)) {
	first, end := l.isolate(r)
	for _, m := range l.all[first:end] {
		removed(m)
		if m.End > l.searchedTo {
			l.searchedTo = 0
		}
	}
	l.all = slices.Delete(l.all, first, end)
}

func (l *mappingList) protect(r cpu.Range, protection Protection) {
	first, end := l.isolate(r)
	for i := first; i < end; i++ {
		l.all[i].Protection = protection
	}
	l.join(first, end)
}

// isolate cuts the mappings at both ends of r, and returns the indexes of those inside.
func (l *mappingList) isolate(r cpu.Range) (first, end int) {
	for _, cut := range [...]uint64{r.Start, r.End} {
		if i, next := l.overlapping(cpu.Range{Start: cut, End: cut}); i < next {
			m := l.all[i]
			l.all = slices.Replace(l.all, i, next, m.part(cpu.Range{Start: cut, End: m.End}), m.part(cpu.Range{End: cut}))
		}
	}
	return l.overlapping(r)
}

// join makes one of each two alike neighbours, among the mappings from first up to end and those next to them.
func (l *mappingList) join(first, end int) {
	kept, end := max(first-1, 0), min(end+1, len(l.all))
	if kept >= end {
		return
	}
	for _, m := range l.all[kept+1 : end] {
		if high := l.all[kept]; m.continuesIn(high) {
			m.End = high.End
		} else {
			kept++
		}
		l.all[kept] = m
	}
	l.all = slices.Delete(l.all, kept+1, end)
}
