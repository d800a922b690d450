package cc

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

const (
	finishedArchive = "libc.a"
	partialArchive  = "partial.a"
)

// buildRuntime makes sure that the cache has the headers, the linker script and
// one archive of the runtime, MPI and the C library.
func (t *Toolchain) buildRuntime() error {
	archive := filepath.Join(t.runtime, finishedArchive)
	if exists(archive) {
		return nil
	}
	lock, err := lockFolder(t.runtime)
	if err != nil {
		return err
	}
	defer lock.Close()
	if exists(archive) {
		return nil
	}
	for file, content := range t.sources {
		if err := writeFile(filepath.Join(t.runtime, file), []byte(content)); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(t.workshop(), 0o777); err != nil {
		return err
	}
	defer os.RemoveAll(t.workshop())
	objects, err := t.compileRuntime()
	if err != nil {
		return err
	}
	if err := t.mergeWithLibc(objects); err != nil {
		return err
	}
	return os.Rename(filepath.Join(t.workshop(), partialArchive), archive)
}

// workshop is the folder of the runtime's unfinished parts.
func (t *Toolchain) workshop() string { return filepath.Join(t.runtime, "objects") }

// compileRuntime returns the objects' names.
func (t *Toolchain) compileRuntime() ([]string, error) {
	var compilers errgroup.Group
	compilers.SetLimit(runtime.NumCPU())
	flags := slices.Concat(t.compileFlags("-O2", "-g", "-ffunction-sections", "-fdata-sections"), rename(t.workshop(), "."))
	var objects []string
	for _, unit := range t.sources.units() {
		object := strings.ReplaceAll(unit, "/", "-") + ".o"
		objects = append(objects, object)
		compilers.Go(func() error {
			_, err := t.runTool("gcc", slices.Concat(flags, []string{"-c", filepath.Join(t.runtime, unit), "-o", object})...)
			return err
		})
	}
	return objects, compilers.Wait()
}

// runTool runs one of the toolchain's programs, such as ar, in the workshop.
func (t *Toolchain) runTool(name string, args ...string) (output string, err error) {
	return outputIn(t.workshop(), exec.Command(t.triple+"-"+name, args...))
}

// mergeWithLibc adds the objects to a copy of the C library and drops the members that they
// replace. With two archives the linker would give strdup the library's own malloc.
func (t *Toolchain) mergeWithLibc(objects []string) error {
	libc, err := os.ReadFile(filepath.Join(t.prefix, t.libc))
	if err != nil {
		return err
	}
	if err := writeFile(filepath.Join(t.workshop(), partialArchive), libc); err != nil {
		return err
	}
	ours, err := t.definitions(objects...)
	if err != nil {
		return err
	}
	theirs, err := t.definitions(partialArchive)
	if err != nil {
		return err
	}
	var replaced []string
	for symbol := range ours {
		replaced = append(replaced, theirs[symbol]...)
	}
	slices.Sort(replaced)
	if _, err := t.runTool("ar", append([]string{"dS", partialArchive}, slices.Compact(replaced)...)...); err != nil {
		return err
	}
	_, err = t.runTool("ar", append([]string{"rs", partialArchive}, objects...)...)
	return err
}

// definitions maps each global symbol to the objects or archive members that define it.
func (t *Toolchain) definitions(files ...string) (map[string][]string, error) {
	listing, err := t.runTool("nm", append([]string{"-A", "-g", "--defined-only"}, files...)...)
	definers := map[string][]string{}
	for line := range strings.Lines(listing) { // [archive:]object:address kind symbol
		if fields := strings.Fields(line); len(fields) == 3 {
			place := strings.Split(fields[0], ":")
			definers[fields[2]] = append(definers[fields[2]], place[len(place)-2])
		}
	}
	return definers, err
}
