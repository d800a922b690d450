package semihost

import (
	"io"
	"slices"
	"strings"
)

const maxDescriptors = 1024

// descriptor is an open file or stream. The zero value is a free number.
type descriptor struct {
	file   File
	output *lineWriter
	input  bool
	// constant is a file that is not the host's.
	constant *strings.Reader
}

func (p *Process) descriptors() []descriptor {
	if p.files == nil {
		p.files = p.streams()
	}
	return p.files
}

func (p *Process) streams() []descriptor {
	return []descriptor{{input: true}, {output: &p.output[0]}, {output: &p.output[1]}}
}

func (p *Process) descriptor(number uint64) descriptor {
	if table := p.descriptors(); number < uint64(len(table)) {
		return table[number]
	}
	return descriptor{}
}

// freeDescriptor returns the lowest number that is not in use, or an error.
func (p *Process) freeDescriptor() int64 {
	if free := slices.Index(p.descriptors(), descriptor{}); free >= 0 {
		return int64(free)
	}
	if len(p.files) == maxDescriptors {
		return errTooManyFiles
	}
	p.files = append(p.files, descriptor{})
	return int64(len(p.files) - 1)
}

func (p *Process) close(number uint64) int64 {
	d := p.descriptor(number)
	if d == (descriptor{}) {
		return errBadFile
	}
	p.files[number] = descriptor{}
	if d.file == nil {
		return 0
	}
	return guestError(d.file.Close())
}

func (p *Process) closeFiles() {
	for number := range p.files {
		p.close(uint64(number))
	}
}

func (p *Process) write(number, address, size uint64) int64 {
	d := p.descriptor(number)
	text, err := p.memory.Readable(address, size)
	switch {
	case d.output == nil && d.file == nil:
		return errBadFile
	case err != nil:
		return errFault
	case d.output != nil:
		d.output.write(text)
		return int64(size)
	}
	return transferred(d.file.Write(text))
}

func (p *Process) read(number, address, size uint64) int64 {
	d := p.descriptor(number)
	buffer, err := p.memory.Writable(address, size)
	switch {
	case !d.input && d.file == nil && d.constant == nil:
		return errBadFile
	case err != nil:
		return errFault
	case d.input:
		return int64(p.readInput(buffer))
	case d.constant != nil:
		return transferred(d.constant.Read(buffer))
	}
	return transferred(io.ReadFull(d.file, buffer))
}

func transferred(size int, err error) int64 {
	if size > 0 || err == io.EOF {
		return int64(size)
	}
	return guestError(err)
}

// seekable returns a descriptor's file, or an error.
func (p *Process) seekable(number uint64) (File, int64) {
	switch d := p.descriptor(number); {
	case d == descriptor{}:
		return nil, errBadFile
	case d.file == nil:
		return nil, errIllegalSeek
	default:
		return d.file, 0
	}
}

func (p *Process) seek(number uint64, offset int64, whence uint64) int64 {
	var file io.Seeker
	file, failure := p.seekable(number)
	if constant := p.descriptor(number).constant; constant != nil {
		file = constant
	} else if failure != 0 {
		return failure
	}
	if whence > io.SeekEnd {
		return errInvalid
	}
	position, err := file.Seek(offset, int(whence))
	if err != nil {
		return guestError(err)
	}
	return position
}

func (p *Process) truncate(number uint64, size int64) int64 {
	file, failure := p.seekable(number)
	if failure != 0 {
		return failure
	}
	return guestError(file.Truncate(size))
}
