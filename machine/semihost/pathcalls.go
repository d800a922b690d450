package semihost

import (
	"cmp"
	"io/fs"
	"path"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/coremesh/coremesh/machine/semihost/filetree"
)

func pathCalls() callTable {
	at := func(c *Call, i int) pathArg { return pathArg{folder: c.args[i], address: c.args[i+1]} }
	here := func(c *Call, i int) pathArg { return inWorkingFolder(c.args[i]) }
	self := func(c *Call) pathArg { return pathArg{folder: c.args[0], itself: true} }
	table := callTable{}
	for name, serve := range map[string]handler{
		"openat":     func(p *Process, c *Call) int64 { return p.open(at(c, 0), c.args[2], c.args[3]) },
		"statx":      func(p *Process, c *Call) int64 { return p.stat(at(c, 0), c.args[2], c.args[4], statxRecord) },
		"newfstatat": func(p *Process, c *Call) int64 { return p.stat(at(c, 0), c.args[3], c.args[2], p.statRecord) },
		"fstatat64":  func(p *Process, c *Call) int64 { return p.stat(at(c, 0), c.args[3], c.args[2], p.statRecord) },
		"fstat":      func(p *Process, c *Call) int64 { return p.stat(self(c), 0, c.args[1], p.statRecord) },
		"statfs":     func(p *Process, c *Call) int64 { return p.describeFileSystem(c, here(c, 0)) },
		"fstatfs":    func(p *Process, c *Call) int64 { return p.describeFileSystem(c, self(c)) },
		"faccessat":  func(p *Process, c *Call) int64 { return p.access(at(c, 0), c.args[2]) },
		"faccessat2": func(p *Process, c *Call) int64 { return p.access(at(c, 0), c.args[2]) },
		"fchownat":   func(p *Process, c *Call) int64 { return p.access(at(c, 0), 0) },
		"mkdirat":    func(p *Process, c *Call) int64 { return p.makeFolder(at(c, 0), c.args[2]) },
		"unlinkat":   func(p *Process, c *Call) int64 { return p.remove(at(c, 0), c.args[2]) },
		"renameat2":  func(p *Process, c *Call) int64 { return p.rename(at(c, 0), at(c, 2), c.args[4]) },
		"linkat":     func(p *Process, c *Call) int64 { return p.withNames(at(c, 0), at(c, 2), p.host.tree.Link) },
		"symlinkat":  func(p *Process, c *Call) int64 { return p.makeLink(c.args[0], at(c, 1)) },
		"readlinkat": func(p *Process, c *Call) int64 { return p.readLink(at(c, 0), c.args[2], c.args[3]) },
		"fchmodat":   func(p *Process, c *Call) int64 { return p.changeMode(at(c, 0), c.args[2]) },
		"fchmod":     func(p *Process, c *Call) int64 { return p.changeMode(self(c), c.args[1]) },
		"utimensat": func(p *Process, c *Call) int64 {
			return p.setTimes(c, pathArg{c.args[0], c.args[1], c.args[1] == 0})
		},
		"truncate": func(p *Process, c *Call) int64 {
			number := p.openPath(here(c, 0), filetree.OpenRequest{Access: filetree.MayWrite})
			if number < 0 {
				return number
			}
			return cmp.Or(p.truncate(uint64(number), p.offsetArgument(c, 1)), p.close(uint64(number)))
		},
		"chdir":  func(p *Process, c *Call) int64 { return p.changeFolder(here(c, 0)) },
		"fchdir": func(p *Process, c *Call) int64 { return p.changeFolder(self(c)) },
		"getcwd": func(p *Process, c *Call) int64 { return p.workingFolder(c.args[0], c.args[1]) },

		// MIPS still has the forms without a folder.
		"open": func(p *Process, c *Call) int64 { return p.open(here(c, 0), c.args[1], c.args[2]) },
		"creat": func(p *Process, c *Call) int64 {
			return p.open(here(c, 0), 1|p.dialect.openFlags.create|p.dialect.openFlags.truncate, c.args[1])
		},
		"stat64":   func(p *Process, c *Call) int64 { return p.stat(here(c, 0), 0, c.args[1], p.statRecord) },
		"lstat64":  func(p *Process, c *Call) int64 { return p.stat(here(c, 0), atNoFollow, c.args[1], p.statRecord) },
		"access":   func(p *Process, c *Call) int64 { return p.access(here(c, 0), c.args[1]) },
		"chown":    func(p *Process, c *Call) int64 { return p.access(here(c, 0), 0) },
		"mkdir":    func(p *Process, c *Call) int64 { return p.makeFolder(here(c, 0), c.args[1]) },
		"unlink":   func(p *Process, c *Call) int64 { return p.remove(here(c, 0), 0) },
		"rmdir":    func(p *Process, c *Call) int64 { return p.remove(here(c, 0), atRemoveFolder) },
		"rename":   func(p *Process, c *Call) int64 { return p.rename(here(c, 0), here(c, 1), 0) },
		"renameat": func(p *Process, c *Call) int64 { return p.rename(at(c, 0), at(c, 2), 0) },
		"link":     func(p *Process, c *Call) int64 { return p.withNames(here(c, 0), here(c, 1), p.host.tree.Link) },
		"symlink":  func(p *Process, c *Call) int64 { return p.makeLink(c.args[0], here(c, 1)) },
		"readlink": func(p *Process, c *Call) int64 { return p.readLink(here(c, 0), c.args[1], c.args[2]) },
		"chmod":    func(p *Process, c *Call) int64 { return p.changeMode(here(c, 0), c.args[1]) },
	} {
		table[name] = callRow{ordered, serve}
	}
	table["umask"] = callRow{private, func(p *Process, c *Call) int64 {
		old := p.umask
		p.umask = fs.FileMode(c.args[0]).Perm()
		return int64(old)
	}}
	return table
}

