package shared

// Peek implements machine.Inspectable.
func (r *Region) Peek(offset uint64) byte {
	if page := r.pages[offset/pageSize]; page != nil {
		return page[offset%pageSize]
	}
	return 0
}

// Poke implements machine.Inspectable. Copies hold no data, so they stay valid.
func (r *Region) Poke(offset uint64, value byte) {
	r.bytesAt(offset)[0] = value
	if w := r.words[offset&^(WordSize-1)]; w != nil {
		for _, kept := range w.copies {
			kept.port.core.Nudge()
		}
	}
}
