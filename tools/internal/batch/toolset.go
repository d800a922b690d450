package batch

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/coremesh/coremesh/internal/outfile"
	"github.com/coremesh/coremesh/tools/cc"
)

const libraryTimeout = 24 * time.Hour

// toolset is what builds for one instruction set share.
type toolset struct {
	// folder has coremesh, mpicc and its kin.
	folder string
	// readable is all that a confined build needs of the host, and env its environment.
	readable, env []string
}

// equip gives a build its tools.
func (b *builder) equip(ctx context.Context, one *build, notes io.Writer) (err error) {
	request := fmt.Sprintf("%s %q", one.target(), one.recipe.cflags)
	if b.toolchains[request] == nil {
		b.toolchains[request], err = cc.NewWith(b.extensions, one.target(), one.recipe.cflags...)
		if err != nil {
			return err
		}
	}
	toolchain := b.toolchains[request]
	key := toolchain.RuntimeFolder()
	if b.tools[key] == nil {
		b.tools[key], err = b.prepareTools(ctx, one.target(), toolchain, notes)
	}
	one.tools = b.tools[key]
	return err
}

// prepareTools also builds the libraries, which no program's time limit should pay for, and
// which a confined build could not write.
func (b *builder) prepareTools(ctx context.Context, isa string, toolchain *cc.Toolchain, notes io.Writer) (*toolset, error) {
	compilers := []string{"cc"}
	if _, err := toolchain.Driver(cc.Fortran); err == nil && slices.ContainsFunc(b.builds, (*build).hasFortran) {
		compilers = append(compilers, "fc")
	}
	for _, compiler := range compilers {
		show := append([]string{b.simulator, compiler, "--isa", isa, "-show"}, toolchain.CoreFlags()...)
		libraries := command{simulator: b.simulator, args: show, stderr: notes, timeout: libraryTimeout}
		if _, err := libraries.run(ctx); err != nil {
			return nil, fmt.Errorf("cannot build the libraries for %s: %w", isa, err)
		}
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	t := &toolset{folder: filepath.Join(b.folder.Store().Scratch, "tools", filepath.Base(toolchain.RuntimeFolder()))}
	installed := append(toolchain.Files(), systemFiles()...)
	t.readable = append(b.view.all.without(installed...), t.folder, b.simulator)
	// A search must not end at a program that the build may not run.
	path := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(folder string) bool {
		return folder != filepath.Dir(toolchain.Compiler()) && !slices.ContainsFunc(slices.Concat(installed, b.inputs()), func(open string) bool {
			return outfile.Contains(open, folder)
		})
	})
	t.env = append(harmlessVariables(), "XDG_CACHE_HOME="+cache, "PATH="+strings.Join(append([]string{t.folder}, path...), ":"))
	err = cmp.Or(os.MkdirAll(t.folder, 0o777), os.Symlink(b.simulator, filepath.Join(t.folder, "coremesh")))
	for name, compiler := range map[string]string{
		"mpicc": "cc", "mpicxx": "c++", "mpic++": "c++", "mpifort": "fc", "mpif90": "fc", "mpif77": "fc",
	} {
		script := fmt.Sprintf("#!/bin/sh\nexec coremesh %s --isa %s \"$@\"\n", compiler, isa)
		err = cmp.Or(err, os.WriteFile(filepath.Join(t.folder, name), []byte(script), 0o777))
	}
	return t, b.folder.Unwritable(err)
}

// hasFortran reports whether a build can reach a Fortran source.
func (one *build) hasFortran() (found bool) {
	for _, root := range slices.Concat([]string{one.path}, one.recipe.extraSources, one.recipe.inputs) {
		found = found || isFortran(root)
		_ = fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, _ error) error {
			found = found || isFortran(name)
			if found {
				return fs.SkipAll
			}
			return nil // what cannot be read is for the build to report
		})
	}
	return found
}

// inputs returns the build_inputs of all programs.
func (b *builder) inputs() (paths []string) {
	for _, one := range b.builds {
		paths = append(paths, one.recipe.inputs...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// systemFiles are the host's installed programs, such as sh and make, with what they load.
func systemFiles() []string {
	paths := []string{"/etc/ld.so.cache", "/dev/zero", "/dev/urandom"}
	for _, prefix := range []string{"/", "/usr", "/usr/local"} {
		for _, name := range []string{"bin", "sbin", "lib", "lib64", "libexec", "include", "share"} {
			paths = append(paths, filepath.Join(prefix, name))
		}
	}
	return paths
}

// harmlessVariables leaves out the rest of the environment, where a CI server keeps its tokens.
func harmlessVariables() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return !slices.ContainsFunc([]string{"LANG=", "LC_", "CPATH=", "C_INCLUDE_PATH=", "CPLUS_INCLUDE_PATH=", "LD_LIBRARY_PATH=", "COREMESH_"}, func(start string) bool {
			return strings.HasPrefix(variable, start)
		})
	})
}
