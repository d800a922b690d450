package image

import (
	"debug/elf"
	"strings"

	"github.com/coremesh/coremesh/translate/cpu"
)

// Functions returns the code of each function or label with a name. If there is none, it
// returns the copies that the compiler has specialised, such as name.constprop.0.
func (im *Image) Functions(name string) []cpu.Range {
	var exact, copies []cpu.Range
	symbols, _ := im.File.Symbols() // a stripped file has none
	for _, s := range symbols {
		if int(s.Section) >= len(im.File.Sections) || im.File.Sections[s.Section].Flags&elf.SHF_EXECINSTR == 0 {
			continue
		}
		start := s.Value &^ 1 // bit 0 tells an instruction set, and is no part of an address
		code := cpu.Range{Start: start, End: start + s.Size}
		if s.Name == name {
			exact = append(exact, code)
		} else if strings.HasPrefix(s.Name, name+".") && !strings.Contains(s.Name, ".cold") {
			copies = append(copies, code)
		}
	}
	if exact == nil {
		return copies
	}
	return exact
}
