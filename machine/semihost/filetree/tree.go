// Package filetree is the guests' file system, as a kernel sees it: names, inodes and permissions. It
// knows no process and no guest's memory, and shows nothing that would differ between hosts.
package filetree

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"
)

// GuestUmask is the first of each process. It stands in for the host's, which still applies to the host's files.
const GuestUmask = 0o022

const mostFolders = 4096

// Tree is the guests' file system: the files below the root, and an inode for each
// that a guest has met. Its names are relative to the root.
type Tree struct {
	storage storage
	inodes  branch
	next    uint64 // inode number
	handles handleCache
	// folders holds the resolved names of some, since most names share theirs with the last.
	folders map[string]string
}

// New returns the tree below a root, whose path has no links, or else that of standIns. It numbers
// inodes from firstNumber. Long copies end early once stopped says so.
func New(root *os.Root, realPath string, standIns Files, firstNumber uint64, stopped func() bool) *Tree {
	var files storage = folder{root, realPath}
	if standIns != nil {
		files = standIn{standIns}
	} else if realPath == "/" {
		files = wholeHost{folder{root, realPath}}
	}
	return &Tree{
		storage: files, folders: map[string]string{}, next: firstNumber,
		handles: handleCache{capacity: hostHandles(), stopped: stopped},
	}
}

// Permits returns an error if the host would refuse an access.
func (t *Tree) Permits(name string, wanted Access) error { return t.storage.permits(name, wanted) }

// entry resolves all of a name but its last part, which may be a link.
func (t *Tree) entry(name string) string {
	parent, last := path.Split(strings.TrimRight(name, "/"))
	resolved, known := t.folders[parent]
	if !known {
		if len(t.folders) == mostFolders {
			t.forgetFolders()
		}
		resolved = t.storage.resolve(parent + ".")
		t.folders[parent] = resolved
	}
	return path.Join(resolved, last)
}

// forgetFolders follows any change of a folder or a link, by which names may lead elsewhere.
func (t *Tree) forgetFolders() { clear(t.folders) }

// NewNumber returns an unused number for an inode.
func (t *Tree) NewNumber() uint64 {
	t.next++
	return t.next - 1
}

// InodeAt takes a name without links.
func (t *Tree) InodeAt(resolved string) *Inode {
	b := t.inodes.grow(resolved)
	if b.inode == nil {
		b.inode = &Inode{tree: t, identity: &identity{number: t.NewNumber(), links: 1}, name: resolved}
	}
	return b.inode
}

// LookUp finds a name. It follows a link in the last part only if asked.
func (t *Tree) LookUp(name string, follow bool) (*Inode, Status, error) {
	info, err := t.storage.Lstat(name)
	resolve := t.entry
	if err == nil && follow && (info.Mode().Type() == fs.ModeSymlink || strings.HasSuffix(name, "/")) {
		info, err = t.storage.Stat(name)
		resolve = t.storage.resolve
	}
	if err != nil {
		return nil, Status{}, err
	}
	node := t.InodeAt(resolve(name))
	return node, node.statusFrom(info), nil
}

// OpenRequest holds the options of open.
type OpenRequest struct {
	Access                                                    Access
	Create, Exclusive, Truncate, Append, FolderOnly, NoFollow bool
	Permissions                                               fs.FileMode
}

// Check returns why a file that exists cannot be opened, if so.
func (r OpenRequest) Check(status Status, granted Access) error {
	wanted, kind := r.Access, status.Mode&ModeKind
	if r.Truncate {
		wanted |= MayWrite
	}
	switch {
	case r.Create && r.Exclusive:
		return syscall.EEXIST
	case r.FolderOnly && kind != KindFolder:
		return syscall.ENOTDIR
	case kind == KindLink:
		return syscall.ELOOP
	case kind == KindFolder && (r.Create || wanted&MayWrite != 0):
		return syscall.EISDIR
	case wanted&^granted != 0:
		return syscall.EACCES
	}
	return nil
}

// Open finds or creates a file. The caller retains it for each descriptor.
func (t *Tree) Open(name string, r OpenRequest) (*Inode, error) {
	node, status, err := t.LookUp(name, !r.NoFollow && !(r.Create && r.Exclusive))
	if r.Create && errors.Is(err, fs.ErrNotExist) {
		return t.create(name, r)
	} else if err != nil {
		return nil, err
	}
	granted := status.OwnerAccess()
	if status.Mode&ModeKind == KindStream {
		granted = 0 // a pipe or a device would let the host into the run
	}
	if err := r.Check(status, granted); err != nil {
		return nil, err
	}
	return node, node.Open(r)
}

// create leaves the file open to its owner until the last close, so that it can be opened again.
func (t *Tree) create(name string, r OpenRequest) (*Inode, error) {
	if err := t.checkParent(name); err != nil {
		return nil, err
	}
	flags, permissions := r.Access.OnHost(), r.Permissions
	if r.Exclusive {
		flags |= os.O_EXCL
	}
	file, err := t.handles.open(t.storage, name, flags|os.O_CREATE, permissions|ownerReadWrite)
	if err != nil {
		return nil, err
	}
	node, _, err := t.LookUp(name, true)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	node.created, node.permissions, node.widened = true, permissions, permissions&ownerReadWrite != ownerReadWrite
	node.access |= r.Access
	node.attach(file, false)
	return node, nil
}

// checkParent enforces the mode that a guest gave a folder, even where the host would not.
func (t *Tree) checkParent(name string) error {
	const ownerWriteSearch = 0o300
	parent := t.inodes.find(path.Dir(t.entry(name)))
	if parent != nil && parent.created && parent.permissions&ownerWriteSearch != ownerWriteSearch {
		return syscall.EACCES
	}
	return nil
}

func (t *Tree) MakeFolder(name string, permissions fs.FileMode) error {
	if err := t.checkParent(name); err != nil {
		return err
	}
	if err := t.storage.Mkdir(name, permissions); err != nil {
		return err
	}
	t.forgetFolders()
	node := t.InodeAt(t.entry(name))
	node.created, node.permissions = true, permissions
	return nil
}

func (t *Tree) Remove(name string, wantsFolder bool) error {
	node, status, err := t.LookUp(name, false)
	switch isFolder := status.Mode&ModeKind == KindFolder; {
	case err != nil:
		return err
	case isFolder && !wantsFolder:
		return syscall.EISDIR
	case !isFolder && wantsFolder:
		return syscall.ENOTDIR
	}
	if status.Mode&ModeKind != KindFile {
		defer t.forgetFolders()
	}
	return t.unlink(node, func() error { return t.storage.Remove(name) })
}

// unlink calls do, which takes the name from an inode. What is open lives on.
func (t *Tree) unlink(node *Inode, do func() error) error {
	if node.references > 0 {
		if err := node.prepareToLoseName(); err != nil {
			return err
		}
	}
	if err := do(); err != nil {
		return err
	}
	t.inodes.cut(node.name)
	node.loseName()
	return nil
}

func (t *Tree) Rename(oldName, newName string) error {
	node, _, err := t.LookUp(oldName, false)
	if err != nil {
		return err
	} else if err := t.checkParent(newName); err != nil {
		return err
	}
	defer t.forgetFolders()
	from, to := node.name, t.entry(newName)
	rename := func() error { return t.storage.Rename(oldName, newName) }
	switch replaced := t.inodes.find(to); replaced {
	case node:
		return nil
	case nil:
		err = rename()
	default:
		err = t.unlink(replaced, rename)
	}
	if err != nil {
		return err
	}
	t.inodes.move(from, to)
	return nil
}
