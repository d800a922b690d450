package filetree

import (
	"cmp"
	"container/list"
	"io"
	"io/fs"
	"os"
	"time"
)

const ownerReadWrite = 0o600

// identity is what the names of one file share.
type identity struct {
	number, links uint64
	// created says that a guest has given it these permissions.
	created     bool
	permissions fs.FileMode
	Times       [2]time.Duration // of access and change, since the epoch
}

// Inode is a file or a folder of the tree, shared by all that have it open. It has a
// handle of the host only while the cache can spare one.
type Inode struct {
	tree *Tree
	*identity
	name string // resolved; empty once it is unlinked

	widened bool // the host's file has more permissions for now

	references int    // descriptors
	access     Access // all that they have asked for
	failure    error  // in giving up a handle, for the next close to report

	handle    File
	appending bool          // the handle is in append mode
	cached    *list.Element // the handle's place in the cache
	// orphan holds the content once there is neither a name nor a handle.
	orphan *memoryFile
}

// Name is the inode's below the root, without links. It is empty once the inode is unlinked.
func (n *Inode) Name() string { return n.name }

// Number is the same for all names of a file.
func (n *Inode) Number() uint64 { return n.number }

// OnHost returns the mode of access for open.
func (a Access) OnHost() int {
	switch a & (MayRead | MayWrite) {
	case MayRead | MayWrite:
		return os.O_RDWR
	case MayWrite:
		return os.O_WRONLY
	}
	return os.O_RDONLY
}

// Open makes sure that the host allows a request, and truncates if that asks for it.
func (n *Inode) Open(r OpenRequest) error {
	if n.name == "" {
		if r.Truncate {
			return n.Truncate(0)
		}
		return nil
	}
	wanted := n.access | r.Access
	flags := wanted.OnHost()
	if r.Truncate {
		flags |= os.O_TRUNC
	}
	file, err := n.tree.handles.open(n.tree.storage, n.name, flags, 0)
	if err != nil {
		return err
	}
	n.access = wanted
	n.attach(file, false)
	return nil
}

func (n *Inode) attach(handle File, appending bool) {
	n.detach()
	n.handle, n.appending = handle, appending
	n.tree.handles.add(n)
}

func (n *Inode) detach() {
	if n.handle != nil {
		n.tree.handles.remove(n)
		n.failure = cmp.Or(n.failure, n.handle.Close())
		n.handle = nil
	}
}

// evict gives up the handle. The content of an unlinked file then has to move to memory.
func (n *Inode) evict(stopped func() bool) {
	if n.name == "" {
		n.orphan = copyToMemory(n.handle, stopped)
	}
	n.detach()
}

// prepareToLoseName gets the handle that has to serve from then on, and to be read if it is evicted.
func (n *Inode) prepareToLoseName() error {
	if n.Open(OpenRequest{Access: MayRead}) == nil {
		return nil
	}
	return n.Open(OpenRequest{})
}

func (n *Inode) loseName() {
	n.links--
	if n.handle == nil {
		n.name = ""
		return
	}
	n.tree.handles.remove(n)
	n.name = ""
	n.tree.handles.add(n)
}

// content returns the file, ready for use until another inode's is asked for. Append
// mode is the host's own, so that other programs may write to the same log.
func (n *Inode) content(appending bool) (File, error) {
	if n.orphan != nil {
		return n.orphan, n.orphan.failure
	}
	if n.handle != nil && (n.appending == appending || n.name == "") {
		n.tree.handles.touch(n)
		return n.handle, nil
	}
	flags := n.access.OnHost()
	if appending {
		flags |= os.O_APPEND
	}
	file, err := n.tree.handles.open(n.tree.storage, n.name, flags, 0)
	if err != nil {
		return nil, err
	}
	n.attach(file, appending)
	return file, nil
}

func (n *Inode) ReadAt(buffer []byte, position int64) (int, error) {
	file, err := n.content(n.appending)
	if err != nil {
		return 0, err
	}
	return positioned(file).ReadAt(buffer, position)
}

func (n *Inode) WriteAt(text []byte, position int64) (int, error) {
	file, err := n.content(false)
	if err != nil {
		return 0, err
	}
	return positioned(file).WriteAt(text, position)
}

// Append also returns the position at which the text starts.
func (n *Inode) Append(text []byte) (int, int64, error) {
	file, err := n.content(true)
	if err != nil {
		return 0, 0, err
	}
	position, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return 0, 0, err
	}
	size, err := file.Write(text)
	return size, position, err
}

func (n *Inode) Truncate(size int64) error {
	file, err := n.content(n.appending)
	if err != nil {
		return err
	}
	return file.Truncate(size)
}

func (n *Inode) Status() (Status, error) {
	file, err := n.content(n.appending)
	if err != nil {
		return Status{}, err
	}
	info, err := file.Stat()
	if err != nil {
		return Status{}, err
	}
	return n.statusFrom(info), nil
}

func (n *Inode) Size() (int64, error) {
	status, err := n.Status()
	return status.Size, err
}

func (n *Inode) Retain() { n.references++ }

func (n *Inode) Release() error {
	n.references--
	if n.references == 0 {
		n.detach()
		if n.widened && n.name != "" {
			n.failure = cmp.Or(n.failure, n.tree.storage.narrow(n.name, n.permissions))
		}
		n.access, n.orphan, n.widened = 0, nil, false
	}
	err := n.failure
	n.failure = nil
	return err
}
