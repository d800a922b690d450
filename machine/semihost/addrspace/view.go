package addrspace

import (
	"bytes"
	"io"

	"github.com/coremesh/coremesh/internal/arena"
	"github.com/coremesh/coremesh/translate/cpu"
)

// File is what can be mapped.
type File interface {
	io.ReaderAt
	io.WriterAt
	Size() (int64, error)
	// Retain keeps the file open until a matching Release.
	Retain()
	Release() error
}

// View is a file as one call of mmap shows it. The guest works on a copy.
type View struct {
	File File
	// Shared says that the copy and the file are kept alike, and Writable that the file may change by that.
	Shared, Writable bool
	// agreed holds, by position, the pages as they were when the two were last alike, but for
	// those of zeros. Only bytes that differ from it go back, so that ranks can share a page.
	agreed map[int64][]byte
	mapped uint64 // bytes
}

func (v *View) retain(size uint64) {
	if v == nil {
		return
	}
	if v.mapped == 0 {
		v.File.Retain()
	}
	v.mapped += size
}

func (v *View) release(size uint64) {
	if v == nil {
		return
	}
	v.mapped -= size
	if v.mapped == 0 {
		_ = v.File.Release() // as on Linux, only close reports a late failure
	}
}

func (v *View) writesBack() bool { return v != nil && v.Shared && v.Writable }

func (v *View) agree(position int64, page []byte) {
	switch {
	case !v.writesBack():
	case arena.IsZero(page):
		delete(v.agreed, position)
	case v.agreed == nil:
		v.agreed = map[int64][]byte{position: bytes.Clone(page)}
	default:
		v.agreed[position] = append(v.agreed[position][:0], page...)
	}
}

// load makes a mapping show its file, with zeros past the end.
func (s *Space) load(m Mapping) error {
	if m.View == nil {
		return nil
	}
	memory := s.bytes(m.Range)
	buffer := make([]byte, min(piece, len(memory)))
	for done := 0; done < len(memory) && !s.stopped(); done += len(buffer) {
		buffer = buffer[:min(len(buffer), len(memory)-done)]
		size, err := m.View.File.ReadAt(buffer, m.Offset+int64(done))
		if err != nil && err != io.EOF {
			return err
		}
		clear(buffer[size:])
		for at := 0; at < len(buffer); at += PageSize {
			page, content := memory[done+at:][:PageSize], buffer[at:][:PageSize]
			if !bytes.Equal(page, content) {
				copy(page, content)
			}
			m.View.agree(m.Offset+int64(done+at), content)
		}
	}
	return nil
}

// WriteBack gives shared files the changes that the guest has made in r.
func (s *Space) WriteBack(r cpu.Range) error {
	for _, m := range s.Within(r) {
		if err := s.writeBack(m.part(r)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Space) writeBack(m Mapping) error {
	if !m.View.writesBack() {
		return nil
	}
	size, err := m.View.File.Size()
	memory := s.bytes(m.Range)
	for at := 0; err == nil && at < len(memory) && m.Offset+int64(at) < size; at += PageSize {
		err = m.View.writePage(m.Offset+int64(at), memory[at:][:PageSize], size)
	}
	return err
}

func (v *View) writePage(position int64, page []byte, fileSize int64) error {
	var old, merged [PageSize]byte
	copy(old[:], v.agreed[position])
	if bytes.Equal(page, old[:]) {
		return nil
	}
	inFile := merged[:min(PageSize, fileSize-position)]
	if _, err := v.File.ReadAt(inFile, position); err != nil {
		return err
	}
	for i, b := range page {
		if b != old[i] {
			merged[i] = b
		}
	}
	v.agree(position, page)
	_, err := v.File.WriteAt(inFile, position)
	return err
}

// Sync makes the shared mappings in r and their files alike.
func (s *Space) Sync(r cpu.Range) error {
	for _, m := range s.Within(r) {
		if err := s.sync(m.part(r)); err != nil {
			return err
		}
	}
	return nil
}

// SyncFile is Sync for whatever shows size bytes at a position in a file.
func (s *Space) SyncFile(file File, position, size int64) error {
	if !s.hasShared {
		return nil
	}
	for _, m := range s.mappings.all {
		if m.View == nil || m.View.File != file {
			continue
		}
		from, to := max(position-m.Offset, 0), min(position-m.Offset+size, int64(m.Size()))
		if from >= to {
			continue
		}
		pages := cpu.Range{Start: m.Start + uint64(from)&^(PageSize-1), End: m.Start + RoundUp(uint64(to))}
		if err := s.sync(m.part(pages)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Space) sync(m Mapping) error {
	if m.View == nil || !m.View.Shared {
		return nil
	} else if err := s.writeBack(m); err != nil {
		return err
	}
	return s.load(m)
}
