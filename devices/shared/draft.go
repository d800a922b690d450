package shared

// lineSize is the unit in which a draft grows.
const lineSize = 64

// draft keeps a core's writes to the start of a memory from all other cores, until they
// are published. So cores that run the same code at different speeds each read what the
// code would read alone. Accesses travel as they do without a draft.
type draft struct {
	size  uint64           // of the part that it covers, in whole words
	lines map[uint64]*line // by offset / lineSize
	// cleared lists what holds zeros beneath the lines, in order. No two spans touch.
	cleared   []span
	clearFrom uint32
}

// line is a core's own version of some bytes.
type line struct {
	bytes   [lineSize]byte
	written uint64 // a bit for each byte
}

// lineAt returns nil if the memory's own bytes hold for the offset.
func (d *draft) lineAt(offset uint64) *line {
	if offset >= d.size {
		return nil
	}
	return d.lines[offset/lineSize]
}

// visible returns the memory from an offset to the end of its word, as the core sees it.
func (p *port) visible(offset uint64) []byte {
	if l := p.draft.lineAt(offset); l != nil {
		return l.bytes[offset%lineSize:][:WordSize-offset%WordSize]
	}
	if p.draft.isCleared(offset) {
		return make([]byte, WordSize-offset%WordSize)
	}
	return p.memory.bytesAt(offset)
}

// store writes bytes that lie in one word.
func (p *port) store(offset uint64, data []byte) {
	if offset < p.draft.size {
		p.draftLine(offset).written |= (1<<len(data) - 1) << (offset % lineSize)
	}
	copy(p.visible(offset), data)
}

func (p *port) draftLine(offset uint64) *line {
	l := p.draft.lineAt(offset)
	if l == nil {
		l = &line{}
		for at := uint64(0); at < lineSize; at += WordSize {
			copy(l.bytes[at:], p.visible(offset&^(lineSize-1)+at))
		}
		p.draft.lines[offset/lineSize] = l
	}
	return l
}

// extendDraft makes the core's draft cover the memory's first size bytes.
func (p *port) extendDraft(size uint64) {
	if p.draft.lines == nil {
		p.draft.lines = map[uint64]*line{}
	}
	p.draft.size = max(p.draft.size, (size+WordSize-1)&^(WordSize-1))
}

// publish ends all drafts, and writes them in the order of ranks. A lost core may have
// stopped halfway and may have a write on its way, so its draft stays its own.
func (m *memory) publish() {
	m.publishZeros()
	for _, p := range m.ports {
		if p == nil || p.core.Lost() {
			continue
		}
		for index, l := range p.draft.lines {
			for at := uint64(0); at < lineSize; at += WordSize {
				l.copyWritten(m.bytesAt(index*lineSize+at), at)
			}
		}
		p.draft = draft{}
	}
}

func (l *line) copyWritten(to []byte, from uint64) {
	for i := range to {
		if at := from + uint64(i); l.written>>at&1 != 0 {
			to[i] = l.bytes[at]
		}
	}
}
