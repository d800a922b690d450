package cc

import (
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/coremesh/coremesh/machine/debuginfo"
	"github.com/coremesh/coremesh/tools/cc/internal/cache"
)

// Beside glibc, MPI has an archive apart from the rest of the runtime, because Fortran links another build of it.
const (
	runtimeArchive = "libcoremesh.a"
	mpiArchive     = "libmpi-coremesh.a"
)

func (t *Toolchain) mpiFolder() string { return t.runtime + "-mpi" }

// buildMPI makes sure that the cache has MPI's archive for C and C++.
func (t *Toolchain) buildMPI(notes io.Writer) error {
	return cache.BuildOnce(filepath.Join(t.mpiFolder(), mpiArchive), t.announcer(notes, "MPI"), func(workshop string) error {
		units := t.unitsThat(func(unit string) bool { return isMPI(unit) && !strings.HasPrefix(unit, fortranSources) })
		objects, err := t.compileAll(workshop, t.runtime, units, t.runtimeFlags(workshop))
		if err != nil {
			return err
		}
		return t.archive(workshop, mpiArchive, objects...)
	})
}

// copyGlibc makes sure that the cache has glibc's archives without their warnings for the linker.
// libgfortran and libgomp set those off in every static program.
func (t *Toolchain) copyGlibc() error {
	return cache.BuildOnce(t.libc, func() {}, func(workshop string) error {
		copies := map[string]string{finishedArchive: finishedArchive, "libm.a": filepath.Join(filepath.Dir(t.libc), "libm.a")}
		for name, copied := range copies {
			original := filepath.Join(filepath.Dir(t.installed.Libc), name)
			if _, err := t.runTool(workshop, "objcopy", "--remove-section=.gnu.warning.*", original, copied); err != nil {
				return err
			}
		}
		return nil
	})
}

// glibcFlags are the flags of every compilation for glibc, before and after its own.
func (t *Toolchain) glibcFlags() (before, after []string) {
	include := filepath.Join(t.runtime, "include")
	before = []string{"-specs=" + filepath.Join(t.runtime, "libc", "gcc.specs"), "-fno-pie", "-fno-stack-protector", "-U_FORTIFY_SOURCE"}
	if !t.installed.OwnRoot { // hide the host's headers and libraries
		before = append(before, "--sysroot="+t.runtime)
	}
	after = []string{"-isystem", include, "-I", include} // Fortran heeds only the second, and C only the first
	return before, append(after, rename(t.runtime, debuginfo.RuntimeFolder)...)
}

// glibcLibraries follow a link's own arguments. The compiler adds its own language's library, and glibc.
func (t *Toolchain) glibcLibraries(language Language, r request) []string {
	flags := []string{"-no-pie", "-Wl,--eh-frame-hdr,--build-id=none,-z,norelro,--no-warn-execstack", "-L" + t.runtime, "-L" + filepath.Dir(t.libc), "-lcoremesh"}
	flags = append(flags, "-Wl,--wrap=_dl_get_origin,--wrap=_dl_init_paths", "-u", "__wrap__dl_init_paths") // libc/glibc/loader.c
	if language == Fortran || slices.Contains(r.languages, Fortran) {
		flags = append(flags, "-u", "__coremesh_fortran_threads", "-lgfortran")
		flags = slices.Insert(flags, 0, "-L"+t.fortranFolder(), "-lmpifort")
	} else {
		flags = slices.Insert(flags, 0, "-L"+t.mpiFolder(), "-lmpi-coremesh")
	}
	if slices.Contains(r.languages, CPlusPlus) {
		flags = append(flags, "-lstdc++")
	}
	return append(flags, "-latomic", "-lm")
}
