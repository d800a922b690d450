package platform

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/coremesh/coremesh/machine/image"
	"github.com/coremesh/coremesh/translate/guest/riscv"
)

// Target returns what a source is compiled for: the group's march, or else its ISA, which may be empty.
func (g CoreGroup) Target() string { return plainMarch(cmp.Or(g.withModel().March, g.ISA)) }

// plainMarch leaves out the two extensions that compilers want named, and that every core has.
func plainMarch(march string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(march), "_zicsr", ""), "_zifencei", "")
}

func (g CoreGroup) validateMarch() *KeyError {
	switch {
	case g.March == "":
	case !regexp.MustCompile(`^rv(32|64)(im?a?(fd?)?|g)c?$`).MatchString(g.March):
		return badKey("march", "no core has the instructions %q: write rv32 or rv64, then g or some of imafd, then perhaps c", g.March)
	case !strings.HasPrefix(g.March, g.ISA):
		return badKey("march", "%s is not a kind of %s: change march or isa", g.March, g.ISA)
	}
	return nil
}

// mismatch returns a warning if a program needs instructions that the group's cores are said to lack.
// They run it all the same, as a model's keys suit any instruction set.
func (g CoreGroup) mismatch(program *image.Image) string {
	march, needs := g.withModel().March, program.Arch.Name
	if march == "" {
		return ""
	}
	extensions := riscv.Extensions(riscv.BuiltFor(program.File))
	if strings.HasPrefix(march, needs) && riscv.HasAll(riscv.Extensions(march), extensions) {
		return ""
	}
	cure := "--isa " + needs
	if strings.HasPrefix(march, needs) {
		cure = "--set cores.march=" + needs + "gc"
	}
	return fmt.Sprintf("%s is built for %s, but the %s core has only %s, so no such core takes these cycles: build it with -march=%[4]s, or give %s",
		program.Name, needs+extensions, g.ModelName(), march, cure)
}
