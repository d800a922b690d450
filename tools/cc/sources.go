package cc

import (
	"embed"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/coremesh/coremesh/libc"
	"github.com/coremesh/coremesh/mpi"
	"github.com/coremesh/coremesh/mpi/bindings"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/worksteal"
)

// recipe is the code that says how things are built. It is part of every key of
// the cache, so that a new version of coremesh never takes an old one's builds.
//
//go:embed archive.go arguments.go cores.go formats.go fortran.go glibc.go installation.go language.go own.go parts.go program.go receipt.go runtime.go target.go toolchain.go
var recipe embed.FS

// runtimeFiles maps paths in the runtime's folder to contents. The public headers
// of all libraries are under include/, and the rest under each library's name.
type runtimeFiles map[string]string

func collectRuntime(target Target) (runtimeFiles, error) {
	files := runtimeFiles{}
	libraries := map[string]fs.FS{
		"core":      libc.Guest(),
		"libc":      libc.Small(),
		"mpi":       mpi.Guest(),
		"worksteal": worksteal.Guest(),
		"recipe":    recipe,
		"bindings":  bindings.Inputs(),
	}
	if target.library == glibc {
		libraries["libc"] = libc.Glibc()
	}
	maps.Copy(libraries, platform.DeviceSources())
	for name, library := range libraries {
		if err := files.add(name, library, target); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func (files runtimeFiles) add(name string, library fs.FS, target Target) error {
	return fs.WalkDir(library, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			if belongs := func(t Target) bool { return slices.Contains(t.folders(), file) }; !belongs(target) && slices.ContainsFunc(Targets(), belongs) {
				return fs.SkipDir
			}
			return nil
		}
		place := strings.TrimPrefix(file, target.family+"/")
		if !strings.HasPrefix(place, "include/") {
			place = path.Join(name, file)
		}
		content, err := fs.ReadFile(library, file)
		files[place] = string(content)
		return err
	})
}

func (files runtimeFiles) paths() []string { return slices.Sorted(maps.Keys(files)) }

func (files runtimeFiles) contents() []string {
	var all []string
	for _, file := range files.paths() {
		all = append(all, file, files[file])
	}
	return all
}

// units lists the files to compile.
func (files runtimeFiles) units() []string {
	return slices.DeleteFunc(files.paths(), func(file string) bool {
		return path.Ext(file) != ".c" && path.Ext(file) != ".S"
	})
}

func (files runtimeFiles) writeTo(folder string) error {
	for file, content := range files {
		if err := writeFile(filepath.Join(folder, file), []byte(content)); err != nil {
			return err
		}
	}
	return nil
}
