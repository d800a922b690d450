package debuginfo

import (
	"debug/dwarf"
	"iter"
)

// maxOrigins bounds a chain of references, which a damaged file could close to a loop.
const maxOrigins = 8

// walk reads the entries below one in a single pass, up to the first flaw. It does its own skipping,
// since that of package dwarf recurses as deep as a file nests.
type walk struct {
	reader *dwarf.Reader
	last   *dwarf.Entry
}

// walkFrom starts with the entry at an offset as the last, which is nil if there is none.
func (info *Info) walkFrom(offset dwarf.Offset) *walk {
	w := &walk{reader: info.dwarf.Reader()}
	w.reader.Seek(offset)
	w.last, _ = w.reader.Next()
	return w
}

// next returns nil at the end of the unit.
func (w *walk) next() *dwarf.Entry {
	if w.last != nil {
		w.last, _ = w.reader.Next()
	}
	if w.last != nil && w.last.Tag == dwarf.TagCompileUnit {
		w.last = nil
	}
	return w.last
}

// descendants gives all that lie below the last entry.
func (w *walk) descendants(yield func(*dwarf.Entry) bool) {
	if w.last == nil || !w.last.Children {
		return
	}
	for depth := 1; depth > 0; {
		switch entry := w.next(); {
		case entry == nil:
			return
		case entry.Tag == 0:
			depth--
		case !yield(entry):
			return
		case entry.Children:
			depth++
		}
	}
}

// children gives the last entry's own. A loop over them may go on into all the children of any one.
func (w *walk) children(yield func(*dwarf.Entry) bool) {
	if w.last == nil || !w.last.Children {
		return
	}
	for child := w.next(); child != nil && child.Tag != 0 && yield(child); child = w.next() {
		if w.last != child || !child.Children {
			continue
		}
		if sibling, _ := child.Val(dwarf.AttrSibling).(dwarf.Offset); sibling > child.Offset {
			w.reader.Seek(sibling)
			continue
		}
		for range w.descendants {
		}
	}
}

func (info *Info) children(parent *dwarf.Entry) iter.Seq[*dwarf.Entry] {
	return info.walkFrom(parent.Offset).children
}

// allEntries gives those within all units.
func (info *Info) allEntries(yield func(*dwarf.Entry) bool) {
	for _, u := range info.units {
		for entry := range info.walkFrom(u.entry.Offset).descendants {
			if !yield(entry) {
				return
			}
		}
	}
}

// referent returns the entry that the first of some attributes refers to, or nil.
func (info *Info) referent(entry *dwarf.Entry, attributes ...dwarf.Attr) *dwarf.Entry {
	for _, attribute := range attributes {
		if offset, refers := entry.Val(attribute).(dwarf.Offset); refers {
			return info.walkFrom(offset).last
		}
	}
	return nil
}

// rangesOf returns the addresses of the code of a unit, a function or a block.
func (info *Info) rangesOf(entry *dwarf.Entry) [][2]uint64 {
	ranges, _ := info.dwarf.Ranges(entry)
	return ranges
}

func number(entry *dwarf.Entry, attribute dwarf.Attr) (uint64, bool) {
	value, ok := entry.Val(attribute).(int64)
	return uint64(value), ok
}

func plainName(entry *dwarf.Entry) string {
	name, _ := entry.Val(dwarf.AttrName).(string)
	return name
}
