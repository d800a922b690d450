package semihost

import (
	"bytes"
	"io"
	"syscall"

	"github.com/coremesh/coremesh/machine/semihost/filetree"
)

// A write waits while a pipe holds maxPipe. That is far more than on Linux, since no other process could drain it.
const maxPipe = 16 << 20

// pipe lies within one process.
type pipe struct {
	bytes.Buffer
	process *Process // whose threads wait for it
	inode   uint64
	ends    [2]int // descriptors, for reading and for writing
}

type pipeEnd struct {
	*pipe
	side int
}

func (e *pipeEnd) Retain() { e.ends[e.side]++ }

func (e *pipeEnd) Release() error {
	e.ends[e.side]--
	e.process.pipeChanged()
	return nil
}

func (e *pipeEnd) Status() (filetree.Status, error) {
	return filetree.Status{Mode: modeStream, Inode: e.inode}, nil
}

func (e *pipeEnd) ReadAt(buffer []byte, _ int64) (int, error) {
	if e.Len() == 0 && e.ends[1] > 0 && len(buffer) > 0 {
		return 0, syscall.EAGAIN
	} else if e.Len() == 0 {
		return 0, io.EOF
	}
	if e.full() {
		e.process.pipeChanged()
	}
	return e.Read(buffer)
}

func (p *pipe) full() bool { return p.Len() >= maxPipe && p.ends[0] > 0 }

func (e *pipeEnd) WriteAt(text []byte, _ int64) (int, error) {
	if e.ends[0] == 0 {
		e.process.raise(e.process.thread(), signalPipe, sentByKill)
		return 0, syscall.EPIPE
	}
	e.process.pipeChanged()
	return e.Write(text)
}

// openPipe returns two descriptors, or an error in place of the first.
func (p *Process) openPipe(flags uint64) (reader, writer int64) {
	shared := &pipe{process: p, inode: p.host.tree.NewNumber()}
	open := func(side int, right filetree.Access) int64 {
		d := &description{file: &pipeEnd{shared, side}, access: right, nonBlocking: flags&p.dialect.openFlags.nonBlocking != 0}
		return p.setCloseOnExec(p.install(d), flags&closeOnExec != 0)
	}
	reader, writer = open(0, filetree.MayRead), open(1, filetree.MayWrite)
	if writer < 0 {
		p.close(uint64(reader))
		return writer, 0
	}
	return reader, writer
}

func (p *Process) makePipe(c *Call) int64 {
	if _, err := p.memory.Writable(c.args[0], 8); err != nil {
		return errFault
	}
	reader, writer := p.openPipe(c.args[1])
	if reader < 0 {
		return reader
	}
	return p.storeNumbers(c.args[0], 4, uint64(reader), uint64(writer))
}

// awaitPipe makes a transfer wait that has found a pipe empty, or full.
func (p *Process) awaitPipe(c *Call, result int64) int64 {
	if result != errAgain || p.descriptor(c.args[0]).nonBlocking {
		return result
	}
	c.restarts = true
	p.waitOnPipes(c, forever)
	return errInterrupted
}
