package semihost

import (
	"io"
	"slices"

	"github.com/coremesh/coremesh/machine/semihost/filetree"
)

const maxDescriptors = 1024

// A file is what can be opened: an inode, a standard stream or a device. Only the
// first has positions, and the others ignore them.
type file interface {
	io.ReaderAt
	io.WriterAt
	Status() (filetree.Status, error)
}

// description is an open file description, as POSIX calls it: what one open makes,
// and descriptors refer to.
type description struct {
	file        file
	access      filetree.Access
	appends     bool
	nonBlocking bool
	position    int64
	descriptors int
	entries     []filetree.Entry // of a folder, as of the first read
}

func (d *description) isStream() bool {
	switch d.file.(type) {
	case standardInput, standardOutput, *pipeEnd:
		return true
	}
	return false
}

func (p *Process) descriptors() []*description {
	if p.files == nil {
		p.files = p.streams()
	}
	return p.files
}

func (p *Process) streams() []*description {
	return []*description{
		{file: standardInput{process: p}, access: filetree.MayRead},
		{file: standardOutput{&p.output[0]}, access: filetree.MayWrite},
		{file: standardOutput{&p.output[1]}, access: filetree.MayWrite},
	}
}

// descriptor returns nil for a number that is not in use.
func (p *Process) descriptor(number uint64) *description {
	if table := p.descriptors(); number < uint64(len(table)) {
		return table[number]
	}
	return nil
}

// counted is a file that must know how many descriptors it has.
type counted interface {
	Retain()
	Release() error
}

// freeDescriptor returns the lowest number that is not in use, or an error.
func (p *Process) freeDescriptor() int64 {
	free := slices.Index(p.descriptors(), nil)
	if free < 0 {
		free = len(p.files)
	}
	if uint64(free) >= p.limitOn(limitDescriptors).soft {
		return errTooManyFiles
	}
	return int64(free)
}

// install gives a description the lowest free number, and returns that or an error.
func (p *Process) install(d *description) int64 {
	number := p.freeDescriptor()
	if number < 0 {
		return number
	}
	return p.installAt(uint64(number), d, false)
}

func (p *Process) installAt(number uint64, d *description, closes bool) int64 {
	if number >= p.limitOn(limitDescriptors).soft {
		return errBadFile
	}
	if file, ok := d.file.(counted); ok {
		file.Retain()
	}
	d.descriptors++
	p.close(number)
	p.files = append(p.files, make([]*description, max(int(number)+1-len(p.files), 0))...)
	p.files[number] = d
	return p.setCloseOnExec(int64(number), closes)
}

// setCloseOnExec only keeps the flag for fcntl. It returns the number, which may be an error.
func (p *Process) setCloseOnExec(number int64, closes bool) int64 {
	if !closes || number < 0 {
		delete(p.closesOnExec, uint64(number))
		return number
	}
	if p.closesOnExec == nil {
		p.closesOnExec = map[uint64]bool{}
	}
	p.closesOnExec[uint64(number)] = true
	return number
}

func (p *Process) close(number uint64) int64 {
	d := p.descriptor(number)
	if d == nil {
		return errBadFile
	}
	p.files[number] = nil
	d.descriptors--
	if node, ok := d.file.(*filetree.Inode); ok {
		p.releaseOnClose(node, d)
	}
	if file, ok := d.file.(counted); ok {
		return guestError(file.Release())
	}
	return 0
}

func (p *Process) closeFiles() {
	for number := range p.files {
		p.close(uint64(number))
	}
}
