package trace

import (
	"encoding/binary"
	"slices"

	"github.com/coremesh/coremesh/sim"
)

// encoder turns events into chunks for a stream.
type encoder struct {
	chunk
	stream *stream
	count  ID
	time   sim.Time // of the last event
	siteTable
}

func appendText(bytes []byte, record byte, text []byte) []byte {
	return append(binary.AppendUvarint(append(bytes, record), uint64(len(text))), text...)
}

// Flush hands what has been recorded to the file, soon.
func (out *encoder) Flush() {
	out.stream.full <- out.chunk
	out.chunk = <-out.stream.free
}

// record is room for one event. A place in it is a byte, which spares all checks of bounds.
type record [1 << 8]byte

func (r *record) put(at uint8, number uint64) uint8 {
	for ; number >= 0x80; at++ {
		r[at], number = byte(number)|0x80, number>>7
	}
	r[at] = byte(number)
	return at + 1
}

func zigzag[N sim.Time | int64](number N) uint64 { return uint64(number<<1 ^ number>>63) }

// begin counts an event, and returns its record and the time since the last.
func (out *encoder) begin(at sim.Time) (r *record, step uint64) {
	r, step = (*record)(out.bytes[len(out.bytes):cap(out.bytes)]), zigzag(at-out.time)
	out.count, out.time = out.count+1, at
	return r, step
}

func (out *encoder) isFull() bool { return cap(out.bytes)-len(out.bytes) < len(record{}) }

func (out *encoder) makeRoom() {
	if len(out.bytes) >= chunkSize/2 {
		out.Flush()
	}
	out.bytes = slices.Grow(out.bytes, chunkSize)
}

func (out *encoder) end(size uint8) { out.bytes = out.bytes[:len(out.bytes)+int(size)] }

// mark writes an event that has no more than a name and a site.
func (out *encoder) mark(kind Kind, lane int32, at sim.Time, name Name, site SiteID) {
	if out.isFull() {
		out.makeRoom()
	}
	r, step := out.begin(at)
	r[0], r[1] = byte(kind), 0
	size := r.put(r.put(2, uint64(lane)), step)
	if name != 0 {
		size, r[1] = r.put(size, uint64(name)), hasName
	}
	if site != 0 {
		size, r[1] = r.put(size, uint64(site)), r[1]|hasSite
	}
	out.end(size)
}

func (out *encoder) event(e *Event) {
	if out.isFull() {
		out.makeRoom()
	}
	r, step := out.begin(e.Time)
	size := r.put(r.put(2, uint64(e.Lane())), step)
	var fields byte
	if e.Duration != 0 {
		size, fields = r.put(size, uint64(e.Duration)), fields|hasDuration
	}
	if e.Since != 0 {
		size, fields = r.put(size, zigzag(e.Time-e.Since)), fields|hasSince
	}
	if e.Cause != 0 {
		size, fields = r.put(size, uint64(out.count-e.Cause)), fields|hasCause
	}
	if e.Size != 0 {
		size, fields = r.put(size, e.Size), fields|hasSize
	}
	if e.Value != 0 {
		size, fields = r.put(size, zigzag(e.Value)), fields|hasValue
	}
	if e.Kind.hasPeer() && e.Peer != NoCore {
		size, fields = r.put(size, uint64(e.Peer)), fields|hasPeer
	}
	if e.Name != 0 {
		size, fields = r.put(size, uint64(e.Name)), fields|hasName
	}
	if e.Site != 0 {
		size, fields = r.put(size, uint64(e.Site)), fields|hasSite
	}
	r[0], r[1] = byte(e.Kind), fields
	out.end(size)
}
