package shared

import (
	"cmp"
	"slices"

	"github.com/coremesh/coremesh/internal/arena"
)

// span is some whole words of a memory, by their offsets.
type span struct{ begin, end uint64 }

// firstReaching returns the index of the first cleared span that ends at an offset or later.
func (d *draft) firstReaching(offset uint64) int {
	index, _ := slices.BinarySearchFunc(d.cleared, offset, func(s span, offset uint64) int { return cmp.Compare(s.end, offset) })
	return index
}

func (d *draft) isCleared(offset uint64) bool {
	if len(d.cleared) == 0 {
		return false
	}
	i := d.firstReaching(offset + 1)
	return i < len(d.cleared) && d.cleared[i].begin <= offset
}

// clear drafts zeros, at a cost to the host that does not grow with their number.
func (p *port) clear(size uint32) {
	d := &p.draft
	end := min(uint64(d.clearFrom)+uint64(size), p.memory.size)
	s := span{uint64(d.clearFrom) &^ (WordSize - 1), (end + WordSize - 1) &^ (WordSize - 1)}
	if s.begin >= s.end {
		return
	}
	p.extendDraft(s.end)
	d.clearLines(s)
	first := d.firstReaching(s.begin)
	after := first
	for ; after < len(d.cleared) && d.cleared[after].begin <= s.end; after++ {
		s = span{min(s.begin, d.cleared[after].begin), max(s.end, d.cleared[after].end)}
	}
	d.cleared = slices.Replace(d.cleared, first, after, s)
}

// clearLines goes through the span or through the draft, whichever is shorter.
func (d *draft) clearLines(s span) {
	if (s.end-s.begin)/lineSize >= uint64(len(d.lines)) {
		for index, l := range d.lines {
			l.clear(index*lineSize, s)
		}
		return
	}
	for start := s.begin &^ (lineSize - 1); start < s.end; start += lineSize {
		if l := d.lines[start/lineSize]; l != nil {
			l.clear(start, s)
		}
	}
}

// clear forgets what a line that starts at an offset has of a span.
func (l *line) clear(start uint64, s span) {
	for at := max(start, s.begin); at < min(start+lineSize, s.end); at++ {
		l.bytes[at-start] = 0
		l.written &^= 1 << (at - start)
	}
}

// publishZeros clears once what any survivor has cleared, and gives whole pages back to the host.
func (m *memory) publishZeros() {
	spans := map[span]bool{}
	for _, p := range m.ports {
		if p != nil && !p.core.Lost() {
			for _, s := range p.draft.cleared {
				spans[s] = true
			}
		}
	}
	for s := range spans {
		arena.Clear(m.bytes[s.begin:s.end])
	}
}
