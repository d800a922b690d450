package debuginfo

import (
	"debug/dwarf"
	"slices"
	"strings"
)

// IsInlined reports whether the debugging information shows a copy of a function within another.
func (info *Info) IsInlined(function string) bool {
	named := map[dwarf.Offset]bool{}
	// A copy's origin is the function that it is of, and its host the one that it lies in.
	type inlinedCopy struct{ origin, host dwarf.Offset }
	var copies []inlinedCopy
	var host dwarf.Offset
	for entry := range info.allEntries {
		origin, _ := entry.Val(dwarf.AttrAbstractOrigin).(dwarf.Offset)
		switch entry.Tag {
		case dwarf.TagSubprogram:
			host = origin
			if name := info.nameOf(entry); origin == 0 && strings.HasSuffix("::"+name, "::"+function) {
				named[entry.Offset] = true
			}
		case dwarf.TagInlinedSubroutine:
			copies = append(copies, inlinedCopy{origin, host})
		}
	}
	return slices.ContainsFunc(copies, func(c inlinedCopy) bool { return named[c.origin] && !named[c.host] })
}
