package semihost

import (
	"cmp"
	"io"
	"math"
	"time"

	"github.com/coremesh/coremesh/machine/semihost/filetree"
)

const (
	maxVectors  = 1024
	closeOnExec = 0o2000000
)

// onFile serves a call whose first argument is a descriptor.
func onFile(serve func(p *Process, c *Call, d *description) int64) callRow {
	return callRow{ordered, func(p *Process, c *Call) int64 {
		d := p.descriptor(c.args[0])
		if d == nil {
			return errBadFile
		}
		return serve(p, c, d)
	}}
}

func descriptorCalls() callTable {
	read := func(p *Process, c *Call) int64 {
		return p.awaitPipe(c, p.read(c.args[0], c.args[1], c.args[2], p.callerFor(c.args[2])))
	}
	write := func(p *Process, c *Call) int64 {
		return p.awaitPipe(c, p.write(c.args[0], c.args[1], c.args[2], p.callerFor(c.args[2])))
	}
	readVector := func(p *Process, c *Call) int64 { return p.awaitPipe(c, p.vectored(c, p.read)) }
	writeVector := func(p *Process, c *Call) int64 { return p.awaitPipe(c, p.vectored(c, p.write)) }
	lastOffset := func(p *Process, c *Call) int64 { return p.offsetArgument(c, 3) }
	splitOffset := func(p *Process, c *Call) int64 { return int64(c.args[3] | c.args[4]<<p.arch.Word().Bits()) }
	nothing := onFile(func(*Process, *Call, *description) int64 { return 0 })
	return callTable{
		"read": {ordered, read}, "write": {ordered, write}, "readv": {ordered, readVector}, "writev": {ordered, writeVector},
		"pread": positioned(read, lastOffset), "pwrite": positioned(write, lastOffset),
		"preadv": positioned(readVector, splitOffset), "pwritev": positioned(writeVector, splitOffset),
		"buffered_write": {ordered, func(p *Process, c *Call) int64 { return p.write(c.args[0], c.args[1], c.args[2], buffered) }},
		"buffered_read":  {ordered, func(p *Process, c *Call) int64 { return p.read(c.args[0], c.args[1], c.args[2], buffered) }},
		"close":          {ordered, func(p *Process, c *Call) int64 { return p.close(c.args[0]) }},
		"lseek":          {ordered, func(p *Process, c *Call) int64 { return p.seek(c.args[0], p.signed(c.args[1]), c.args[2]) }},
		"_llseek": {ordered, func(p *Process, c *Call) int64 {
			position := p.seek(c.args[0], int64(c.args[1]<<32|c.args[2]), c.args[4])
			if position < 0 {
				return position
			}
			return p.storeWide(c.args[3], uint64(position))
		}},
		"ftruncate": {ordered, func(p *Process, c *Call) int64 { return p.truncate(c.args[0], p.offsetArgument(c, 1)) }},
		"fsync":     nothing, "fdatasync": nothing, "fadvise": nothing, "fchown": nothing, "sync": succeeds(),
		"fallocate": answers(errUnsupported), // C libraries then write zeros
		"dup":       onFile(func(p *Process, _ *Call, d *description) int64 { return p.install(d) }),
		"dup2": onFile(func(p *Process, c *Call, d *description) int64 {
			if c.args[0] == c.args[1] {
				return int64(c.args[0])
			}
			return p.installAt(c.args[1], descriptor{description: d})
		}),
		"dup3": onFile(func(p *Process, c *Call, d *description) int64 {
			if c.args[0] == c.args[1] || c.args[2]&^closeOnExec != 0 {
				return errInvalid
			}
			return p.installAt(c.args[1], descriptor{d, c.args[2] != 0})
		}),
		"fcntl": onFile((*Process).control), "ioctl": onFile((*Process).controlDevice), "flock": onFile((*Process).lockFile),
		"getdents64": onFile((*Process).readFolder),
		"pipe2":      {ordered, (*Process).makePipe},
		"pipe": {ordered, func(p *Process, c *Call) int64 { // MIPS's, with a second result
			reader, writer := p.openPipe(0)
			c.state.Reg[p.arch.Syscall.Result+1] = uint64(uint32(writer))
			return reader
		}},
		"pselect6":   {ordered, func(p *Process, c *Call) int64 { return p.selectReady(c, time.Nanosecond) }},
		"_newselect": {ordered, func(p *Process, c *Call) int64 { return p.selectReady(c, time.Microsecond) }},
		"ppoll": {ordered, func(p *Process, c *Call) int64 {
			span, failure := p.loadTimeout(c, c.args[2], time.Nanosecond)
			if failure != 0 {
				return failure
			}
			return p.poll(c, span)
		}},
		"poll": {ordered, func(p *Process, c *Call) int64 {
			if int32(c.args[2]) < 0 {
				return p.poll(c, forever)
			}
			return p.poll(c, time.Duration(c.args[2])*time.Millisecond)
		}},
	}
}

