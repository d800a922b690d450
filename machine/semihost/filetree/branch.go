package filetree

import (
	"iter"
	"path"
	"strings"
)

// A branch holds the inodes that guests have met at one resolved name and below it,
// so that renaming a folder visits no others.
type branch struct {
	inode *Inode // nil if guests have only passed through
	below map[string]*branch
}

func parts(name string) iter.Seq[string] {
	return strings.FieldsFuncSeq(name, func(r rune) bool { return r == '/' })
}

// find returns the inode of a name, or nil.
func (b *branch) find(name string) *Inode {
	for part := range parts(name) {
		b = b.below[part]
		if b == nil {
			return nil
		}
	}
	return b.inode
}

// grow returns the branch of a name, which it adds if need be.
func (b *branch) grow(name string) *branch {
	for part := range parts(name) {
		if b.below == nil {
			b.below = map[string]*branch{}
		}
		if b.below[part] == nil {
			b.below[part] = &branch{}
		}
		b = b.below[part]
	}
	return b
}

// cut takes out the branch of a name.
func (b *branch) cut(name string) *branch {
	folder, last := path.Split(name)
	parent := b.grow(folder)
	taken := parent.below[last]
	delete(parent.below, last)
	return taken
}

// move gives another name to an inode, and so to all below it.
func (b *branch) move(from, to string) {
	moved := b.cut(from)
	moved.rename(to)
	*b.grow(to) = *moved
}

func (b *branch) rename(name string) {
	if b.inode != nil {
		b.inode.name = name
	}
	for part, inner := range b.below {
		inner.rename(name + "/" + part)
	}
}
