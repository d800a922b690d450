// Package cc builds guest programs: it drives an instruction set's cross compiler
// and links with the guest runtime and MPI. It keeps the runtime, and the programs
// that it is asked to build, in the user's cache directory, keyed by their content.
// Any number of goroutines and processes may use it at once.
package cc

import (
	"bytes"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/coremesh/coremesh/machine/debuginfo"
	"github.com/coremesh/coremesh/tools/cc/internal/cache"
)

// A Toolchain compiles for one instruction set.
type Toolchain struct {
	Target
	installed installation
	coreFlags []string // begin the arguments of every program
	sources   runtimeFiles
	cache     string
	runtime   string // the folder of the cache for these sources and this compiler
	own       ownCode

	headers, libc string // the C library's folder of headers, unless it is the compiler's, and its archive
}

// libcFolder is where reports show the C library's files.
const libcFolder = debuginfo.RuntimeFolder + "/libc"

// New finds the toolchain of an instruction set. Flags such as -march=rv32imc or -mcpu=cortex-m0plus
// keep programs and their libraries to the instructions of one kind of core, as does a name such as rv32imc.
// It starts no program, once the cache knows the compiler.
func New(isa string, coreFlags ...string) (*Toolchain, error) {
	isa, march := splitMarch(isa)
	coreFlags = append(march, coreFlags...)
	target, err := findTarget(isa, coreFlags)
	if err != nil {
		return nil, err
	}
	t := &Toolchain{Target: target, coreFlags: coreFlags}
	t.cache, err = cache.Folder()
	if err != nil {
		return nil, err
	}
	t.installed, err = target.findInstallation(t.cache)
	if err != nil {
		return nil, err
	}
	versions, err := cache.Stamps(t.installed.Compiler, t.installed.Libgcc, t.installed.Libc)
	if err != nil {
		return nil, err
	}
	switch t.library {
	case newlib:
		t.placeNewlib(versions)
	case glibc:
		t.libc = filepath.Join(t.cache, "glibc", t.ISA+"-"+cache.Digest(versions...), finishedArchive)
	case picolibc:
		t.headers, t.libc = t.installed.Headers, t.installed.Libc
	}
	t.sources, err = collectRuntime(target)
	key := cache.Digest(slices.Concat(versions, t.flags, t.sources.contents())...)
	t.runtime = filepath.Join(t.cache, "runtime", target.ISA+"-"+key)
	return t, err
}

// forArguments returns the toolchain for the core that a compiler's arguments describe, and all the arguments.
func (t *Toolchain) forArguments(args []string) (*Toolchain, []string, error) {
	args = slices.Concat(t.coreFlags, args)
	target, err := findTarget(t.ISA, args)
	if err != nil || slices.Equal(target.flags, t.flags) {
		return t, args, err
	}
	other, err := newWithLibraries(t.own.libraries, t.ISA, args)
	return other, args, err
}

// Compiler returns the path of the cross compiler for C.
func (t *Toolchain) Compiler() string { return t.installed.Compiler }

// Run is `coremesh cc`: it takes what mpicc takes. When the compiler itself fails,
// it has said why on stderr and the error is an *exec.ExitError.
func (t *Toolchain) Run(args []string, stdout, stderr io.Writer) error {
	return t.RunAs(C, args, stdout, stderr)
}

// RunAs is Run for the compiler of any language: it takes what mpicc, mpicxx or mpifort takes.
func (t *Toolchain) RunAs(language Language, args []string, stdout, stderr io.Writer) error {
	t, args, err := t.forArguments(args)
	if err != nil {
		return err
	}
	request, err := t.parseArguments(args)
	if err != nil {
		return err
	}
	if request.links {
		request = t.withNeedsOfArchives(request.withArchives())
	}
	if err := t.buildFor(append([]Language{language}, request.languages...), request.links && !request.shared, stderr); err != nil {
		return err
	}
	for _, note := range request.notes {
		fmt.Fprintln(stderr, "coremesh cc:", note)
	}
	defer cache.Prune(t.cache)
	if err := t.checkFormats(".", request); err != nil {
		return err
	}
	command, err := t.command(language, t.withParts(".", request))
	if err != nil {
		return err
	}
	if request.links && request.shared {
		return t.linkLibrary(command.Path, request, stdout, stderr)
	}
	return request.carryOut(command, stdout, stderr)
}

// compileFlags puts what the runtime and programs share round a compilation's own
// arguments. The last renaming that matches wins, and the cache may lie below a source's folder.
func (t *Toolchain) compileFlags(own ...string) []string {
	if t.library == glibc {
		before, after := t.glibcFlags()
		return slices.Concat(t.flags, before, []string{"-D__coremesh__"}, own, after)
	}
	return slices.Concat(t.flags, linuxTypes(), t.threadLocalFlags(),
		[]string{"-fno-canonical-system-headers", "-D__coremesh__", lockReleaseFlag},
		own,
		[]string{"-isystem", filepath.Join(t.runtime, "include")},
		rename(t.runtime, debuginfo.RuntimeFolder), t.headerFlags())
}

// headerFlags find the C library's headers. A compiler for Linux would also look at the host's.
func (t *Toolchain) headerFlags() []string {
	return append([]string{"-nostdinc", "-isystem", t.headers, "-iwithprefix", "include", "-iwithprefix", "include-fixed"},
		rename(t.headers, libcFolder)...)
}

// rename hides a folder's path from __FILE__ and DWARF. The assembler hears only the second flag.
func rename(folder, name string) []string {
	return []string{"-ffile-prefix-map=" + folder + "=" + name, "-fdebug-prefix-map=" + folder + "=" + name}
}

func (t *Toolchain) command(language Language, r request) (*exec.Cmd, error) {
	driver, err := t.Driver(language)
	if err != nil {
		return nil, err
	}
	args := t.programFlags(append([]string{t.stackCheckFlag()}, r.words()...)...)
	if language == Fortran || slices.Contains(r.languages, Fortran) {
		args = append(args, t.fortranFlags(r.words())...)
	}
	if r.links {
		// Without -u, an archive that has main would be passed over: the start-up code comes after it.
		args = slices.Concat(t.linkFlags, []string{"-u", "main"}, args)
		if !r.ownScript {
			args = append(args, "-T", filepath.Join(t.runtime, "libc", "program.ld"))
		}
		args = slices.Concat(args, []string{"-static", "-Wl,--gc-sections"}, t.own.linkFlags(), t.libraries(language, r))
	}
	return exec.Command(driver, args...), nil
}

// libraries follow a link's own arguments.
func (t *Toolchain) libraries(language Language, r request) []string {
	if t.library == glibc {
		return t.glibcLibraries(language, r)
	}
	return []string{"-nostdlib", "-L" + t.runtime, "-Wl,--start-group,-lc,-lgcc,--end-group"}
}

// outputIn runs a command in a folder, at a fixed date. Its error holds the command's diagnostics.
func outputIn(folder string, command *exec.Cmd) (string, error) {
	var diagnostics bytes.Buffer
	command.Dir, command.Stderr = folder, &diagnostics
	command.Env = append(command.Environ(), "SOURCE_DATE_EPOCH=0")
	output, err := command.Output()
	if err != nil && diagnostics.Len() > 0 {
		return "", fmt.Errorf("%s failed:\n%s", filepath.Base(command.Path), strings.TrimSpace(diagnostics.String()))
	}
	return string(output), err
}
