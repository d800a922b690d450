package image

import (
	"cmp"
	"debug/elf"
	"math"
	"slices"
	"strings"

	"github.com/coremesh/coremesh/translate/cpu"
)

// Function is a function's name and the address of its first instruction.
type Function struct {
	Name  string
	Start uint64
}

// Library finds libraries by the prefixes of their global functions, which is far quicker than
// by their debugging information. It returns the public functions, whose names may have a P
// before the prefix, and code that holds all of the libraries, if also some static functions of
// their neighbours. Both are in order of address. Symbols count by the names that rename gives them.
func (im *Image) Library(public, internal []string, rename func(symbol string) string) (entries []Function, code []cpu.Range) {
	symbols := slices.DeleteFunc(slices.Clone(im.Symbols()), func(s elf.Symbol) bool {
		return elf.ST_TYPE(s.Info) != elf.STT_FUNC || elf.ST_BIND(s.Info) == elf.STB_LOCAL || s.Section == elf.SHN_UNDEF
	})
	slices.SortFunc(symbols, func(a, b elf.Symbol) int { return cmp.Or(cmp.Compare(a.Value, b.Value), cmp.Compare(a.Name, b.Name)) })
	var foreignEnd uint64
	inside := false
	for _, symbol := range symbols {
		name, start := strings.TrimPrefix(rename(symbol.Name), "P"), im.Arch.CodeAddress(symbol.Value)
		begins := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
		isPublic := slices.ContainsFunc(public, begins)
		if isPublic && (entries == nil || entries[len(entries)-1].Start != start) {
			entries = append(entries, Function{name, start})
		}
		wasInside := inside
		inside = isPublic || slices.ContainsFunc(internal, begins)
		if inside && !wasInside {
			code = append(code, cpu.Range{Start: min(foreignEnd, start), End: math.MaxUint64})
		} else if !inside {
			foreignEnd = start + symbol.Size
			if wasInside {
				code[len(code)-1].End = start
			}
		}
	}
	return entries, code
}
