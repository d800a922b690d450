// Package wrappers writes a folder of MPI's usual commands, and does their work: with
// that folder first on the PATH, a project's own build system builds for coremesh.
package wrappers

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/google/renameio/v2"
	"github.com/kballard/go-shellquote"

	"github.com/coremesh/coremesh/internal/hostio"
	"github.com/coremesh/coremesh/tools/cc"
)

// The commands of coremesh that the folder's files call.
const (
	CompileCommand   = "wrapped-compiler"
	ConfigureCommand = "wrapped-configurer"
	SingletonCommand = "wrapped-program"
)

// signature stands near the start of each file, and lets a later Write replace it.
const signature = "Written by coremesh wrappers"

// mpiVersion is that of the standard, in the three parts that Meson looks for.
const mpiVersion = "3.1.0"

// A Folder holds the wrappers.
type Folder struct {
	Path     string // absolute
	Coremesh string // the program that they call
}

//go:embed templates
var templates embed.FS

// compilerNames has the usual name first. The rest would otherwise lead CMake or a Makefile to the host's MPI.
func compilerNames() map[cc.Language][]string {
	return map[cc.Language][]string{
		cc.C:         {"mpicc", "mpigcc"},
		cc.CPlusPlus: {"mpicxx", "mpic++", "mpig++"},
		cc.Fortran:   {"mpifort", "mpif90", "mpif77", "mpif95", "mpigfortran"},
	}
}

func (f Folder) compiler(language cc.Language) string {
	return filepath.Join(f.Path, compilerNames()[language][0])
}

// Write makes the folder, for an instruction set. If a file that it did not write is in the way, it writes nothing.
func (f Folder) Write(isa string) error {
	if strings.ContainsAny(f.Path, string(filepath.ListSeparator)) {
		return fmt.Errorf("%s cannot be on the PATH, which its colon would split: choose another folder", f.Path)
	} else if strings.ContainsAny(f.Path, "\r\n") || strings.Contains(f.Path, tripleQuote) {
		return fmt.Errorf("a cross file cannot name %q: choose a folder without line breaks or %s", f.Path, tripleQuote)
	}
	files, err := f.files(strings.ToLower(isa))
	if err != nil {
		return err
	}
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		path := filepath.Join(f.Path, name)
		info, err := os.Lstat(path)
		if err == nil && !(info.Mode().IsRegular() && isSigned(path)) {
			return fmt.Errorf("the wrappers would overwrite %s, which coremesh did not write: give them a folder of their own", path)
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot write the wrappers (%w): give them a folder of their own", err)
		}
	}
	for _, name := range names {
		path, mode := filepath.Join(f.Path, name), fs.FileMode(0o666)
		if bytes.HasPrefix(files[name], []byte("#!")) {
			mode = 0o777
		}
		err := os.MkdirAll(filepath.Dir(path), 0o777)
		if err == nil {
			err = renameio.WriteFile(path, files[name], mode)
		}
		if err != nil {
			return fmt.Errorf("cannot write the wrappers: %w", err)
		}
	}
	return nil
}

func isSigned(path string) bool { return bytes.Contains(hostio.StartOf(path, 256), []byte(signature)) }

// files returns the folder's content by name.
func (f Folder) files(isa string) (map[string][]byte, error) {
	target, err := cc.FindTarget(isa)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	script := func(name string, args ...string) {
		files[name] = fmt.Appendf(nil, "#!/bin/sh\n# %s.\n%s \"$@\"\n", signature, f.command(args...))
	}
	for _, names := range compilerNames() {
		for _, name := range names {
			script(name, CompileCommand, f.Path, names[0], "--isa="+isa)
		}
	}
	script("mpiexec", "mpiexec")
	script("mpirun", "mpiexec")
	for _, tool := range []string{"cmake", "meson", "pkg-config"} {
		script(tool, ConfigureCommand, f.Path, tool)
	}

	sources := map[string]string{
		toolchainFile: "toolchain.cmake", "meson-cross.ini": "meson-cross.ini",
		decoyFolder + "/mpi.h": "mpi.h.in", decoyFolder + "/mpif.h": "mpif.h.in", decoyFolder + "/lib" + libraryName + ".a": "library.ld",
	}
	for name := range strings.FieldsSeq("mpi mpi-c mpi-cxx mpi-fort mpich ompi ompi-c ompi-cxx ompi-fort") {
		sources[packageFolder+"/"+name+".pc"] = "mpi.pc"
	}
	texts, err := template.New("").Funcs(template.FuncMap{"meson": f.mesonPath}).ParseFS(templates, "templates/*")
	if err != nil {
		return nil, err
	}
	facts := struct {
		Signature, Version, Library string
		machine
	}{signature, mpiVersion, libraryName, machines()[target.ISA]}
	for name, source := range sources {
		var text bytes.Buffer
		if err := texts.ExecuteTemplate(&text, source, facts); err != nil {
			return nil, err
		}
		files[name] = text.Bytes()
	}
	return files, nil
}

// command returns the line by which a shell becomes coremesh.
func (f Folder) command(args ...string) string {
	return "exec " + shellquote.Join(append([]string{f.Coremesh}, args...)...)
}

// mesonPath returns one of the folder's files as a string of a cross file. Meson doubles
// every backslash there before it parses, so only triple quotes can hold a quote.
func (f Folder) mesonPath(name string) string {
	quote := "'"
	if strings.Contains(f.Path, quote) {
		quote = tripleQuote
	}
	return quote + filepath.Join(f.Path, name) + quote
}

const tripleQuote = "'''"

// machine is an instruction set in the words of build systems.
type machine struct{ Processor, Family, Endian string }

func machines() map[string]machine {
	return map[string]machine{
		"rv64": {"riscv64", "riscv64", "little"}, "rv32": {"riscv32", "riscv32", "little"},
		"arm": {"armv7em", "arm", "little"}, "mips": {"mipsel", "mips", "little"}, "or1k": {"or1k", "or1k", "big"},
	}
}
