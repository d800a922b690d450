package cc

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
	"golang.org/x/sync/errgroup"
	"golang.org/x/term"

	"github.com/coremesh/coremesh/mpi"
	"github.com/coremesh/coremesh/mpi/bindings"
	"github.com/coremesh/coremesh/tools/cc/internal/cache"
)

const (
	finishedArchive = "libc.a"
	mpiSources      = "mpi/"
)

// buildFor makes sure that the cache has what it takes to compile some languages, and perhaps to
// link them. It builds no more, since a new user waits for it. A long wait is explained in notes.
func (t *Toolchain) buildFor(languages []Language, links bool, notes io.Writer) error {
	for _, language := range languages { // a missing compiler is named before the wait
		if _, err := t.Driver(language); err != nil {
			return err
		}
	}
	if err := t.buildRuntime(notes); err != nil {
		return err
	}
	var parts errgroup.Group
	parts.Go(t.buildOwn)
	if t.library == glibc && links {
		parts.Go(t.copyGlibc)
	}
	if t.library == glibc && slices.Contains(languages, Fortran) {
		parts.Go(func() error { return t.buildFortran(notes) })
	} else if t.library == glibc && links {
		parts.Go(func() error { return t.buildMPI(notes) })
	}
	return parts.Wait()
}

// announcer explains a wait of seconds on a terminal. A build system might take the line for a warning.
func (t *Toolchain) announcer(notes io.Writer, what string) func() {
	return func() {
		if file, ok := notes.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
			fmt.Fprintf(notes, "coremesh: building %s for %s, once\n", what, t.ISA)
		}
	}
}

// buildRuntime makes sure that the cache has the headers, the linker script and the runtime's archive.
// That has MPI and the small C library too, except beside glibc.
func (t *Toolchain) buildRuntime(notes io.Writer) error {
	archive, belongs := finishedArchive, func(unit string) bool { return !strings.HasPrefix(unit, fortranSources) }
	switch t.library {
	case newlib:
		if err := t.buildNewlib(notes); err != nil {
			return err
		}
	case glibc:
		archive, belongs = runtimeArchive, func(unit string) bool { return !isMPI(unit) }
	}
	return cache.BuildOnce(filepath.Join(t.runtime, archive), t.announcer(notes, "the runtime"), func(workshop string) error {
		if err := t.sources.writeTo(t.runtime); err != nil {
			return err
		}
		if err := runtimeFiles(bindings.ForC()).writeTo(t.runtime); err != nil {
			return err
		}
		objects, err := t.compileAll(workshop, t.runtime, t.unitsThat(belongs), t.runtimeFlags(workshop))
		if err != nil {
			return err
		}
		if t.library == glibc {
			return t.archive(workshop, archive, slices.Insert(objects, 0, filepath.Join(filepath.Dir(t.installed.Libc), "crt1.o"))...)
		}
		// For a -march that it has no libgcc for, the compiler would take its default one.
		if err := renameio.Symlink(t.installed.Libgcc, filepath.Join(t.runtime, "libgcc.a")); err != nil {
			return err
		}
		return t.mergeWithLibc(workshop, objects)
	})
}

func isMPI(unit string) bool { return strings.HasPrefix(unit, mpiSources) }

// unitsThat returns the paths in the cache of some of the runtime's units.
func (t *Toolchain) unitsThat(belong func(unit string) bool) []string {
	return below(t.runtime, slices.DeleteFunc(t.sources.units(), func(unit string) bool { return !belong(unit) }))
}

func below(folder string, names []string) (paths []string) {
	for _, name := range names {
		paths = append(paths, filepath.Join(folder, name))
	}
	return paths
}

// runtimeFlags are those of the runtime's own units. The assembler reads its pipe, and then MPI's weak names.
func (t *Toolchain) runtimeFlags(workshop string) []string {
	own := t.compileFlags("-O2", "-g", "-ffunction-sections", "-fdata-sections", mpi.PartsFlag(""))
	return slices.Concat(own, rename(workshop, "."), []string{"-Xassembler", "-", "-Xassembler", filepath.Join(t.runtime, bindings.WeakNames)})
}

// compileAll compiles sources in a workshop, and returns the objects' names, which come from their paths below root.
func (t *Toolchain) compileAll(workshop, root string, units, flags []string) ([]string, error) {
	compilers, failed := errgroup.WithContext(context.Background())
	compilers.SetLimit(runtime.NumCPU())
	var objects []string
	for _, unit := range units {
		if failed.Err() != nil {
			break
		}
		object := strings.ReplaceAll(strings.TrimLeft(strings.TrimPrefix(unit, root), "/-"), "/", "-") + ".o"
		objects = append(objects, object)
		compilers.Go(func() error {
			_, err := t.runTool(workshop, "gcc", slices.Concat(flags, []string{"-pipe", "-c", unit, "-o", object})...)
			return err
		})
	}
	return objects, compilers.Wait()
}

// archive makes a library of objects in a workshop.
func (t *Toolchain) archive(workshop, name string, objects ...string) error {
	_, err := t.runTool(workshop, "ar", append([]string{"rcs", name}, objects...)...)
	return err
}

// runTool runs one of the toolchain's programs, such as ar, in a folder.
func (t *Toolchain) runTool(workshop, name string, args ...string) (output string, err error) {
	return outputIn(workshop, exec.Command(t.tool(name), args...))
}

// tool returns the path of one of the toolchain's programs. Another of that name may come first on the PATH.
func (t *Toolchain) tool(name string) string {
	if name == C.driver() {
		return t.Compiler()
	}
	beside := filepath.Join(t.installed.prefix(), "bin", t.triple+"-"+name)
	if found, err := exec.LookPath(filepath.Base(beside)); err == nil && !exists(beside) {
		return found
	}
	return beside
}
