package semihost

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/coremesh/coremesh/machine/semihost/filetree"
)

const (
	maxPath         = 4096
	atWorkingFolder = -100
	atNoFollow      = 0x100
	atRemoveFolder  = 0x200
	atEmptyPath     = 0x1000
	openAccessMode  = 0o3
)

// pathArg is a path as a call passes it: a folder's descriptor and a string's address.
type pathArg struct {
	folder, address uint64
	// itself stands for the file of the descriptor.
	itself bool
}

func inWorkingFolder(address uint64) pathArg {
	return pathArg{folder: atWorkingFolder & (1<<32 - 1), address: address}
}

// target is what a path leads to: a name in the tree, or else a special file.
type target struct {
	name    string
	special file
}

// withPath calls do with the path's target, and returns its result.
//
// Guests see the root as "/". The host's own name for the root works too, since
// that is what a user puts on a command line.
func (p *Process) withPath(arg pathArg, do func(target) error) int64 {
	if arg.itself {
		d := p.descriptor(arg.folder)
		if d == nil {
			return errBadFile
		}
		return guestError(do(target{special: d.file}))
	}
	path, failure := p.loadPath(arg.address)
	if failure != 0 {
		return failure
	}
	name, foreign := path, false
	switch special, known := p.special(path); {
	case path == "" || known && special == nil:
		return errNoEntry
	case known:
		return guestError(do(target{special: special}))
	case filepath.IsAbs(path):
		below, inside := strings.CutPrefix(path+"/", strings.TrimSuffix(p.host.rootPath, "/")+"/")
		name, foreign = cmp.Or(strings.TrimLeft(strings.TrimSuffix(below, "/"), "/"), "."), !inside
		if foreign && strings.HasPrefix(path, fortranScratch) {
			name = filepath.Base(path)
		}
	case int32(arg.folder) != atWorkingFolder || p.folder != nil:
		folder, failure := p.folderName(arg.folder)
		if failure != 0 {
			return failure
		}
		name = folder + "/" + path
	}
	if p.host.permits != nil && !p.host.permits(p.host.rootPath+"/"+name) {
		return guestError(syscall.EACCES)
	}
	err := do(target{name: name})
	_, numbered := errors.AsType[syscall.Errno](err)
	if err != nil && (!numbered || foreign && errors.Is(err, fs.ErrNotExist)) && !p.host.warnedOfRoot && !(p.hosted && isSystemPath(path)) {
		p.host.warnedOfRoot = true
		p.host.warn("rank %d cannot reach %q: guests see only the files below the working directory, or --root", p.rank, path)
	}
	return guestError(err)
}

// isSystemPath reports whether a path is one at which C libraries look for settings that they can do without.
func isSystemPath(path string) bool {
	return slices.ContainsFunc([]string{"/etc/", "/proc/", "/sys/", "/usr/lib/", "/usr/share/", "/dev/tty"}, func(prefix string) bool {
		return strings.HasPrefix(path, prefix)
	})
}

// withName is withPath for a call that changes the tree, and so fails on a special file.
func (p *Process) withName(arg pathArg, refusal syscall.Errno, do func(name string) error) int64 {
	return p.withPath(arg, func(t target) error {
		if t.special != nil {
			return refusal
		}
		return do(t.name)
	})
}

func (p *Process) folderName(number uint64) (name string, failure int64) {
	node, ok := p.folder, true
	if int32(number) != atWorkingFolder {
		d := p.descriptor(number)
		if d == nil {
			return "", errBadFile
		}
		node, ok = d.file.(*filetree.Inode)
	} else if node == nil {
		return ".", 0
	}
	if !ok {
		return "", errNotFolder
	} else if node.Name() == "" {
		return "", errNoEntry
	}
	return node.Name(), 0
}

func (p *Process) open(path pathArg, flags, mode uint64) int64 {
	if flags&openAccessMode == openAccessMode {
		return errInvalid
	}
	const unnamed = 0o20000000 // O_TMPFILE
	if flags&unnamed != 0 {
		return p.setCloseOnExec(p.openUnnamed(path), flags&closeOnExec != 0)
	}
	bits := &p.dialect.openFlags
	number := p.openPath(path, filetree.OpenRequest{
		Access: [...]filetree.Access{filetree.MayRead, filetree.MayWrite, filetree.MayRead | filetree.MayWrite}[flags&openAccessMode],
		Create: flags&bits.create != 0, Exclusive: flags&bits.exclusive != 0, Truncate: flags&bits.truncate != 0,
		Append: flags&bits.append != 0, FolderOnly: flags&bits.folderOnly != 0, NoFollow: flags&bits.noFollow != 0,
		Permissions: fs.FileMode(mode).Perm() &^ p.umask,
	})
	return p.setCloseOnExec(number, flags&closeOnExec != 0)
}

func (p *Process) openPath(path pathArg, r filetree.OpenRequest) int64 {
	if number := p.freeDescriptor(0); number < 0 {
		return number
	}
	d := &description{access: r.Access, appends: r.Append}
	failure := p.withPath(path, func(t target) (err error) {
		if t.special != nil {
			d.file = t.special
			return t.openSpecial(r)
		}
		d.file, err = p.host.tree.Open(t.name, r)
		return err
	})
	if failure != 0 {
		return failure
	}
	return p.install(d)
}

func (t target) openSpecial(r filetree.OpenRequest) error {
	status, err := t.special.Status()
	if err != nil {
		return err
	} else if err := r.Check(status, status.OwnerAccess()); err != nil {
		return err
	}
	if node, ok := t.special.(*filetree.Inode); ok {
		return node.Open(r)
	}
	return nil
}

func (p *Process) access(path pathArg, mode uint64) int64 {
	if mode > uint64(filetree.MayRead|filetree.MayWrite|filetree.MayExecute) {
		return errInvalid
	}
	wanted := filetree.Access(mode)
	return p.withPath(path, func(t target) error {
		status, err := p.statusOf(t, true)
		switch {
		case err != nil:
			return err
		case wanted&^status.OwnerAccess() != 0:
			return syscall.EACCES
		case t.special != nil:
			return nil
		}
		return p.host.tree.Permits(t.name, wanted)
	})
}

func (p *Process) makeFolder(path pathArg, mode uint64) int64 {
	return p.withName(path, syscall.EEXIST, func(name string) error { return p.host.tree.MakeFolder(name, fs.FileMode(mode).Perm()&^p.umask) })
}

func (p *Process) remove(path pathArg, flags uint64) int64 {
	return p.withName(path, syscall.EACCES, func(name string) error { return p.host.tree.Remove(name, flags&atRemoveFolder != 0) })
}

func (p *Process) rename(from, to pathArg, flags uint64) int64 {
	const noReplace = 1
	if flags&^noReplace != 0 {
		return errInvalid
	}
	if flags != 0 {
		if _, failure := p.lookUp(to, atNoFollow); failure == 0 {
			return errExists
		}
	}
	return p.withNames(from, to, p.host.tree.Rename)
}

func (p *Process) withNames(from, to pathArg, do func(oldName, newName string) error) int64 {
	var oldName string
	failure := p.withName(from, syscall.EACCES, func(name string) error { oldName = name; return nil })
	if failure != 0 {
		return failure
	}
	return p.withName(to, syscall.EACCES, func(name string) error { return do(oldName, name) })
}
