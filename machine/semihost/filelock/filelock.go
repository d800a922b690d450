// Package filelock keeps the advisory locks on ranges of one file. It knows no process, and never waits.
package filelock

import (
	"slices"

	"github.com/coremesh/coremesh/translate/cpu"
)

// MaxRanges bounds those that one owner has in a Table.
const MaxRanges = 1024

// Lock is a range of bytes that only other shared locks may overlap, or none if it is Exclusive.
type Lock[Owner comparable] struct {
	cpu.Range
	Owner     Owner
	Exclusive bool
}

// Table holds locks of one kind. The zero Table has none.
type Table[Owner comparable] struct{ held []Lock[Owner] }

// Conflict returns another owner's lock that is in the way of l, if there is one.
func (t *Table[Owner]) Conflict(l Lock[Owner]) (other Lock[Owner], found bool) {
	for _, held := range t.held {
		if held.Owner != l.Owner && held.Overlaps(l.Range) && (held.Exclusive || l.Exclusive) {
			return held, true
		}
	}
	return other, false
}

// Acquire enters a lock that has no Conflict, in place of its owner's in that range. It joins those that
// it touches, if they are alike. It returns false, and changes nothing, if the owner would have too many.
func (t *Table[Owner]) Acquire(l Lock[Owner]) (granted bool) {
	apart := 0
	for _, held := range t.held {
		switch {
		case held.Owner != l.Owner:
		case held.Exclusive == l.Exclusive && held.Start <= l.End && l.Start <= held.End:
			l.Start, l.End = min(l.Start, held.Start), max(l.End, held.End)
		case !l.Holds(held.Start, held.Size()):
			apart++
		}
	}
	if apart >= MaxRanges {
		return false
	}
	t.Release(l.Owner, l.Range)
	t.held = append(t.held, l)
	return true
}

// Release frees a range of an owner's locks, and reports whether the owner has had any in the file.
func (t *Table[Owner]) Release(owner Owner, r cpu.Range) (owned bool) {
	for i, held := range t.held {
		if held.Owner != owner {
			continue
		}
		owned = true
		if held.Overlaps(r) {
			t.held[i].End = r.Start
			if held.End > r.End {
				held.Start = r.End
				t.held = append(t.held, held)
			}
		}
	}
	t.held = slices.DeleteFunc(t.held, func(held Lock[Owner]) bool { return held.Start >= held.End })
	return owned
}
