package semihost

import (
	"io"
	"math"

	"github.com/coremesh/coremesh/machine/semihost/filetree"
)

// transferPiece is the most that moves between two looks at whether the run must stop.
const transferPiece = 1 << 20

// A caller is the program itself, or a stream of its C library.
type caller bool

const (
	direct caller = false
	// buffered writes are no flush: they make room, or end a line. Buffered reads are
	// content with any amount. So the console serves both by the line.
	buffered caller = true
)

// payload returns the buffer of a read or a write, which may lie beyond the process's own memory. Its call is ordered.
func (p *Process) payload(address, size uint64, fills bool) (buffer []byte, err error) {
	if fills {
		buffer, err = p.memory.Writable(address, size)
	} else {
		buffer, err = p.memory.Readable(address, size)
	}
	if err != nil && p.host.Reach != nil {
		return p.host.Reach(p.rank, address, size, fills, err)
	}
	return buffer, err
}

func (p *Process) write(number, address, size uint64, from caller) int64 {
	d := p.descriptor(number)
	text, err := p.payload(address, size, false)
	if d == nil || d.access&filetree.MayWrite == 0 {
		return errBadFile
	} else if err != nil {
		return errFault
	}
	write := d.file.WriteAt
	switch file := d.file.(type) {
	case standardOutput:
		if from == buffered {
			file.WriteLines(text)
			return int64(size)
		}
	case *pipeEnd:
		if file.full() {
			return errAgain
		}
	case *filetree.Inode:
		if d.appends {
			write = func(text []byte, _ int64) (size int, err error) {
				size, d.position, err = file.Append(text)
				return size, err
			}
		}
	}
	done := p.transfer(d, text, write)
	p.syncMappings(d, d.position-max(done, 0), done)
	return done
}

func (p *Process) read(number, address, size uint64, from caller) int64 {
	d := p.descriptor(number)
	buffer, err := p.payload(address, size, true)
	if d == nil || d.access&filetree.MayRead == 0 {
		return errBadFile
	} else if err != nil {
		return errFault
	}
	if _, isInput := d.file.(standardInput); isInput && from == buffered {
		return p.transfer(d, buffer, standardInput{&p.terminal, true}.ReadAt)
	}
	p.syncMappings(d, d.position, int64(size))
	return p.transfer(d, buffer, d.file.ReadAt)
}

// syncMappings keeps a process's reads and writes in step with its own shared mappings.
func (p *Process) syncMappings(d *description, position, size int64) {
	if node, ok := d.file.(*filetree.Inode); ok {
		_ = p.space.SyncFile(node, position, size) // a failure returns at msync, munmap or exit
	}
}

// transfer reads or writes memory in pieces, so that the limits on the host's time and
// memory hold within one call.
func (p *Process) transfer(d *description, memory []byte, move func([]byte, int64) (int, error)) int64 {
	if d.position > math.MaxInt64-int64(len(memory)) {
		return errInvalid
	}
	for done := 0; ; {
		size, err := move(memory[done:min(done+transferPiece, len(memory))], d.position)
		done += size
		d.position += int64(size)
		if done == 0 && err != io.EOF {
			return guestError(err)
		}
		if err != nil || size < transferPiece || done == len(memory) || p.host.stopped() {
			return int64(done)
		}
	}
}

func (p *Process) seek(number uint64, offset int64, whence uint64) int64 {
	d := p.descriptor(number)
	if d == nil {
		return errBadFile
	} else if d.isStream() {
		return errIllegalSeek
	} else if _, ok := d.file.(*device); ok {
		return 0
	}
	switch whence {
	case io.SeekStart:
	case io.SeekCurrent:
		offset += d.position
	case io.SeekEnd:
		status, err := d.file.Status()
		if err != nil {
			return guestError(err)
		}
		offset += status.Size
	default:
		return errInvalid
	}
	if offset < 0 {
		return errInvalid
	}
	d.position = offset
	return offset
}

func (p *Process) truncate(number uint64, size int64) int64 {
	d := p.descriptor(number)
	if d == nil {
		return errBadFile
	}
	node, ok := d.file.(*filetree.Inode)
	if !ok || d.access&filetree.MayWrite == 0 || size < 0 {
		return errInvalid
	}
	return guestError(node.Truncate(size))
}
