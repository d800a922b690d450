package checks

import "github.com/coremesh/coremesh/machine/debuginfo"

// A search follows so many pointers in a row, and reads so many in all.
const maxIndirections, maxPointers = 2, 1024

// pointerSearch finds the pointers into an object that the nearest frames have. A block of the heap has no
// other type, and a variable may be a pool that holds what they say.
type pointerSearch struct {
	*visit
	data  data
	home  *object
	start uint64 // of the data

	// views are those that the data does not fit. The first that it does ends the search.
	views   []view
	excused bool
	// doubtful says that a pointer of the right type could not be read. C has few pools on the stack.
	doubtful bool
	read     int
}

func (s *pointerSearch) run() {
	var searched []*debuginfo.Variable
	for f := range s.userFrames {
		s.searchAll(f, f.Locals)
		if len(f.Globals) > 0 && (len(searched) == 0 || searched[0] != f.Globals[0]) {
			s.searchAll(f, f.Globals)
			searched = f.Globals
		}
		if s.excused {
			break
		}
	}
	s.budget.spendSteps(s.read / 4)
	s.doubtful = s.doubtful || !s.home.local && s.read >= maxPointers
}

func (s *pointerSearch) searchAll(f *debuginfo.Frame, variables []*debuginfo.Variable) {
	for _, v := range variables {
		if s.excused {
			return
		}
		if !v.Dummy && isPlainNumber(elementOf(v.Type)) {
			continue
		}
		storage, number := f.Locate(v)
		switch name := (path{name: v.Name, sure: v.InScope}); {
		case v.Dummy && v.Type.Kind != debuginfo.Pointer && v.Type.Kind != debuginfo.Struct:
			if storage == debuginfo.Direct || storage == debuginfo.Indirect {
				s.follow(&name, v.Type, number, maxIndirections)
			} else if storage == debuginfo.Lost && v.InScope && s.mayBe(v.Type) {
				s.doubtful = s.doubtful || v.Type.Kind == debuginfo.Array || !s.home.local
			}
		case storage == debuginfo.Direct || storage == debuginfo.Indirect:
			s.searchMemory(&name, v.Type, number, 0)
		case v.Type.Kind != debuginfo.Pointer:
		case storage == debuginfo.Value:
			s.follow(&name, v.Type.Target(), number, 0)
		case v.InScope:
			s.doubtful = s.doubtful || !s.home.local && s.mayBe(v.Type.Target())
		}
	}
}

// path is the way to a pointer.
type path struct {
	outer *path
	name  string
	sure  bool
}

// String leaves out the inside of C++'s containers.
func (p *path) String() string {
	switch {
	case p.outer == nil:
		return p.name
	case p.name == "" || p.name[0] == '_':
		return p.outer.String()
	}
	return p.outer.String() + "." + p.name
}

func (s *pointerSearch) searchMemory(at *path, t *debuginfo.Type, address uint64, indirections int) {
	switch {
	case s.excused || s.read >= maxPointers:
	case t.Kind == debuginfo.Pointer:
		s.read++
		s.follow(at, t.Target(), s.number(address, t.Size), indirections)
	case t.Kind == debuginfo.Array && t.Size > 0 && !isPlainNumber(elementOf(t)):
		const mostElements = 8
		element := elementOf(t)
		for i := uint64(0); i < mostElements && (i+1)*element.Size <= t.Size; i++ {
			s.searchMemory(at, element, address+i*element.Size, indirections)
		}
	case t.Kind == debuginfo.Struct:
		for _, m := range t.Members {
			if !isPlainNumber(m.Type) {
				s.searchMemory(&path{at, m.Name, at.sure}, m.Type, address+m.Offset, indirections)
			}
		}
	}
}

func isPlainNumber(t *debuginfo.Type) bool {
	return t.Kind == debuginfo.Integer || t.Kind == debuginfo.Float
}

func (s *pointerSearch) follow(at *path, target *debuginfo.Type, pointer uint64, indirections int) {
	if pointer >= s.home.Start && pointer <= s.start && target.Kind != debuginfo.Void {
		s.addView(at, target, pointer)
	}
	if indirections < maxIndirections && s.Memory(pointer) != nil {
		s.searchMemory(at, target, pointer, indirections+1)
	}
}

// addView takes the pointer for that of an array. But a struct may be a header, with other data after it.
func (s *pointerSearch) addView(at *path, target *debuginfo.Type, pointer uint64) {
	element, size := elementOf(target), s.home.End-pointer
	exact := pointer == s.data.address
	if s.home.block == nil && !exact && element.Size <= 1 {
		return // a stray pointer to bytes excuses no variable
	}
	if element.Kind == debuginfo.Struct && (!exact || element.Size == 0 || size%element.Size != 0 || endsInArray(element)) {
		size = min(size, element.Size)
	}
	if s.start >= pointer+size {
		return
	}
	sure := at.sure && s.home.block != nil && (exact || pointer == s.home.Start)
	w := view{start: pointer, Type: &debuginfo.Type{Kind: debuginfo.Array, Element: element, Size: size}, sure: sure}
	if compare(w, s.data, s.home) == nil {
		s.home.excuse, s.excused = w, true
		return
	}
	w.name = at.String()
	s.views = append(s.views, w)
}

func endsInArray(t *debuginfo.Type) bool {
	return len(t.Members) > 0 && t.Members[len(t.Members)-1].Kind == debuginfo.Array
}

// mayBe reports whether the data fits an array of some type.
func (s *pointerSearch) mayBe(target *debuginfo.Type) bool {
	element := elementOf(target)
	whole := view{start: s.start, Type: &debuginfo.Type{Kind: debuginfo.Array, Element: element, Size: s.home.End - s.start}}
	return element.Size > 1 && (isPlainNumber(element) || element.Kind == debuginfo.Struct) && compare(whole, s.data, s.home) == nil
}
