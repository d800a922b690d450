package image

import (
	"debug/elf"
	"fmt"
	"strings"

	"github.com/coremesh/coremesh/translate/cpu"
)

// Functions returns the code of each function or label with a name, and of the copies that the
// compiler has specialised, such as name.constprop.0. A part that it has split off, name.part.0,
// counts only if there is nothing else, since the function calls it.
func (im *Image) Functions(name string) []cpu.Range {
	var whole, parts []cpu.Range
	for _, s := range im.Symbols() {
		if int(s.Section) >= len(im.File.Sections) || im.File.Sections[s.Section].Flags&elf.SHF_EXECINSTR == 0 {
			continue
		}
		start := s.Value &^ 1 // bit 0 tells an instruction set, and is no part of an address
		code := cpu.Range{Start: start, End: start + s.Size}
		original, suffix, _ := strings.Cut(s.Name, ".")
		switch {
		case s.Name == name:
			whole = append(whole, code)
		case !isNamed(original, name), strings.Contains(suffix, "cold"):
		case strings.Contains(suffix, "part"):
			parts = append(parts, code)
		default:
			whole = append(whole, code)
		}
	}
	if whole == nil {
		return parts
	}
	return whole
}

// VariableAt names the variable that holds an address, or else spells the address.
func (im *Image) VariableAt(address uint64) string {
	for _, s := range im.Symbols() {
		if elf.ST_TYPE(s.Info) == elf.STT_OBJECT && address-s.Value < s.Size {
			name, _, _ := strings.Cut(Demangle(s.Name), ".")
			if address == s.Value {
				return name
			}
			return fmt.Sprintf("at %s+%d", name, address-s.Value)
		}
	}
	return fmt.Sprintf("at %#x", address)
}
