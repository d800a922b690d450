package cc

import (
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/tools/cc/internal/cache"
)

// OwnFolderName is where the sources of the extensions' guest code claim to be.
const OwnFolderName = "coremesh-own"

const ownArchive = "libcoremesh-own.a"

// ownCode is the guest C of a user's extensions. It has a folder of the cache apart from
// the runtime's, so that a change of it does not build all libraries again.
type ownCode struct {
	libraries map[string]fs.FS
	sources   runtimeFiles
	folder    string // empty if there is none
}

// NewWith is New for programs that may use the headers and functions of extensions.
func NewWith(extensions platform.Extensions, isa string, coreFlags ...string) (*Toolchain, error) {
	return newWithLibraries(extensions.GuestSources(), isa, coreFlags)
}

func newWithLibraries(libraries map[string]fs.FS, isa string, coreFlags []string) (*Toolchain, error) {
	t, err := New(isa, coreFlags...)
	if err != nil || len(libraries) == 0 {
		return t, err
	}
	t.own = ownCode{libraries: libraries, sources: runtimeFiles{}}
	for name, library := range libraries {
		if err := t.own.sources.add(name, library, t.Target); err != nil {
			return nil, err
		}
	}
	t.own.folder = filepath.Join(t.cache, "own", t.ISA+"-"+cache.Digest(append(t.own.sources.contents(), filepath.Base(t.runtime))...))
	return t, nil
}

// OwnFolder returns where the extensions' sources are, once a program is built; or "" if they have none.
func (t *Toolchain) OwnFolder() string { return t.own.folder }

// buildOwn makes sure that the cache has the extensions' headers and archive. It needs the runtime's.
func (t *Toolchain) buildOwn() error {
	if t.own.folder == "" {
		return nil
	}
	return cache.BuildOnce(filepath.Join(t.own.folder, ownArchive), func() {}, func(workshop string) error {
		if err := t.own.sources.writeTo(t.own.folder); err != nil {
			return err
		}
		flags := t.programFlags("-O2", "-g", "-ffunction-sections", "-fdata-sections")
		objects, err := t.compileAll(workshop, t.own.folder, below(t.own.folder, t.own.sources.units()), slices.Concat(flags, rename(workshop, ".")))
		if err != nil {
			return err
		}
		return t.archive(workshop, ownArchive, objects...)
	})
}

// programFlags is compileFlags for code that may use the extensions.
func (t *Toolchain) programFlags(own ...string) []string {
	if t.own.folder == "" {
		return t.compileFlags(own...)
	}
	return slices.Concat(t.compileFlags(own...), []string{"-isystem", filepath.Join(t.own.folder, "include")}, rename(t.own.folder, OwnFolderName))
}

// linkFlags precede the runtime's libraries, which the extensions may use.
func (o ownCode) linkFlags() []string {
	if o.folder == "" {
		return nil
	}
	return []string{"-L" + o.folder, "-lcoremesh-own"}
}