// withInode is withPath for a call that needs a file of the tree.
func (p *Process) withInode(arg pathArg, do func(*filetree.Inode, filetree.Status) error) int64 {
	return p.withPath(arg, func(t target) error {
		if t.special == nil {
			node, status, err := p.host.tree.LookUp(t.name, true)
			if err != nil {
				return err
			}
			return do(node, status)
		}
		node, ok := t.special.(*filetree.Inode)
		if !ok {
			return syscall.EPERM
		}
		status, err := node.Status()
		if err != nil {
			return err
		}
		return do(node, status)
	})
}

func (p *Process) changeFolder(arg pathArg) int64 {
	return p.withInode(arg, func(node *filetree.Inode, s filetree.Status) error {
		if s.Mode&filetree.ModeKind != filetree.KindFolder {
			return syscall.ENOTDIR
		} else if s.OwnerAccess()&filetree.MayExecute == 0 {
			return syscall.EACCES
		}
		p.folder = node
		return nil
	})
}

func (p *Process) workingFolder(address, size uint64) int64 {
	name, failure := p.folderName(atWorkingFolder & (1<<32 - 1))
	text := path.Join("/", name) + "\x00"
	if failure == 0 && size < uint64(len(text)) {
		failure = errRange
	}
	if failure != 0 {
		return failure
	}
	return cmp.Or(p.store(address, []byte(text)), int64(len(text)))
}

func (p *Process) changeMode(arg pathArg, mode uint64) int64 {
	return p.withInode(arg, func(node *filetree.Inode, _ filetree.Status) error { return node.ChangeMode(fs.FileMode(mode).Perm()) })
}

// setTimes keeps them for the run. The host's files have the host's.
func (p *Process) setTimes(c *Call, arg pathArg) int64 {
	const now, omit = 1<<30 - 1, 1<<30 - 2
	size := uint64(c.timeField())
	return p.withInode(arg, func(node *filetree.Inode, _ filetree.Status) error {
		for i := range uint64(len(node.Times)) {
			address := c.args[2] + 2*i*size
			t, failure := p.loadTime(c, address, time.Nanosecond)
			switch mark := p.loadNumber(address+size, 4); {
			case c.args[2] == 0 || mark == now:
				node.Times[i] = c.now
			case mark == omit:
			case failure != 0:
				return syscall.EINVAL
			default:
				node.Times[i] = t - epoch
			}
		}
		return nil
	})
}

func (p *Process) makeLink(content uint64, arg pathArg) int64 {
	text, failure := p.loadPath(content)
	if failure != 0 {
		return failure
	}
	return p.withName(arg, syscall.EEXIST, func(name string) error { return p.host.tree.MakeLink(text, name) })
}

func (p *Process) readLink(arg pathArg, address, size uint64) int64 {
	var content string
	text, _ := p.memory.Text(arg.address, maxPath)
	number, err := strconv.ParseUint(strings.TrimPrefix(string(text), "/proc/self/fd/"), 10, 64)
	if d := p.descriptor(number); err == nil && text[0] == '/' && d != nil {
		if node, ok := d.file.(*filetree.Inode); ok {
			content = path.Join("/", node.Name())
		}
	} else if string(text) == "/proc/self/exe" {
		content = "/" + p.layout.Args[0]
	}
	if content == "" {
		failure := p.withName(arg, syscall.EINVAL, func(name string) (err error) {
			content, err = p.host.tree.ReadLink(name)
			return err
		})
		if failure != 0 {
			return failure
		}
	}
	content = content[:min(uint64(len(content)), size)]
	return cmp.Or(p.store(address, []byte(content)), int64(len(content)), errInvalid)
}

// describeFileSystem shows an ext4 of 1 TiB that is half full, whatever the host has.
func (p *Process) describeFileSystem(c *Call, arg pathArg) int64 {
	const kind, all, half, longestName, flagsValid = 0xef53, 1 << 28, 1 << 27, 255, 0x20
	if _, failure := p.lookUp(arg, 0); failure != 0 {
		return failure
	}
	r, size, address := p.record().words(kind, pageSize), c.timeField(), c.args[1]
	if size > p.arch.WordSize() {
		address = c.args[2]
	}
	if p.dialect.o32 {
		r = r.words(pageSize).numbers(size, all, half, all, half, half).u32(0, 0, longestName, flagsValid, 0, 0, 0, 0, 0)
	} else {
		r = r.numbers(size, all, half, half, all, half).u32(0, 0).words(longestName, pageSize, flagsValid, 0, 0, 0, 0)
	}
	return p.store(address, r.bytes)
}
