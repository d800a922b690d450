package semihost

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

const (
	maxPath          = 4096
	atWorkingFolder  = -100
	atRemoveFolder   = 0x200
	openAccessMode   = 0o3
	newFileMode      = 0o666
	newFolderMode    = 0o777
	workingFolderNUL = "/\x00"
)

// pathArg is a path as a call passes it: a folder's descriptor and a string's address.
type pathArg struct{ folder, address uint64 }

// withPath calls do with the path's name below the root, and returns its result.
//
// Guests see the root as "/". The host's own name for the root works too, since
// that is what a user puts on a command line.
func (p *Process) withPath(arg pathArg, do func(name string) error) int64 {
	text, ok := p.memory.Text(arg.address, maxPath)
	if !ok {
		return errFault
	}
	path := string(text)
	name, foreign := path, false
	switch {
	case path == "":
		return errNoEntry
	case filepath.IsAbs(path):
		below, inside := strings.CutPrefix(path, strings.TrimSuffix(p.host.rootPath, "/")+"/")
		name, foreign = cmp.Or(strings.TrimLeft(below, "/"), "."), !inside
	case int32(arg.folder) != atWorkingFolder:
		return errBadFile
	}
	err := do(name)
	_, numbered := errors.AsType[syscall.Errno](err)
	if err != nil && (!numbered || foreign && errors.Is(err, fs.ErrNotExist)) && !p.host.warnedOfRoot {
		p.host.warnedOfRoot = true
		p.host.warn("rank %d cannot reach %q: guests see only the files below the working directory, or --root", p.rank, path)
	}
	return guestError(err)
}

func (p *Process) open(path pathArg, flags uint64) int64 {
	if flags&openAccessMode == openAccessMode {
		return errInvalid
	}
	return p.openOnHost(path, p.dialect.openFlags.onHost(flags))
}

func (p *Process) openOnHost(path pathArg, flags int) int64 {
	number := p.freeDescriptor()
	if number < 0 {
		return number
	}
	return cmp.Or(p.withPath(path, func(name string) error {
		file, err := p.host.files.OpenFile(name, flags|syscall.O_NONBLOCK, newFileMode) // opening a pipe must not hang
		if err != nil {
			return err
		}
		if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() && !info.IsDir() {
			file.Close()
			return syscall.EACCES // a pipe or a device would let the host into the run
		}
		p.files[number].file = file
		return nil
	}), number)
}

func (o openFlags) onHost(flags uint64) int {
	host := [...]int{os.O_RDONLY, os.O_WRONLY, os.O_RDWR}[flags&openAccessMode]
	for guest, flag := range map[uint64]int{
		o.create: os.O_CREATE, o.exclusive: os.O_EXCL, o.truncate: os.O_TRUNC,
		o.append: os.O_APPEND, o.folderOnly: syscall.O_DIRECTORY,
	} {
		if flags&guest != 0 {
			host |= flag
		}
	}
	return host
}

func (p *Process) access(path pathArg) int64 {
	return p.withPath(path, func(name string) error {
		_, err := p.host.files.Stat(name)
		return err
	})
}

func (p *Process) makeFolder(path pathArg) int64 {
	return p.withPath(path, func(name string) error { return p.host.files.Mkdir(name, newFolderMode) })
}

func (p *Process) remove(path pathArg, flags uint64) int64 {
	return p.withPath(path, func(name string) error {
		info, err := p.host.files.Lstat(name)
		switch wantsFolder := flags&atRemoveFolder != 0; {
		case err != nil:
			return err
		case info.IsDir() && !wantsFolder:
			return syscall.EISDIR
		case !info.IsDir() && wantsFolder:
			return syscall.ENOTDIR
		}
		return p.host.files.Remove(name)
	})
}

func (p *Process) rename(from, to pathArg, flags uint64) int64 {
	if flags != 0 {
		return errInvalid
	}
	var oldName string
	if failure := p.withPath(from, func(name string) error { oldName = name; return nil }); failure != 0 {
		return failure
	}
	return p.withPath(to, func(name string) error { return p.host.files.Rename(oldName, name) })
}

func (p *Process) workingFolder(address, size uint64) int64 {
	if size < uint64(len(workingFolderNUL)) {
		return errRange
	}
	return cmp.Or(p.store(address, []byte(workingFolderNUL)), int64(len(workingFolderNUL)))
}
