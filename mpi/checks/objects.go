package checks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/coremesh/coremesh/machine/debuginfo"
	"github.com/coremesh/coremesh/machine/image"
	"github.com/coremesh/coremesh/translate/cpu"
)

// object is a variable or a block of the heap.
type object struct {
	cpu.Range
	name  string
	block *allocation // or nil
	local bool
	// views are the variables that lie there. Optimised code and Fortran's EQUIVALENCE have several.
	views []view
	// excuse, if it has a type, has fitted the latest part of a buffer. It spares the next a search.
	excuse view
}

// view is a type that the program gives to the memory from some address on.
type view struct {
	name  string
	start uint64
	*debuginfo.Type
	// sure is false for one that can excuse a datatype, but not accuse it.
	sure bool
}

func (r *rank) nameOf(o *object) string {
	switch {
	case o.block == nil:
		return "`" + o.name + "`"
	case r.data().SiteAt(o.block.site).InLibrary:
		return "its block of the heap"
	}
	return fmt.Sprintf("the block allocated in %v", r.place(o.block.site))
}

// objectAt returns nil if it cannot tell.
func (v *visit) objectAt(address uint64) *object {
	if block := v.heap.blockAt(address); block != nil {
		return &object{Range: block.Range, block: block}
	}
	symbol, isStatic := v.data().ObjectAt(address)
	if !isStatic {
		return v.localAt(address)
	}
	o := &object{Range: cpu.Range{Start: symbol.Value, End: symbol.Value + symbol.Size}}
	for f := range v.userFrames {
		o.addViews(f, f.Locals, address)
		o.addViews(f, f.Globals, address)
	}
	o.name, _, _ = strings.Cut(image.Demangle(symbol.Name), ".") // a function's statics are numbered
	if i := slices.IndexFunc(o.views, func(w view) bool { return w.start == o.Start && w.Size == o.Size() }); i >= 0 {
		o.name = o.views[i].name
	}
	return o
}

func (v *visit) localAt(address uint64) *object {
	if address < v.state.Reg[v.arch.Stack] || v.Stack().Holds(v.state.Reg[v.arch.Stack], 1) && !v.Stack().Holds(address, 1) {
		return nil
	}
	o := &object{local: true}
	for depth := 0; v.frame(depth) != nil; depth++ {
		f := v.frame(depth)
		o.addViews(f, f.Locals, address)
		if f.Top > address {
			break
		}
	}
	i := slices.IndexFunc(o.views, func(w view) bool { return w.sure })
	if i < 0 {
		return nil
	}
	// The compiler may have merged this call with one in another block, whose variable shares the place.
	o.name, o.Range = o.views[i].name, cpu.Range{Start: address, End: address}
	for _, w := range o.views {
		o.Start, o.End = min(o.Start, w.start), max(o.End, w.start+w.Size)
	}
	return o
}

func (o *object) addViews(f *debuginfo.Frame, variables []*debuginfo.Variable, address uint64) {
	for _, variable := range variables {
		storage, start := f.Locate(variable)
		t := variable.Type
		if t.Kind == debuginfo.Array && t.Size == 0 && storage == debuginfo.Indirect && start == address && variable.InScope {
			sized := *t
			sized.Size, storage = f.SizeOf(variable), debuginfo.Direct
			t = &sized
		}
		if storage == debuginfo.Direct && !variable.Dummy && address-start < t.Size {
			o.views = append(o.views, view{variable.Name, start, t, variable.InScope})
		}
	}
}

// checkLifetimes looks for buffers and windows in frames that are gone.
func (v *visit) checkLifetimes() {
	pointer, stack := v.state.Reg[v.arch.Stack], v.Stack()
	if !stack.Holds(pointer, 1) {
		return
	}
	dead := cpu.Range{Start: stack.Start, End: pointer}
	if !v.isInUse(dead) || v.frame(maxFrames) == nil && !v.frames[len(v.frames)-1].IsMain { // else it may be a coroutine's stack
		return
	}
	how := "a local variable whose function has returned before " + v.describe(v.origin())
	for _, w := range v.windows {
		if w.Overlaps(dead) && w.lost == "" {
			v.warn(w.origin, freed, "its window is still open, but its memory was %s", how)
		}
	}
	v.giveUp(dead, how)
}
