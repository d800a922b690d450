package filetree

import (
	"io"
	"io/fs"
	"maps"
	"syscall"

	"github.com/coremesh/coremesh/internal/arena"
)

const (
	pageSize = 4 << 10
	// copyPiece is the most that moves between two looks at whether the run must stop.
	copyPiece = 1 << 20
)

// memoryFile is a File in the simulator's memory. Holes take none.
type memoryFile struct {
	original       fs.FileInfo
	pages          map[int64]*[pageSize]byte
	size, position int64
	failure        error // in reading the original
}

func copyToMemory(source File, stopped func() bool) *memoryFile {
	f := &memoryFile{pages: map[int64]*[pageSize]byte{}}
	f.original, f.failure = source.Stat()
	if f.failure == nil && !f.original.IsDir() {
		f.failure = f.load(source, stopped)
	}
	return f
}

func (f *memoryFile) load(source File, stopped func() bool) error {
	_, err := source.Seek(0, io.SeekStart)
	for err == nil && !stopped() {
		_, err = io.CopyN(f, source, copyPiece)
	}
	if err == io.EOF {
		return nil
	}
	return syscall.EIO
}

func (f *memoryFile) Read(buffer []byte) (int, error) {
	if f.position >= f.size {
		return 0, io.EOF
	}
	offset := f.position % pageSize
	part := buffer[:min(int64(len(buffer)), pageSize-offset, f.size-f.position)]
	if page := f.pages[f.position/pageSize]; page != nil {
		copy(part, page[offset:])
	} else {
		clear(part)
	}
	f.position += int64(len(part))
	return len(part), nil
}

func (f *memoryFile) Write(text []byte) (int, error) {
	for rest := text; len(rest) > 0; {
		index, offset := f.position/pageSize, f.position%pageSize
		part := rest[:min(int64(len(rest)), pageSize-offset)]
		if f.pages[index] == nil && !arena.IsZero(part) {
			f.pages[index] = new([pageSize]byte)
		}
		if page := f.pages[index]; page != nil {
			copy(page[offset:], part)
		}
		f.position += int64(len(part))
		f.size, rest = max(f.size, f.position), rest[len(part):]
	}
	return len(text), nil
}

func (f *memoryFile) Seek(offset int64, whence int) (int64, error) {
	f.position = offset + [...]int64{io.SeekStart: 0, io.SeekCurrent: f.position, io.SeekEnd: f.size}[whence]
	return f.position, nil
}

func (f *memoryFile) Truncate(size int64) error {
	maps.DeleteFunc(f.pages, func(index int64, _ *[pageSize]byte) bool { return index*pageSize >= size })
	if last := f.pages[size/pageSize]; last != nil {
		clear(last[size%pageSize:])
	}
	f.size = size
	return nil
}

func (f *memoryFile) Stat() (fs.FileInfo, error) { return resized{f.original, f.size}, nil }
func (f *memoryFile) Close() error               { return nil }

type resized struct {
	fs.FileInfo
	size int64
}

func (r resized) Size() int64 { return r.size }
