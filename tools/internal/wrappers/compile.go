package wrappers

import (
	"bytes"
	"debug/elf"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/google/renameio/v2"

	"github.com/coremesh/coremesh/machine/image"
	"github.com/coremesh/coremesh/tools/cc"
)

// A Compilation is one call of a wrapper.
type Compilation struct {
	Folder
	// Name is the wrapper's usual one, such as mpicc.
	Name           string
	Toolchain      *cc.Toolchain
	Stdout, Stderr io.Writer
}

// Run is cc.Toolchain.RunAs, but for what build systems need beyond that: it answers their
// questions, keeps out the host's MPI, and makes programs that start by themselves.
func (c Compilation) Run(words []string) error {
	args := readArguments(words)
	if text, asked := c.answer(c.language(), args); asked {
		_, err := fmt.Fprintln(c.Stdout, text)
		return err
	}
	path := args.output()
	before, _ := os.Stat(path)
	if err := c.Toolchain.RunAs(c.language(), slices.Concat(args.withoutOtherMPI()...), c.Stdout, c.Stderr); err != nil {
		return err
	}
	after, err := os.Stat(path)
	if err != nil || !after.Mode().IsRegular() || after.Mode()&0o111 == 0 {
		return nil
	} else if before != nil && os.SameFile(before, after) && before.ModTime().Equal(after.ModTime()) {
		return nil // an earlier a.out
	}
	return c.addLauncher(path, after.Mode())
}

func (c Compilation) language() cc.Language {
	for language, names := range compilerNames() {
		if names[0] == c.Name {
			return language
		}
	}
	return cc.C
}

// addLauncher lets the host start a program, although its kernel does not know the instruction set.
func (c Compilation) addLauncher(path string, mode os.FileMode) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if file, err := elf.NewFile(bytes.NewReader(content)); err != nil || file.Type != elf.ET_EXEC {
		return nil
	}
	return renameio.WriteFile(path, image.WithLauncher(c.command(SingletonCommand)+` "$0" "$@"`, content), mode)
}
