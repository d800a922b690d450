package semihost

import (
	"io"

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

// descriptor is unused while it has no description. Nothing can exec, so its flag is only kept for fcntl.
type descriptor struct {
	*description
	closesOnExec bool
}

// descriptorTable is a process's, by number.
type descriptorTable []descriptor

// lowestFree returns the first unused number from some number on.
func (t descriptorTable) lowestFree(number uint64) uint64 {
	for number < uint64(len(t)) && t[number].description != nil {
		number++
	}
	return number
}

func (t *descriptorTable) set(number uint64, d descriptor) {
	*t = append(*t, make([]descriptor, max(int(number)+1-len(*t), 0))...)
	(*t)[number] = d
}

// descriptors makes the table on first use, since most ranks of a large chip have none.
func (p *Process) descriptors() descriptorTable {
	if p.files == nil {
		for _, stream := range streams(&p.terminal) {
			p.files = append(p.files, descriptor{description: stream})
		}
	}
	return p.files
}

// descriptor returns nil for a number that is not in use.
func (p *Process) descriptor(number uint64) *description {
	if table := p.descriptors(); number < uint64(len(table)) {
		return table[number].description
	}
	return nil
}

// counted is a file that must know how many descriptors it has.
type counted interface {
	Retain()
	Release() error
}

// freeDescriptor returns the lowest number that is not in use, from some number on, or an error.
func (p *Process) freeDescriptor(from uint64) int64 {
	free := p.descriptors().lowestFree(from)
	if free >= p.limitOn(limitDescriptors).soft {
		return errTooManyFiles
	}
	return int64(free)
}

// install gives a description the lowest free number, and returns that or an error.
func (p *Process) install(d *description) int64 { return p.installFrom(0, descriptor{description: d}) }

func (p *Process) installFrom(from uint64, d descriptor) int64 {
	number := p.freeDescriptor(from)
	if number < 0 {
		return number
	}
	return p.installAt(uint64(number), d)
}

func (p *Process) installAt(number uint64, d descriptor) int64 {
	if number >= p.limitOn(limitDescriptors).soft {
		return errBadFile
	}
	if file, ok := d.file.(counted); ok {
		file.Retain()
	}
	d.descriptors++
	p.close(number)
	p.files.set(number, d)
	return int64(number)
}

// setCloseOnExec returns the number, which may be an error.
func (p *Process) setCloseOnExec(number int64, closes bool) int64 {
	if number >= 0 {
		p.files[number].closesOnExec = closes
	}
	return number
}

func (p *Process) close(number uint64) int64 {
	d := p.descriptor(number)
	if d == nil {
		return errBadFile
	}
	p.files[number] = descriptor{}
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
