package filetree

import (
	"io/fs"
	"path"
	"path/filepath"
	"syscall"
)

// MakeLink writes an absolute target as a relative one, and refuses one outside the root: on
// the host, the link would lead other programs astray.
func (t *Tree) MakeLink(target, name string) error {
	parent := path.Dir(t.entry(name))
	if path.IsAbs(target) {
		target, _ = filepath.Rel(path.Join("/", parent), target)
	}
	if !filepath.IsLocal(path.Join(parent, target)) {
		return syscall.EPERM
	} else if err := t.checkParent(name); err != nil {
		return err
	}
	t.forgetFolders()
	return t.storage.symlink(target, name)
}

// Link gives a file a second name. Its inode is another object, with the same identity.
func (t *Tree) Link(oldName, newName string) error {
	node, _, err := t.LookUp(oldName, false)
	if err != nil {
		return err
	} else if err := t.checkParent(newName); err != nil {
		return err
	} else if err := t.storage.link(oldName, newName); err != nil {
		return err
	}
	node.links++
	t.forgetFolders()
	t.InodeAt(t.entry(newName)).identity = node.identity
	return nil
}

// ChangeMode leaves an open file open to its owner until the last close, like create.
func (n *Inode) ChangeMode(permissions fs.FileMode) error {
	n.created, n.permissions = true, permissions
	if n.name == "" {
		return nil
	}
	if n.references > 0 {
		n.widened, permissions = true, permissions|ownerReadWrite
	}
	return n.tree.storage.chmod(n.name, permissions)
}

// ReadLink returns the target of a symbolic link.
func (t *Tree) ReadLink(name string) (string, error) { return t.storage.readLink(name) }
