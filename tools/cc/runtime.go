package cc

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
	"golang.org/x/sync/errgroup"
)

const finishedArchive = "libc.a"

// buildRuntime makes sure that the cache has the headers, the linker script and
// one archive of the runtime, MPI and the C library. A long wait is explained in notes.
func (t *Toolchain) buildRuntime(notes io.Writer) error {
	if t.libcSource != "" {
		if err := t.buildNewlib(notes); err != nil {
			return err
		}
	}
	return buildOnce(filepath.Join(t.runtime, finishedArchive), func() {}, func(workshop string) error {
		if err := t.sources.writeTo(t.runtime); err != nil {
			return err
		}
		var units []string
		for _, unit := range t.sources.units() {
			units = append(units, filepath.Join(t.runtime, unit))
		}
		flags := slices.Concat(t.compileFlags("-O2", "-g", "-ffunction-sections", "-fdata-sections"), rename(workshop, "."))
		objects, err := t.compileAll(workshop, units, flags)
		if err != nil {
			return err
		}
		if err := t.pinLibgcc(workshop); err != nil {
			return err
		}
		return t.mergeWithLibc(workshop, objects)
	})
}

// pinLibgcc puts the target's libgcc beside the runtime. For a -march that it has no build
// for, the compiler would take its default one, which may have another word size.
func (t *Toolchain) pinLibgcc(workshop string) error {
	path, err := t.runTool(workshop, "gcc", slices.Concat(t.flags, []string{"-print-libgcc-file-name"})...)
	if err != nil {
		return err
	}
	return renameio.Symlink(strings.TrimSpace(path), filepath.Join(t.runtime, "libgcc.a"))
}

// compileAll compiles sources in a folder, and returns the objects' names.
func (t *Toolchain) compileAll(workshop string, units, flags []string) ([]string, error) {
	compilers, failed := errgroup.WithContext(context.Background())
	compilers.SetLimit(runtime.NumCPU())
	var objects []string
	for _, unit := range units {
		if failed.Err() != nil {
			break
		}
		object := strings.ReplaceAll(strings.TrimPrefix(unit, t.runtime+"/"), "/", "-") + ".o"
		objects = append(objects, object)
		compilers.Go(func() error {
			_, err := t.runTool(workshop, "gcc", slices.Concat(flags, []string{"-pipe", "-c", unit, "-o", object})...)
			return err
		})
	}
	return objects, compilers.Wait()
}

// runTool runs one of the toolchain's programs, such as ar, in a folder.
func (t *Toolchain) runTool(workshop, name string, args ...string) (output string, err error) {
	return outputIn(workshop, exec.Command(t.triple+"-"+name, args...))
}

// mergeWithLibc adds the objects to a copy of the C library and drops the members that they
// replace. With two archives the linker would give strdup the library's own malloc.
func (t *Toolchain) mergeWithLibc(workshop string, objects []string) error {
	libc, err := os.ReadFile(t.libc)
	if err != nil {
		return err
	}
	if err := writeFile(filepath.Join(workshop, finishedArchive), libc); err != nil {
		return err
	}
	ours, err := t.definitions(workshop, objects...)
	if err != nil {
		return err
	}
	theirs, err := t.definitions(workshop, finishedArchive)
	if err != nil {
		return err
	}
	var replaced []string
	for symbol := range ours {
		replaced = append(replaced, theirs[symbol]...)
	}
	slices.Sort(replaced)
	if _, err := t.runTool(workshop, "ar", append([]string{"dS", finishedArchive}, slices.Compact(replaced)...)...); err != nil {
		return err
	}
	_, err = t.runTool(workshop, "ar", append([]string{"rs", finishedArchive}, objects...)...)
	return err
}

// definitions maps each global symbol to the objects or archive members that define it.
func (t *Toolchain) definitions(workshop string, files ...string) (map[string][]string, error) {
	listing, err := t.runTool(workshop, "nm", append([]string{"-A", "-g", "--defined-only"}, files...)...)
	definers := map[string][]string{}
	for line := range strings.Lines(listing) { // [archive:]object:address kind symbol
		if fields := strings.Fields(line); len(fields) == 3 {
			place := strings.Split(fields[0], ":")
			definers[fields[2]] = append(definers[fields[2]], place[len(place)-2])
		}
	}
	return definers, err
}
