package semihost

import (
	"syscall"

	"github.com/coremesh/coremesh/machine/semihost/console"
	"github.com/coremesh/coremesh/machine/semihost/filetree"
)

// standardInput is a process's end of the input.
type standardInput struct {
	*console.Terminal
	byLine bool
}

func (s standardInput) ReadAt(buffer []byte, _ int64) (int, error) { return s.Read(buffer, s.byLine) }

func (standardInput) WriteAt([]byte, int64) (int, error) { return 0, syscall.EBADF }

func (standardInput) Status() (filetree.Status, error) {
	return filetree.Status{Mode: modeStream, Inode: inodeStdin}, nil
}

// standardOutput is a process's end of the standard output or error.
type standardOutput struct{ *console.Writer }

func (standardOutput) ReadAt([]byte, int64) (int, error) { return 0, syscall.EBADF }

func (s standardOutput) WriteAt(text []byte, _ int64) (int, error) {
	s.Write(text)
	return len(text), nil
}

func (s standardOutput) Status() (filetree.Status, error) {
	return filetree.Status{Mode: modeStream, Inode: inodeStdout + uint64(s.StreamNumber())}, nil
}

// streams returns new descriptions of the three.
func streams(t *console.Terminal) [3]*description {
	return [...]*description{
		{file: standardInput{Terminal: t}, access: filetree.MayRead},
		{file: standardOutput{&t.Writers[0]}, access: filetree.MayWrite},
		{file: standardOutput{&t.Writers[1]}, access: filetree.MayWrite},
	}
}

// unflushable returns how to treat the writes of firmware. It prints by the character and has
// no way to flush, so its lines are kept whole wherever another core could tear them.
func (p *Process) unflushable() caller { return caller(!p.terminal.Alone()) }

// Print adds firmware's text to the process's standard output.
func (p *Process) Print(text []byte) {
	if output := &p.terminal.Writers[0]; p.unflushable() == buffered {
		output.WriteLines(text)
	} else {
		output.Write(text)
	}
}

// printOnce takes 0 for the standard output and 1 for the error, and a buffer.
func (p *Process) printOnce(c *Call) int64 {
	text, err := p.memory.Readable(c.args[1], c.args[2])
	if c.args[0] >= uint64(len(p.terminal.Writers)) {
		return errBadFile
	} else if err != nil {
		return errFault
	}
	p.terminal.PrintOnce(int(c.args[0]), text)
	return int64(len(text))
}
