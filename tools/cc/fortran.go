package cc

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/coremesh/coremesh/machine/debuginfo"
	"github.com/coremesh/coremesh/mpi"
	"github.com/coremesh/coremesh/mpi/bindings"
	"github.com/coremesh/coremesh/tools/cc/internal/cache"
)

const (
	// fortranArchive holds the bindings and a build of MPI that works with them, so that C's pays nothing for them.
	fortranArchive = "libmpifort.a"
	fortranSources = mpiSources + "fortran/"
)

func (t *Toolchain) fortranFolder() string { return t.runtime + "-fortran" }

// buildFortran makes sure that the cache has mpif.h, the modules and their archive.
func (t *Toolchain) buildFortran(notes io.Writer) error {
	folder := t.fortranFolder()
	return cache.BuildOnce(filepath.Join(folder, fortranArchive), t.announcer(notes, "MPI's Fortran library"), func(workshop string) error {
		generated, err := bindings.ForFortran(mpi.Guest())
		if err != nil {
			return err
		}
		if err := runtimeFiles(generated).writeTo(folder); err != nil {
			return err
		}
		units := slices.Concat(below(folder, runtimeFiles(generated).units()), t.unitsThat(isMPI))
		hidden := rename(folder, debuginfo.RuntimeFolder+"/"+fortranSources+"generated")
		var modules errgroup.Group
		modules.Go(func() error { return t.compileModules(workshop, hidden) })
		flags := slices.Concat(t.runtimeFlags(workshop), hidden, []string{
			"-DCMPI_FORTRAN", "-iquote", filepath.Join(t.runtime, fortranSources),
			"-Werror=int-conversion", "-Werror=incompatible-pointer-types", // hold the table to C's prototypes
		})
		objects, err := t.compileAll(workshop, t.runtime, units, flags)
		if failure := modules.Wait(); failure != nil || err != nil {
			return cmp.Or(failure, err)
		}
		return t.archive(workshop, fortranArchive, slices.Insert(objects, 0, "mpi_f08_types.o")...)
	})
}

// compileModules leaves the .mod files in their folder. Only the first module has any code.
func (t *Toolchain) compileModules(workshop string, hidden []string) error {
	for i, module := range bindings.Modules() {
		stage := "-fsyntax-only"
		if i == 0 {
			stage = "-c"
		}
		own := []string{stage, "-O2", "-g", "-w", "-fno-pie", "-ffunction-sections", "-ffree-line-length-none", "-J", t.fortranFolder()}
		args := slices.Concat(t.flags, own, rename(workshop, "."), hidden, []string{filepath.Join(t.fortranFolder(), module)})
		if _, err := t.runTool(workshop, Fortran.driver(), args...); err != nil {
			return err
		}
	}
	return nil
}

// fortranFlags follow the own arguments of a command that compiles Fortran.
func (t *Toolchain) fortranFlags(args []string) []string {
	flags := []string{"-I", t.fortranFolder()}
	if !slices.ContainsFunc(args, isFortranSource) {
		return flags
	}
	flags = append(flags, "-fno-backtrace") // libgfortran cannot read the program; the report has the line
	// Calls through mpif.h pass buffers of any type to one routine.
	flags = append(flags, "-fallow-argument-mismatch")
	// Its interfaces are what keeps array sections right, and they are of Fortran 2018.
	isOlder := func(arg string) bool { return isOneOf(arg, "-std=f95", "-std=f2003", "-std=f2008") }
	if slices.ContainsFunc(args, isOlder) && slices.ContainsFunc(args, includesMPI) {
		flags = append(flags, "-std=f2018")
	}
	return flags
}

func isFortranSource(arg string) bool {
	language, _ := LanguageOf(arg)
	return language == Fortran
}

func includesMPI(arg string) bool { return strings.Contains(fortranText(arg), "mpif.h") }
