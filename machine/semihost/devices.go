package semihost

import (
	"io"
	"path"
	"strconv"
	"strings"
	"syscall"

	"github.com/coremesh/coremesh/internal/arena"
	"github.com/coremesh/coremesh/machine/semihost/filetree"
)

// The inode numbers of what is not the host's.
const (
	inodeStdin = iota + 1
	inodeStdout
	inodeStderr
	inodeNull
	inodeZero
	inodeFull
	inodeRandom
	firstHostInode
)

// device is a character device.
type device struct {
	inode uint64
	read  func([]byte) (int, error)
	full  bool
}

func (d *device) ReadAt(buffer []byte, _ int64) (int, error) { return d.read(buffer) }

func (d *device) WriteAt(text []byte, _ int64) (int, error) {
	if d.full {
		return 0, syscall.ENOSPC
	}
	return len(text), nil
}

func (d *device) Status() (filetree.Status, error) {
	return filetree.Status{Mode: modeDevice, Inode: d.inode}, nil
}

func readNothing([]byte) (int, error) { return 0, io.EOF }

func readZeros(buffer []byte) (int, error) {
	arena.Zero(buffer)
	return len(buffer), nil
}

// special finds the device or the descriptor that a path stands for. Known is false for
// any other path; the file is nil for a descriptor that is closed.
func (p *Process) special(name string) (_ file, known bool) {
	folder, last := path.Split(path.Clean(name))
	switch folder + last {
	case "/dev/null":
		return &device{inode: inodeNull, read: readNothing}, true
	case "/dev/zero":
		return &device{inode: inodeZero, read: readZeros}, true
	case "/dev/full":
		return &device{inode: inodeFull, read: readZeros, full: true}, true
	case "/dev/urandom", "/dev/random":
		return &device{inode: inodeRandom, read: p.readRandom}, true
	case "/dev/stdin":
		return p.behindDescriptor(0)
	case "/dev/stdout":
		return p.behindDescriptor(1)
	case "/dev/stderr":
		return p.behindDescriptor(2)
	}
	if strings.HasPrefix(folder, "/proc/") || strings.HasPrefix(folder, "/sys/") {
		if content := p.systemFile(folder + last); content != "" {
			return constant{strings.NewReader(content)}, true
		}
	}
	number, err := strconv.ParseUint(last, 10, 64)
	if err != nil || folder != "/dev/fd/" && folder != "/proc/self/fd/" {
		return nil, false
	}
	return p.behindDescriptor(number)
}

func (p *Process) behindDescriptor(number uint64) (_ file, known bool) {
	if d := p.descriptor(number); d != nil {
		return d.file, true
	}
	return nil, true
}

// constant is a file that is not the host's.
type constant struct{ *strings.Reader }

func (constant) WriteAt([]byte, int64) (int, error) { return 0, syscall.EBADF }

func (c constant) Status() (filetree.Status, error) {
	return filetree.Status{Mode: filetree.KindFile | 0o444, Size: c.Size()}, nil
}
