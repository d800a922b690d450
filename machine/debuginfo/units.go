package debuginfo

import (
	"cmp"
	"debug/dwarf"
	"debug/elf"
	"slices"
	"strings"

	"github.com/coremesh/coremesh/machine/image"
)

// unit is a compilation unit. All but its entry is read when an address first falls into it.
type unit struct {
	entry     *dwarf.Entry
	read      bool
	lines     lineTable
	functions rangeIndex[*dwarf.Entry] // with the inlined calls
}

// debugSection returns nil for one that is missing or damaged.
func debugSection(file *elf.File, name string) []byte {
	section := cmp.Or(file.Section(".debug_"+name), file.Section(".zdebug_"+name))
	if section == nil {
		return nil
	}
	data, _ := section.Data()
	return data
}

// listUnits finds none in a file without sound debugging information. It reads only the sections that are needed.
func (info *Info) listUnits(file *elf.File) {
	entries := debugSection(file, "info")
	info.lineTables = debugSection(file, "line")
	data, err := dwarf.New(debugSection(file, "abbrev"), nil, nil, entries, info.lineTables, nil, debugSection(file, "ranges"), debugSection(file, "str"))
	if err != nil {
		return
	}
	for _, name := range []string{"addr", "line_str", "rnglists", "str_offsets"} {
		data.AddSection(".debug_"+name, debugSection(file, name)) // it only keeps them
	}
	info.dwarf = data
	for rest := (cursor{entries, data.Reader().ByteOrder()}); len(rest.bytes) > 0; {
		body, offsetSize := rest.sized()
		skipUnitHeader(&body, offsetSize)
		if entry := info.walkFrom(dwarf.Offset(len(entries) - len(rest.bytes) - len(body.bytes))).last; entry != nil && entry.Tag != 0 {
			info.units = append(info.units, &unit{entry: entry})
			info.unitsByCode.add(info.units[len(info.units)-1], info.rangesOf(entry)...)
		}
	}
	info.unitsByCode.sort()
}

// skipUnitHeader follows DWARF 5, section 7.5.1.
func skipUnitHeader(body *cursor, offsetSize uint64) {
	const typeUnit, skeleton, splitUnit, splitTypeUnit = 2, 4, 5, 6
	var kind uint64
	if version := body.fixed(2); version >= 5 {
		kind = body.fixed(1)
	}
	body.take(1 + offsetSize) // the size of an address, and where its abbreviations are
	switch kind {
	case skeleton, splitUnit:
		body.take(8)
	case typeUnit, splitTypeUnit:
		body.take(8 + offsetSize)
	}
}

// unitHolding returns the unit with the code at an address, or nil.
func (info *Info) unitHolding(address uint64) *unit {
	if units := info.unitsByCode.at(address); units != nil {
		return units[0]
	}
	return nil
}

// readUnitHolding is unitHolding with the unit's lines and functions.
func (info *Info) readUnitHolding(address uint64) *unit {
	u := info.unitHolding(address)
	if u == nil || u.read {
		return u
	}
	u.read, u.lines = true, info.readLines(u.entry)
	for entry := range info.walkFrom(u.entry.Offset).descendants {
		if entry.Tag == dwarf.TagSubprogram || entry.Tag == dwarf.TagInlinedSubroutine {
			u.functions.add(entry, info.rangesOf(entry)...)
		}
	}
	u.functions.sort()
	return u
}

func (info *Info) locateInDWARF(address uint64) (locations []Location) {
	u := info.readUnitHolding(address)
	if u == nil {
		return nil
	}
	here := u.lines.at(address)
	for _, function := range slices.Backward(u.functionsAt(address)) {
		here.Function = info.nameOf(function)
		locations = append(locations, here)
		here = u.lines.callSite(function, address)
	}
	if locations == nil {
		return []Location{here}
	}
	return locations
}

// functionsAt returns the function that holds address and those inlined there, outermost first.
func (u *unit) functionsAt(address uint64) []*dwarf.Entry {
	functions := u.functions.at(address)
	for i, function := range slices.Backward(functions) {
		if function.Tag == dwarf.TagSubprogram {
			return functions[i:]
		}
	}
	return functions
}

// nameOf prefers a mangled name, which also has the function's scopes.
func (info *Info) nameOf(function *dwarf.Entry) string {
	for range maxOrigins {
		mangled, _ := function.Val(dwarf.AttrLinkageName).(string)
		if name := image.Demangle(mangled); strings.Contains(name, "::") {
			return name
		}
		if name, ok := function.Val(dwarf.AttrName).(string); ok {
			return image.Demangle(name)
		}
		function = info.referent(function, dwarf.AttrAbstractOrigin, dwarf.AttrSpecification)
		if function == nil {
			break
		}
	}
	return ""
}
