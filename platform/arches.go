package platform

import (
	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/guest/mips"
	"github.com/coremesh/coremesh/translate/guest/or1k"
	"github.com/coremesh/coremesh/translate/guest/riscv"
	"github.com/coremesh/coremesh/translate/guest/thumb"
)

// instructionSet has a name apart from its front end, which takes a good part of a short run to build.
type instructionSet struct {
	name  string
	build func() *translate.Arch
}

func instructionSets() []instructionSet {
	return []instructionSet{{"rv32", riscv.RV32}, {"rv64", riscv.RV64}, {"or1k", or1k.OR1K}, {"mips", mips.MIPS32}, {"arm", thumb.ARMv7EM}}
}

// arches yields the instruction sets that cores can have. A search should stop early.
func arches(yield func(*translate.Arch) bool) {
	for _, set := range instructionSets() {
		if !yield(set.build()) {
			return
		}
	}
}

func isaNames() (names []string) {
	for _, set := range instructionSets() {
		names = append(names, set.name)
	}
	return names
}
