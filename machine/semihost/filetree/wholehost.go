package filetree

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
)

// wholeHost is the folder "/". Nothing can leave it, so unlike os.Root it follows absolute links,
// and passes through folders that it may not list. It hides the folders in which the kernel
// shows the host's state and the simulator's memory.
type wholeHost struct{ folder }

func isKernels(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	return top == "proc" || top == "sys" || top == "dev" && !strings.HasPrefix(name+"/", "dev/shm/")
}

// entry returns the host's path for a name, whose last part is not followed.
func (w wholeHost) entry(name string) (string, error) {
	parent, last := path.Split(strings.TrimRight(name, "/"))
	if isKernels(path.Join(w.resolve(parent+"."), last)) {
		return "", syscall.ENOENT
	}
	return "/" + name, nil
}

func (w wholeHost) target(name string) (string, error) {
	real, err := filepath.EvalSymlinks("/" + name)
	hidden := err == nil && isKernels(real[1:])
	if err != nil { // only the kernel's own links lead to a file that has no path
		_, err = os.Stat("/" + name)
		hidden = err == nil
	}
	if hidden {
		return "", syscall.ENOENT
	}
	return w.entry(name)
}

func (w wholeHost) OpenFile(name string, flag int, mode fs.FileMode) (File, error) {
	path, err := w.target(name)
	if err != nil {
		return nil, err
	}
	return os.OpenFile(path, flag, mode)
}

func (w wholeHost) Stat(name string) (fs.FileInfo, error) {
	path, err := w.target(name)
	if err != nil {
		return nil, err
	}
	return os.Stat(path)
}

func (w wholeHost) Lstat(name string) (fs.FileInfo, error) {
	path, err := w.entry(name)
	if err != nil {
		return nil, err
	}
	return os.Lstat(path)
}

func (w wholeHost) Mkdir(name string, mode fs.FileMode) error {
	return w.change(name, func(path string) error { return os.Mkdir(path, mode) })
}

func (w wholeHost) Remove(name string) error { return w.change(name, os.Remove) }

func (w wholeHost) Rename(oldName, newName string) error {
	return w.change(oldName, func(from string) error {
		return w.change(newName, func(to string) error { return syscall.Rename(from, to) })
	})
}

func (w wholeHost) change(name string, do func(path string) error) error {
	path, err := w.entry(name)
	if err != nil {
		return err
	}
	return do(path)
}

func (w wholeHost) narrow(name string, permissions fs.FileMode) error {
	info, err := w.Stat(name)
	if err != nil {
		return err
	}
	return os.Chmod("/"+name, info.Mode()&permissions)
}

func (w wholeHost) list(name string) ([]Entry, error) { return listByName(w, name) }

func (w wholeHost) chmod(name string, permissions fs.FileMode) error {
	path, err := w.target(name)
	if err != nil {
		return err
	}
	return os.Chmod(path, permissions)
}

func (w wholeHost) link(oldName, newName string) error {
	return w.change(oldName, func(from string) error {
		return w.change(newName, func(to string) error { return os.Link(from, to) })
	})
}

func (w wholeHost) symlink(target, name string) error {
	return w.change(name, func(path string) error { return os.Symlink(target, path) })
}

func (w wholeHost) readLink(name string) (string, error) {
	path, err := w.entry(name)
	if err != nil {
		return "", err
	}
	return os.Readlink(path)
}
