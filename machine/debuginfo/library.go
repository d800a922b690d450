package debuginfo

import (
	"cmp"
	"debug/dwarf"
	"debug/elf"
	"slices"
	"strings"

	"github.com/coremesh/coremesh/translate/cpu"
)

// Function is a function's name and the address of its first instruction.
type Function struct {
	Name  string
	Start uint64
}

// Libraries returns the code that was compiled from some folders of the guest runtime, and its
// public functions: those whose names, or with a P before them, have a folder's prefix. Both
// are in order of address, and empty without debugging information.
func (info *Info) Libraries(prefixes map[string]string) (code []cpu.Range, public []Function) {
	if info.dwarf == nil {
		return nil, nil
	}
	for units := info.dwarf.Reader(); ; units.SkipChildren() {
		unit, _ := units.Next()
		if unit == nil {
			break
		}
		name, _ := unit.Val(dwarf.AttrName).(string)
		_, path, _ := strings.Cut(name, RuntimeFolder+"/")
		if folder, _, _ := strings.Cut(path, "/"); prefixes[folder] != "" {
			code = append(code, info.linkedCode(unit)...)
		}
	}
	slices.SortFunc(code, func(a, b cpu.Range) int { return cmp.Compare(a.Start, b.Start) })
	for _, symbol := range info.functions {
		name, start := strings.TrimPrefix(symbol.Name, "P"), symbol.Value&^1
		for _, prefix := range prefixes {
			if strings.HasPrefix(name, prefix) && elf.ST_BIND(symbol.Info) != elf.STB_LOCAL && holds(code, start) {
				public = append(public, Function{name, start})
			}
		}
	}
	slices.SortStableFunc(public, func(a, b Function) int { return cmp.Compare(a.Start, b.Start) })
	return code, slices.CompactFunc(public, func(a, b Function) bool { return a.Start == b.Start })
}

// linkedCode leaves out the functions that the linker has dropped.
func (info *Info) linkedCode(entry *dwarf.Entry) (code []cpu.Range) {
	ranges, _ := info.dwarf.Ranges(entry)
	for _, r := range ranges {
		if r[0] < r[1] && holds(info.code, r[0]) {
			code = append(code, cpu.Range{Start: r[0], End: r[1]})
		}
	}
	return code
}

func holds(code []cpu.Range, address uint64) bool {
	return slices.ContainsFunc(code, func(r cpu.Range) bool { return r.Holds(address, 1) })
}

// Frames returns the place of the instruction at an address, then that of each call that
// it was inlined into.
func (info *Info) Frames(address uint64) []Location { return info.locate(address) }

// InLibrary reports whether a place is in other code than the user's own.
func (info *Info) InLibrary(l Location) bool { return info.inLibrary(l) }
