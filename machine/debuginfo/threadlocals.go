package debuginfo

import (
	"cmp"
	"debug/dwarf"
	"debug/elf"
)

func threadLocalNames(symbols []elf.Symbol) map[string]bool {
	names := map[string]bool{}
	for _, symbol := range symbols {
		if elf.ST_TYPE(symbol.Info) == elf.STT_TLS && symbol.Name != "errno" { // which every program has
			names[symbol.Name] = true
		}
	}
	return names
}

// HasThreadLocals reports whether the debugging information describes a thread-local variable.
// It goes by name, since GCC for RISC-V gives them no location.
func (info *Info) HasThreadLocals() bool {
	if len(info.threadLocals) == 0 {
		return false
	}
	for entry := range info.allEntries {
		name, _ := cmp.Or(entry.Val(dwarf.AttrLinkageName), entry.Val(dwarf.AttrName)).(string)
		if entry.Tag == dwarf.TagVariable && info.threadLocals[name] {
			return true
		}
	}
	return false
}
