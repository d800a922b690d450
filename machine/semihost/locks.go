package semihost

import (
	"io"
	"math"
	"time"

	"github.com/coremesh/coremesh/machine/semihost/filelock"
	"github.com/coremesh/coremesh/machine/semihost/filetree"
	"github.com/coremesh/coremesh/translate/cpu"
)

// fileLocks are those on one file. Those of flock belong to a description, and those of fcntl to a
// process. The two kinds do not meet.
type fileLocks struct {
	whole   filelock.Table[*description]
	records filelock.Table[*Process]
}

func (h *Host) locksOf(n *filetree.Inode) *fileLocks {
	if h.locks[n.Number()] == nil {
		h.locks[n.Number()] = &fileLocks{}
	}
	return h.locks[n.Number()]
}

func wholeFile() cpu.Range { return cpu.Range{End: math.MaxUint64} }

// syncLocked brings shared mappings up to date with what a lock guards, and the reverse. By
// convention a lock may stand for any part of its file.
func (p *Process) syncLocked(n *filetree.Inode) {
	_ = p.space.SyncFile(n, 0, math.MaxInt64) // a failure returns at msync, munmap or exit
}

func release[Owner comparable](p *Process, n *filetree.Inode, t *filelock.Table[Owner], owner Owner, r cpu.Range) {
	owned := t.Release(owner, r)
	if owned {
		p.syncLocked(n)
	}
}

// releaseOnClose frees the locks that end with a descriptor of a file.
func (p *Process) releaseOnClose(n *filetree.Inode, d *description) {
	if locks := p.host.locks[n.Number()]; locks != nil {
		release(p, n, &locks.records, p, wholeFile())
		if d.descriptors == 0 {
			release(p, n, &locks.whole, d, wholeFile())
		}
	}
}

// acquire waits by trying again, at intervals that grow with the wait.
func acquire[Owner comparable](p *Process, c *Call, n *filetree.Inode, t *filelock.Table[Owner], l filelock.Lock[Owner], waits bool) int64 {
	switch _, taken := t.Conflict(l); {
	case taken && !waits:
		return errAgain
	case taken:
		p.lockWait += time.Microsecond + p.lockWait/8
		p.retryAfter(c, p.lockWait)
		return noAnswer
	}
	p.lockWait = 0
	granted := t.Acquire(l)
	if !granted {
		return errNoLocks
	}
	p.syncLocked(n)
	return 0
}

func (p *Process) lockFile(c *Call, d *description) int64 {
	const shared, exclusive, noWait, unlock = 1, 2, 4, 8
	node, ok := d.file.(*filetree.Inode)
	kind := c.args[1] &^ noWait
	l := filelock.Lock[*description]{Range: wholeFile(), Owner: d, Exclusive: kind == exclusive}
	if kind != shared && kind != exclusive && kind != unlock {
		return errInvalid
	} else if !ok {
		return 0
	}
	table := &p.host.locksOf(node).whole
	release(p, node, table, d, l.Range)
	if kind == unlock {
		return 0
	}
	return acquire(p, c, node, table, l, c.args[1]&noWait == 0)
}

func (p *Process) lockRecord(c *Call, d *description) int64 {
	const get, set, setWaiting, exclusive, unlocked = 5, 6, 7, 1, 2
	command, size, address := c.args[1], uint64(p.arch.WordSize()), c.args[2]
	if first := 12 + 21*bit(p.dialect.o32); command-first < 3 { // F_GETLK64
		command, size = command-first+get, 8
	} else if p.dialect.o32 && command == 14 {
		command = get
	}
	node, ok := d.file.(*filetree.Inode)
	kind, whence := p.loadNumber(address, 2), p.loadNumber(address+2, 2)
	if !ok || command < get || command > setWaiting || kind > unlocked || whence > io.SeekEnd {
		return errInvalid
	} else if !p.readable(address, int(3*size)) {
		return errFault
	}
	field := func(i uint64) int64 { return int64(p.loadNumber(address+i*size, size)<<(64-8*size)) >> (64 - 8*size) }
	end, _ := node.Size()
	start, length := [...]int64{0, d.position, end}[whence]+field(1), field(2)
	l := filelock.Lock[*Process]{Range: cpu.Range{Start: uint64(start + min(length, 0)), End: uint64(start + max(length, 0))}, Owner: p, Exclusive: kind == exclusive}
	if length == 0 {
		l.End = math.MaxUint64
	}
	table := &p.host.locksOf(node).records
	switch held, taken := table.Conflict(l); {
	case int64(l.Start) < 0:
		return errInvalid
	case command == get && !taken:
		return p.storeNumbers(address, 2, unlocked)
	case command == get:
		r := p.record().u16(bit(held.Exclusive), io.SeekStart).numbers(int(size), held.Start, held.Size()*bit(held.End != math.MaxUint64))
		return p.store(address, r.u32(uint64(held.Owner.pid())).bytes)
	case kind == unlocked:
		release(p, node, table, p, l.Range)
		return 0
	}
	return acquire(p, c, node, table, l, command == setWaiting)
}
