package checks

import (
	"fmt"
	"slices"

	"github.com/coremesh/coremesh/machine/debuginfo"
)

// maxComparisons bounds the numbers that are compared with one view. A layout repeats, so a mistake shows early.
const maxComparisons = 128

// mismatch is a number of a datatype that lies where a view has something else.
type mismatch struct {
	basic   *datatype
	address uint64
}

// checkTypes reports whether the data may be right for its object. Any type that the program gives to that memory excuses it.
func (v *visit) checkTypes(at origin, d data, home *object) bool {
	if d.dense() && d.basic().raw {
		return v.checkCharacters(at, d, home)
	}
	if home.block != nil && (v.budget.paused || !home.block.fresh) || home.block == nil && !accuses(home.views, d, home) {
		return true
	}
	start, _ := d.span()
	if w := home.excuse; w.Type != nil && start-w.start < w.Size && compare(w, d, home) == nil {
		return true
	}
	search := pointerSearch{visit: v, data: d, home: home, start: start}
	search.run()
	views := slices.Concat(home.views, search.views)
	if search.excused || search.doubtful || !accuses(views, d, home) {
		return true
	}
	w := views[slices.IndexFunc(views, func(w view) bool { return w.sure })]
	found := compare(w, d, home)
	if d.width != 0 && elementOf(w.Type).Kind != debuginfo.Struct {
		v.warn(at, wrongType, "its datatype is %s, but `%s` holds %s", d.name, w.name, elementOf(w.Type).Name)
		return false
	}
	offset := found.address - w.start
	v.warn(at, wrongType, "its datatype has %s at byte %d of `%s`, where %s", found.basic.name, offset, w.name, describeByte(w.Type, offset))
	return false
}

// checkCharacters lets characters stand for the bytes of anything, unless there is just one for each element of an array.
func (v *visit) checkCharacters(at origin, d data, home *object) bool {
	if d.width == 0 || d.name == "MPI_BYTE" || d.name == "MPI_PACKED" || len(home.views) != 1 {
		return true
	}
	w := home.views[0]
	element := elementOf(w.Type)
	if !w.sure || w.start != d.address || !isNumber(element) || element.Size == 1 || uint64(d.count)*element.Size != w.Size {
		return true
	}
	v.warn(at, wrongType, "its datatype is %s, but `%s` holds %s", d.name, w.name, element.Name)
	return false
}

func accuses(views []view, d data, home *object) bool {
	return slices.ContainsFunc(views, func(w view) bool { return w.sure }) &&
		!slices.ContainsFunc(views, func(w view) bool { return compare(w, d, home) == nil })
}

// compare returns the first mismatch within the view, or nil.
func compare(w view, d data, home *object) *mismatch {
	end, left := min(w.start+w.Size, home.End), maxComparisons
	for r := range d.runs() {
		for address := r.address; !r.basic.raw && address < r.address+r.size && address >= w.start && address < end && left > 0; left-- {
			leaf, into, alike := leafAt(w.Type, address-w.start)
			if leaf == nil && d.mixed || leaf != nil && !agrees(leaf, into, r.basic) {
				return &mismatch{r.basic, address}
			}
			address += (max(alike, 1) + uint64(r.basic.width) - 1) / uint64(r.basic.width) * uint64(r.basic.width)
		}
		left--
		if left <= 0 {
			break
		}
	}
	return nil
}

// agrees leaves signs aside, and takes a pointer for an integer.
func agrees(leaf *debuginfo.Type, into uint64, basic *datatype) bool {
	return !isNumber(leaf) || into == 0 && leaf.Size == uint64(basic.width) && (leaf.Kind == debuginfo.Float) == basic.float
}

func isNumber(t *debuginfo.Type) bool {
	return t.Kind == debuginfo.Integer || t.Kind == debuginfo.Float || t.Kind == debuginfo.Pointer
}

func elementOf(t *debuginfo.Type) *debuginfo.Type {
	for t.Kind == debuginfo.Array {
		t = t.Element
	}
	return t
}

// leafAt returns what has no parts at an offset, or nil in padding; how far into it the offset is; and how many bytes
// of the same follow. An array of bytes is a leaf, since it may store anything.
func leafAt(t *debuginfo.Type, offset uint64) (leaf *debuginfo.Type, into, alike uint64) {
	switch t.Kind {
	case debuginfo.Array:
		element := elementOf(t)
		if element.Size <= 1 || t.Size == 0 {
			return t, 0, t.Size - offset
		}
		leaf, into, alike = leafAt(element, offset%element.Size)
		if leaf == element {
			alike = t.Size - offset
		}
		return leaf, into, alike
	case debuginfo.Struct:
		if member := memberAt(t, offset); member != nil {
			return leafAt(member.Type, offset-member.Offset)
		}
		return nil, 0, 0
	}
	return t, offset, t.Size - offset
}

// memberAt lets one of unknown size last to the end.
func memberAt(t *debuginfo.Type, offset uint64) *debuginfo.Member {
	for i, m := range slices.Backward(t.Members) {
		if offset >= m.Offset && (offset-m.Offset < m.Size || m.Size == 0 && i == len(t.Members)-1) {
			return &t.Members[i]
		}
	}
	return nil
}

// describeByte gives "struct particle has its member `mass`, of type double".
func describeByte(t *debuginfo.Type, offset uint64) string {
	leaf, into, _ := leafAt(t, offset)
	outer, path := elementOf(t), ""
	for t = outer; t.Kind == debuginfo.Struct && leaf != nil; {
		member := memberAt(t, offset%t.Size)
		if member.Name != "" {
			path += "." + member.Name
		}
		t, offset = elementOf(member.Type), offset%t.Size-member.Offset
	}
	middle := ""
	if into != 0 {
		middle = "the middle of "
	}
	switch {
	case leaf == nil:
		return outer.Name + " has padding"
	case path == "":
		return fmt.Sprintf("it has %sone %s", middle, leaf.Name)
	}
	return fmt.Sprintf("%s has %sits member `%s`, of type %s", outer.Name, middle, path[1:], leaf.Name)
}
