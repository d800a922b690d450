// Package resolve finds the ELF file for what a user names as a program.
package resolve

import (
	"cmp"
	"fmt"
	"os"

	"github.com/coremesh/coremesh/examples"
	"github.com/coremesh/coremesh/internal/hostio"
	"github.com/coremesh/coremesh/machine/image"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/tools/cc"
)

// Resolver finds programs, and builds them with the guest code of the extensions.
type Resolver struct{ Extensions platform.Extensions }

// Toolchain takes an empty isa for the default.
func (r Resolver) Toolchain(isa string) (*cc.Toolchain, error) {
	return cc.NewWith(r.Extensions, cmp.Or(isa, cc.DefaultISA))
}

// ELF returns the ELF file for an ELF file, a source or an example's
// name. A file comes before an example.
func (r Resolver) ELF(program, isa string) (elfPath string, err error) {
	info, err := os.Stat(program)
	isFile := err == nil && !info.IsDir()
	example, isExample := examples.Source(program)
	switch {
	case isFile && !cc.IsSource(program):
		return program, nil
	case !isFile && !isExample:
		return "", fmt.Errorf("%s is neither a file nor an example: check the path, or see `coremesh examples`", program)
	}
	toolchain, err := r.Toolchain(isa)
	if err != nil {
		return "", err
	}
	if isFile {
		return toolchain.Build(program)
	}
	return toolchain.BuildSource(program, example)
}

// Sources returns the files that ELF has read.
func (r Resolver) Sources(program, isa string) ([]string, error) {
	if !cc.IsSource(program) || !IsProgram(program) {
		return []string{program}, nil
	}
	toolchain, err := r.Toolchain(isa)
	if err != nil {
		return nil, err
	}
	return toolchain.Inputs(program)
}

// IsProgram reports whether there is a source, a header or an ELF file at a path.
func IsProgram(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	} else if cc.IsSource(path) || cc.IsHeader(path) {
		return true
	}
	return image.IsProgram(hostio.StartOf(path, image.StartSize))
}
