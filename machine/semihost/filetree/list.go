package filetree

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"slices"
	"syscall"
)

// Entry is a name in a folder.
type Entry struct {
	Name  string
	Kind  uint16
	Inode uint64
}

// List returns a folder's entries in sorted order, after "." and "..".
func (t *Tree) List(folder *Inode) ([]Entry, error) {
	if folder.name == "" {
		return nil, syscall.ENOENT
	}
	entries, err := t.storage.list(folder.name)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Compare(a.Name, b.Name) })
	dots := []Entry{{".", KindFolder, folder.number}, {"..", KindFolder, t.InodeAt(path.Dir(folder.name)).number}}
	for i := range entries {
		entries[i].Inode = t.InodeAt(path.Join(folder.name, entries[i].Name)).number
	}
	return append(dots, entries...), nil
}

func (f folder) list(name string) ([]Entry, error) {
	file, err := f.Root.OpenFile(name, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	found, err := file.ReadDir(0)
	entries := make([]Entry, len(found))
	for i, entry := range found {
		entries[i] = Entry{Name: entry.Name(), Kind: kindOf(entry.Type())}
	}
	return entries, err
}

// Lister is Files that names a folder's entries itself, in any order. Other Files are
// listed by the Readdirnames of an open folder.
type Lister interface {
	List(name string) ([]string, error)
}

// listByName leaves out what Lstat hides.
func listByName(files Files, folder string) (entries []Entry, err error) {
	names, err := namesIn(files, folder)
	for _, name := range names {
		info, err := files.Lstat(path.Join(folder, name))
		if err == nil {
			entries = append(entries, Entry{Name: name, Kind: kindOf(info.Mode())})
		}
	}
	return entries, err
}

func namesIn(files Files, name string) ([]string, error) {
	if lister, ok := files.(Lister); ok {
		return lister.List(name)
	}
	file, err := files.OpenFile(name, os.O_RDONLY, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	folder, ok := file.(interface{ Readdirnames(int) ([]string, error) })
	if !ok {
		return nil, syscall.EACCES
	}
	return folder.Readdirnames(0)
}

func kindOf(mode fs.FileMode) uint16 {
	switch mode.Type() {
	case 0:
		return KindFile
	case fs.ModeDir:
		return KindFolder
	case fs.ModeSymlink:
		return KindLink
	}
	return KindStream
}
