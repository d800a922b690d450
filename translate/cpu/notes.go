package cpu

// Notes are slots that guest code writes far more often than it reads, such as what its
// condition flags follow from. They hold 32-bit integers. Native code spends no host
// register on one beyond the block that reads it.
const (
	FirstNote = CallEnd - NoteCount
	NoteCount = 8
)

// IsNote reports whether a slot is one of the notes, or Mode, which is like them.
func (r Reg) IsNote() bool { return r-FirstNote < NoteCount || r == Mode }

// IsFleeting reports whether a slot is a note or a temporary.
func (r Reg) IsFleeting() bool { return r >= FirstTemp || r.IsNote() }
