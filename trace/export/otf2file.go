package export

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/bits"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/coremesh/coremesh/sim"
)

// OTF2's files are made of chunks of one size, of which only the last may be short.
const (
	eventChunk, definitionChunk = 256 << 10, 1 << 20

	endOfBuffer, endOfFile, chunkHeader, timestampRecord = 1, 2, 3, 5
	littleEndian                                         = 0x42
	// lastEventAt is where a chunk's header has the number of its last event.
	lastEventAt   = 10
	timestampSize = 9

	undefined32, undefined64 = math.MaxUint32, math.MaxUint64
)

// record is OTF2's encoding of fields.
type record []byte

func (r record) u8(value uint8) record { return append(r, value) }

// u64 is a count of bytes and then those. The undefined value is one byte of ones.
func (r record) u64(value uint64) record {
	if value == undefined64 {
		return append(r, 0xff)
	}
	return r.i64(int64(value))
}

func (r record) u32(value uint32) record {
	if value == undefined32 {
		return append(r, 0xff)
	}
	return r.i64(int64(value))
}

func (r record) i64(value int64) record {
	size := (bits.Len64(uint64(value)) + 7) / 8
	return append(r, byte(size)).full64(uint64(value))[:len(r)+1+size]
}

func (r record) full64(value uint64) record { return binary.LittleEndian.AppendUint64(r, value) }

func (r record) full32(value uint32) record { return binary.LittleEndian.AppendUint32(r, value) }

func (r record) text(text string) record { return append(append(r, text...), 0) }

// sized appends a record's type, the length of its fields, and these.
func (r record) sized(kind uint8, fields record) record {
	r = append(r, kind, uint8(min(len(fields), math.MaxUint8)))
	if len(fields) >= math.MaxUint8 {
		r = r.full64(uint64(len(fields)))
	}
	return append(r, fields...)
}

// chunkedFile writes one file of an archive after the other, and keeps the first error.
type chunkedFile struct {
	file   *os.File
	chunk  record
	events uint64
	// time is that of the chunk's last event, or negative.
	time sim.Time
	err  error
}

func newChunkedFile(chunkSize int) *chunkedFile {
	return &chunkedFile{chunk: make(record, 0, chunkSize)}
}

func (f *chunkedFile) open(path string) {
	file, err := os.Create(path)
	f.file, f.err, f.events = file, cmp.Or(f.err, err), 0
	f.beginChunk()
}

func (f *chunkedFile) beginChunk() {
	f.chunk, f.time = f.chunk[:0].u8(chunkHeader).u8(littleEndian).full64(f.events+1).full64(0), -1
}

func (f *chunkedFile) writeChunk() {
	binary.LittleEndian.PutUint64(f.chunk[lastEventAt:], f.events)
	if f.err == nil {
		_, f.err = f.file.Write(f.chunk)
	}
}

// reserve leaves room for the bytes that end a file too. Zeros end a chunk.
func (f *chunkedFile) reserve(size int) {
	if used := len(f.chunk); used+size+2 > cap(f.chunk) {
		f.chunk = f.chunk[:cap(f.chunk)]
		clear(f.chunk[used:])
		f.writeChunk()
		f.beginChunk()
	}
}

func (f *chunkedFile) define(definition record) {
	f.reserve(len(definition))
	f.chunk = append(f.chunk, definition...)
}

func (f *chunkedFile) addEvent(time sim.Time, event record) {
	// The reader wants room for the longest form of a record.
	const slack = 8
	f.reserve(timestampSize + len(event) + slack)
	if time != f.time {
		f.chunk, f.time = f.chunk.u8(timestampRecord).full64(uint64(time)), time
	}
	f.chunk = append(f.chunk, event...)
	f.events++
}

func (f *chunkedFile) close() {
	f.chunk = append(f.chunk, endOfFile, endOfBuffer)
	f.writeChunk()
	f.err = cmp.Or(f.err, f.file.Close())
}

// archive names the parts of an OTF2 archive by the path of its folder of events.
type archive string

// archiveAt takes the path of an anchor file, or else that of a folder to hold the archive.
func archiveAt(path string) archive {
	if base, ok := strings.CutSuffix(path, ".otf2"); ok && !strings.HasSuffix("/"+base, "/") {
		return archive(base)
	}
	return archive(filepath.Join(path, "traces"))
}

func (a archive) anchor() string      { return string(a) + ".otf2" }
func (a archive) definitions() string { return string(a) + ".def" }

func (a archive) local(lane int32, extension string) string {
	return filepath.Join(string(a), fmt.Sprint(lane, extension))
}

// parts returns the files that there are of an archive, the anchor first. Their names follow
// from the user's, so it refuses if any of them is something else.
func (a archive) parts(input fs.FileInfo) ([]string, error) {
	inTheWay := func(path string) error {
		return fmt.Errorf("%s is in the way, and no part of an OTF2 archive: give -o another name", path)
	}
	entries, err := os.ReadDir(string(a))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, inTheWay(string(a))
	}
	candidates, local := []string{a.anchor(), a.definitions()}, regexp.MustCompile(`^\d+\.(evt|def)$`)
	for _, entry := range entries {
		path := filepath.Join(string(a), entry.Name())
		candidates = append(candidates, path)
		if !local.MatchString(entry.Name()) {
			return nil, inTheWay(path)
		}
	}
	var parts []string
	for _, path := range candidates {
		switch info, err := os.Stat(path); {
		case err != nil:
			continue
		case os.SameFile(info, input):
			return nil, errOwnInput
		case !info.Mode().IsRegular() || path != a.anchor() && !startsChunk(path):
			return nil, inTheWay(path)
		}
		parts = append(parts, path)
	}
	return parts, nil
}

func startsChunk(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var first [1]byte
	_, err = file.Read(first[:])
	return err == nil && first[0] == chunkHeader
}

// replace has fill make an archive aside, and then moves it into place. Readers start
// from the anchor, so the old one goes first and the new one comes last.
func (a archive) replace(in *source, fill func(archive) error) (err error) {
	old, err := a.parts(in.file)
	if err != nil {
		return err
	}
	folder := filepath.Dir(string(a))
	if os.Mkdir(folder, 0o777) == nil {
		defer func() {
			if err != nil {
				os.Remove(folder)
			}
		}()
	}
	in.scratch, err = os.MkdirTemp(folder, ".coremesh-export")
	if err != nil {
		return unwritable(err)
	}
	defer os.RemoveAll(in.scratch)
	fresh := archiveAt(in.scratch)
	err = os.Mkdir(string(fresh), 0o777)
	if err == nil {
		err = fill(fresh)
	}
	for _, path := range append(old, string(a)) {
		if err != nil {
			return err
		}
		err = os.Remove(path)
		if errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
	}
	for _, suffix := range []string{"", ".def", ".otf2"} {
		if err == nil {
			err = os.Rename(string(fresh)+suffix, string(a)+suffix)
		}
	}
	return err
}
