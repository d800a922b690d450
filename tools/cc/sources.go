package cc

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/coremesh/coremesh/machine"
)

// RuntimePrefix starts the DWARF path of every source of the runtime and of MPI.
const RuntimePrefix = "coremesh-runtime"

// runtimeFiles maps paths in the runtime's folder to contents. The public headers
// of all libraries are under include/, and the rest under each library's name.
type runtimeFiles map[string]string

func collectRuntime(target Target) (runtimeFiles, error) {
	files := runtimeFiles{}
	for name, library := range map[string]fs.FS{
		"machine": machine.Guest(),
	} {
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
			if file != target.family && slices.ContainsFunc(Targets(), func(t Target) bool { return t.family == file }) {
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
