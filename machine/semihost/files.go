package semihost

import (
	"io"
	"io/fs"
	"os"
)

// Files is a tree that guests see as "/". Its methods are those of os.Root, and an
// error reaches the guest as the syscall.Errno that it wraps.
type Files interface {
	OpenFile(name string, flag int, mode fs.FileMode) (File, error)
	Stat(name string) (fs.FileInfo, error)
	Lstat(name string) (fs.FileInfo, error)
	Mkdir(name string, mode fs.FileMode) error
	Remove(name string) error
	Rename(oldName, newName string) error
}

// File is an open file of Files. It must be comparable, as a pointer is.
type File interface {
	io.ReadWriteSeeker
	io.Closer
	Stat() (fs.FileInfo, error)
	Truncate(size int64) error
}

// folder is a folder of the host.
type folder struct{ *os.Root }

func (f folder) OpenFile(name string, flag int, mode fs.FileMode) (File, error) {
	return f.Root.OpenFile(name, flag, mode)
}
