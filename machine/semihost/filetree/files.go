package filetree

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

// Files is a tree that guests see as "/". Its methods are those of os.Root, and an
// error reaches the guest as the syscall.Errno that it wraps. A file that guests hold
// open may be closed, and opened again by its name.
type Files interface {
	OpenFile(name string, flag int, mode fs.FileMode) (File, error)
	Stat(name string) (fs.FileInfo, error)
	Lstat(name string) (fs.FileInfo, error)
	Mkdir(name string, mode fs.FileMode) error
	Remove(name string) error
	Rename(oldName, newName string) error
}

// File is an open file of Files.
type File interface {
	io.ReadWriteSeeker
	io.Closer
	Stat() (fs.FileInfo, error)
	Truncate(size int64) error
}

type randomAccess interface {
	io.ReaderAt
	io.WriterAt
}

// positioned spares the host's own files a call. A stand-in that embeds one may have a Read or a Write of its own.
func positioned(file File) randomAccess {
	if host, ok := file.(*os.File); ok {
		return host
	}
	return seeking{file}
}

type seeking struct{ File }

func (s seeking) ReadAt(buffer []byte, position int64) (int, error) {
	_, err := s.Seek(position, io.SeekStart)
	if err != nil {
		return 0, err
	}
	size, err := io.ReadFull(s, buffer)
	if err == io.ErrUnexpectedEOF {
		err = io.EOF
	}
	return size, err
}

func (s seeking) WriteAt(text []byte, position int64) (int, error) {
	_, err := s.Seek(position, io.SeekStart)
	if err != nil {
		return 0, err
	}
	return s.Write(text)
}

// storage is Files, with what only a folder of the host can tell.
type storage interface {
	Files
	// resolve returns the one name of a file that exists, however it was reached.
	resolve(name string) string
	// permits returns an error if the host would refuse an access.
	permits(name string, wanted Access) error
	// narrow takes from a file all permissions but these.
	narrow(name string, permissions fs.FileMode) error
	chmod(name string, permissions fs.FileMode) error
	// list returns entries without their inodes, in any order.
	list(name string) ([]Entry, error)
	link(oldName, newName string) error
	symlink(target, name string) error
	readLink(name string) (string, error)
}

// folder is a folder of the host.
type folder struct {
	*os.Root
	realPath string
}

func (f folder) OpenFile(name string, flag int, mode fs.FileMode) (File, error) {
	return f.Root.OpenFile(name, flag, mode)
}

func (f folder) resolve(name string) string {
	target, err := filepath.EvalSymlinks(f.realPath + "/" + name)
	if err != nil {
		return path.Clean(name)
	}
	below, _ := filepath.Rel(f.realPath, target)
	return below
}

func (f folder) permits(name string, wanted Access) error {
	return unix.Access(f.realPath+"/"+name, uint32(wanted&^MayExecute))
}

func (f folder) narrow(name string, permissions fs.FileMode) error {
	info, err := f.Stat(name)
	if err != nil {
		return err
	}
	return f.Chmod(name, info.Mode()&permissions)
}

func (f folder) chmod(name string, permissions fs.FileMode) error { return f.Chmod(name, permissions) }
func (f folder) link(oldName, newName string) error               { return f.Link(oldName, newName) }
func (f folder) symlink(target, name string) error                { return f.Symlink(target, name) }
func (f folder) readLink(name string) (string, error)             { return f.Readlink(name) }

// standIn is a caller's own tree. Its owner keeps the right to read and remove all that guests make.
type standIn struct{ Files }

func (standIn) resolve(name string) string       { return path.Clean(name) }
func (standIn) permits(string, Access) error     { return nil }
func (standIn) narrow(string, fs.FileMode) error { return nil }

func (standIn) chmod(string, fs.FileMode) error { return nil }
func (standIn) link(string, string) error       { return syscall.EPERM }
func (standIn) symlink(string, string) error    { return syscall.EPERM }

func (s standIn) readLink(name string) (string, error) {
	_, err := s.Lstat(name)
	return "", cmp.Or(err, error(syscall.EINVAL))
}

func (s standIn) list(name string) ([]Entry, error) { return listByName(s.Files, name) }

func (s standIn) Mkdir(name string, mode fs.FileMode) error { return s.Files.Mkdir(name, mode|0o700) }
