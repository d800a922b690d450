package filetree

import (
	"io/fs"
	"time"
)

// The kinds of file, as bits of a mode.
const (
	ModeKind   = 0o170000
	KindStream = 0o010000
	KindDevice = 0o020000
	KindFolder = 0o040000
	KindFile   = 0o100000
	KindLink   = 0o120000
)

// Access is a set of the rights to a file, as the bits of a mode.
type Access uint8

const (
	MayExecute Access = 1 << iota
	MayWrite
	MayRead
)

// Status is all that guests learn of a file: the rest would differ between hosts.
type Status struct {
	Mode         uint16
	Inode        uint64
	Size         int64
	Links        uint64
	Times        [2]time.Duration
	Major, Block uint64
}

// OwnerAccess returns the guests' rights: they own every file.
func (s Status) OwnerAccess() Access { return Access(s.Mode >> 6 & 7) }

// statusFrom takes only the owner's permissions from the host, as the others' show a umask.
func (n *Inode) statusFrom(info fs.FileInfo) Status {
	permissions := info.Mode().Perm() >> 6 * 0o111 &^ GuestUmask
	if n.created {
		permissions = n.permissions
	}
	s := Status{Mode: kindOf(info.Mode()), Inode: n.number, Links: n.links, Times: n.Times}
	switch s.Mode {
	case KindFile:
		s.Size = info.Size()
	case KindLink:
		permissions, s.Size = 0o777, info.Size()
	case KindStream:
		permissions = ownerReadWrite
	}
	s.Mode |= uint16(permissions)
	return s
}
