package debuginfo

import (
	"debug/dwarf"
	"slices"
)

// maxOrigins bounds a chain of references, which a damaged file could close to a loop.
const maxOrigins = 8

func (info *Info) locateInDWARF(address uint64) []Location {
	if info.dwarf == nil {
		return nil
	}
	entries := info.dwarf.Reader()
	unit, err := entries.SeekPC(address)
	if err != nil {
		return nil
	}
	lines, err := info.dwarf.LineReader(unit)
	if err != nil || lines == nil {
		return nil
	}
	here := lineAt(lines, address)
	var locations []Location
	for _, function := range slices.Backward(info.functionsAt(entries, address)) {
		here.Function = info.nameOf(function)
		locations = append(locations, here)
		here = callSite(function, lines.Files(), address)
	}
	if locations == nil {
		return []Location{here}
	}
	return locations
}

// lineAt reads the whole table, because a unit's sequences may come in any order.
func lineAt(lines *dwarf.LineReader, address uint64) Location {
	found := Location{Address: address}
	var row dwarf.LineEntry
	for last := (dwarf.LineEntry{EndSequence: true}); lines.Next(&row) == nil; last = row {
		if !last.EndSequence && last.File != nil && last.Address <= address && address < row.Address {
			found.File, found.Line = last.File.Name, last.Line
		}
	}
	return found
}

// functionsAt returns the function that holds address and those inlined there,
// outermost first, from the rest of the current unit.
func (info *Info) functionsAt(entries *dwarf.Reader, address uint64) []*dwarf.Entry {
	var functions []*dwarf.Entry
	for {
		entry, err := entries.Next()
		if err != nil || entry == nil || entry.Tag == dwarf.TagCompileUnit {
			return functions
		}
		if entry.Tag != dwarf.TagSubprogram && entry.Tag != dwarf.TagInlinedSubroutine {
			continue
		}
		ranges, _ := info.dwarf.Ranges(entry)
		if slices.ContainsFunc(ranges, func(r [2]uint64) bool { return r[0] <= address && address < r[1] }) {
			if entry.Tag == dwarf.TagSubprogram {
				functions = nil
			}
			functions = append(functions, entry)
		}
	}
}

func (info *Info) nameOf(function *dwarf.Entry) string {
	for range maxOrigins {
		if name, ok := function.Val(dwarf.AttrName).(string); ok {
			return name
		}
		origin, ok := function.Val(dwarf.AttrAbstractOrigin).(dwarf.Offset)
		if !ok {
			break
		}
		entries := info.dwarf.Reader()
		entries.Seek(origin)
		if function, _ = entries.Next(); function == nil {
			break
		}
	}
	return ""
}

func callSite(inlined *dwarf.Entry, files []*dwarf.LineFile, address uint64) Location {
	site := Location{Address: address}
	file, _ := inlined.Val(dwarf.AttrCallFile).(int64)
	line, _ := inlined.Val(dwarf.AttrCallLine).(int64)
	if uint64(file) < uint64(len(files)) && files[file] != nil {
		site.File, site.Line = files[file].Name, int(line)
	}
	return site
}
