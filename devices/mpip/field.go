package mpip

import (
	"encoding/binary"
	"unsafe"
)

// Word is a little-endian field of 32 bits in a record shared with a guest.
type Word [4]byte

// Long is a little-endian field of 64 bits.
type Long [8]byte

func (w *Word) Get() uint32  { return binary.LittleEndian.Uint32(w[:]) }
func (w *Word) Int() int32   { return int32(w.Get()) }
func (w *Word) Set(v uint32) { binary.LittleEndian.PutUint32(w[:], v) }
func (l *Long) Get() uint64  { return binary.LittleEndian.Uint64(l[:]) }
func (l *Long) Set(v uint64) { binary.LittleEndian.PutUint64(l[:], v) }

// Overlay returns the record at the start of memory, or nil if memory is too
// short. A Record is made of bytes, Words and Longs alone.
func Overlay[Record any](memory []byte) *Record {
	var record *Record
	if uintptr(len(memory)) >= unsafe.Sizeof(*record) {
		record = (*Record)(unsafe.Pointer(unsafe.SliceData(memory)))
	}
	return record
}