// callerFor knows the stdio of a C library for Linux by its whole blocks, of an odd size.
func (p *Process) callerFor(size uint64) caller { return caller(p.hosted && size%terminalBlock == 0) }

// positioned serves a transfer at an offset of its own.
func positioned(transfer handler, offset func(p *Process, c *Call) int64) callRow {
	return onFile(func(p *Process, c *Call, d *description) int64 {
		if d.isStream() {
			return errIllegalSeek
		} else if offset(p, c) < 0 {
			return errInvalid
		}
		saved := d.position
		d.position = offset(p, c)
		size := transfer(p, c)
		d.position = saved
		return size
	})
}

func (p *Process) vectored(c *Call, transfer func(number, address, size uint64, from caller) int64) (total int64) {
	if c.args[2] > maxVectors {
		return errInvalid
	} else if !p.readable(c.args[1], 2*int(c.args[2])*p.arch.WordSize()) {
		return errFault
	}
	for i := range int(c.args[2]) {
		size := p.loadWord(c.args[1], 2*i+1)
		done := transfer(c.args[0], p.loadWord(c.args[1], 2*i), size, direct)
		if done < 0 {
			return cmp.Or(total, done)
		}
		total += done
		if uint64(done) < size {
			break
		}
	}
	return total
}

func (p *Process) control(c *Call, d *description) int64 {
	const duplicate, getFlags, setFlags, getStatus, setStatus, duplicateClosing = 0, 1, 2, 3, 4, 1030
	bits, value := &p.dialect.openFlags, c.args[2]
	switch c.args[1] {
	case duplicate, duplicateClosing:
		if value >= p.limitOn(limitDescriptors).soft {
			return errInvalid
		}
		return p.installFrom(value, descriptor{d, c.args[1] == duplicateClosing})
	case getFlags:
		return int64(bit(p.files[c.args[0]].closesOnExec))
	case setFlags:
		p.setCloseOnExec(int64(c.args[0]), value&1 != 0)
		return 0
	case getStatus:
		return int64(uint64(d.access.OnHost()) | bit(d.appends)*bits.append | bit(d.nonBlocking)*bits.nonBlocking)
	case setStatus:
		d.appends, d.nonBlocking = value&bits.append != 0, value&bits.nonBlocking != 0
		return 0
	}
	return p.lockRecord(c, d)
}

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}

// controlDevice knows FIONREAD. Nothing is a terminal.
func (p *Process) controlDevice(c *Call, d *description) int64 {
	request := uint64(0x541b)
	if p.dialect.o32 {
		request = 0x467f
	}
	if c.args[1] != request {
		return errNotTerminal
	}
	status, err := d.file.Status()
	waiting := max(status.Size-d.position, 0)
	if end, ok := d.file.(*pipeEnd); ok {
		waiting = int64(end.Len())
	}
	return cmp.Or(guestError(err), p.storeNumbers(c.args[2], 4, uint64(min(waiting, math.MaxInt32))))
}

func (p *Process) readFolder(c *Call, d *description) int64 {
	folder, ok := d.file.(*filetree.Inode)
	if !ok {
		return errNotFolder
	}
	if d.position == 0 || d.entries == nil {
		var err error
		d.entries, err = p.host.tree.List(folder)
		if err != nil && err != io.EOF {
			return guestError(err)
		}
	}
	r := p.record()
	for ; d.position < int64(len(d.entries)); d.position++ {
		const header = 19
		e := d.entries[d.position]
		size := (header + len(e.Name) + 8) &^ 7
		if uint64(len(r.bytes)+size) > c.args[2] {
			return cmp.Or(p.store(c.args[1], r.bytes), int64(len(r.bytes)), errInvalid)
		}
		r = r.u64(e.Inode, uint64(d.position+1)).u16(uint64(size)).numbers(1, uint64(e.Kind>>12)).raw([]byte(e.Name)).padTo(len(r.bytes) + size)
	}
	return cmp.Or(p.store(c.args[1], r.bytes), int64(len(r.bytes)))
}
