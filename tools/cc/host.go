package cc

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/coremesh/coremesh/tools/cc/internal/cache"
	"github.com/coremesh/coremesh/worksteal"
)

// HostISA builds a work-stealing program for the machine that coremesh itself runs on.
const HostISA = "host"

const hostArchive = "libworksteal.a"

// RunForHost is Toolchain.Run with the host's compiler, and work stealing on POSIX threads.
func RunForHost(args []string, stdout, stderr io.Writer) error {
	compiler, err := exec.LookPath("cc")
	if err != nil {
		return fmt.Errorf("the host's compiler is not installed: run `%s`", InstallCommand("gcc", "libc6-dev"))
	}
	request, err := Target{library: glibc}.parseArguments(args)
	if err != nil {
		return err
	}
	// A sanitizer must see the library's own accesses too.
	sanitizers := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return !isOneOf(arg, "-fsanitize=*") })
	folder, err := buildHostLibrary(compiler, sanitizers)
	if err != nil {
		return err
	}
	args = slices.DeleteFunc(slices.Clone(args), asksToShow)
	args = append(args, "-pthread", "-isystem", filepath.Join(folder, "include"))
	if request.links {
		args = append(args, "-L"+folder, "-lworksteal", "-lm")
	}
	return request.carryOut(exec.Command(compiler, args...), stdout, stderr)
}

// buildHostLibrary returns the folder of the cache that has the archive and the headers.
func buildHostLibrary(compiler string, flags []string) (folder string, err error) {
	sources := runtimeFiles{}
	for _, library := range []fs.FS{worksteal.Guest(), worksteal.Host()} {
		err = cmp.Or(err, sources.add(".", library, Target{}))
	}
	maps.DeleteFunc(sources, func(file, _ string) bool { return worksteal.IsChipLayer(file) })
	root, cacheErr := cache.Folder()
	version, stampErr := cache.Stamps(compiler)
	err = cmp.Or(err, cacheErr, stampErr)
	if err != nil {
		return "", err
	}
	flags = append([]string{"-c", "-O2", "-g", "-fPIC", "-pthread"}, flags...)
	folder = filepath.Join(root, "runtime", HostISA+"-"+cache.Digest(slices.Concat(version, flags, sources.contents())...))
	return folder, cache.BuildOnce(filepath.Join(folder, hostArchive), func() {}, func(workshop string) error {
		if err := sources.writeTo(folder); err != nil {
			return err
		}
		args, objects := append(flags, "-I", filepath.Join(folder, "include")), []string{"rcs", hostArchive}
		for _, unit := range sources.units() {
			args, objects = append(args, filepath.Join(folder, unit)), append(objects, unit[:len(unit)-1]+"o")
		}
		if _, err := outputIn(workshop, exec.Command(compiler, args...)); err != nil {
			return err
		}
		_, err := outputIn(workshop, exec.Command("ar", objects...))
		return err
	})
}
