package debuginfo

import (
	"bytes"
	"encoding/binary"
)

// cursor reads DWARF's numbers. Past the end it reads zeros.
type cursor struct {
	bytes []byte
	order binary.ByteOrder
}

func (c *cursor) take(size uint64) []byte {
	size = min(size, uint64(len(c.bytes)))
	taken := c.bytes[:size]
	c.bytes = c.bytes[size:]
	return taken
}

func (c *cursor) fixed(size int) uint64 {
	var padded [8]byte
	if c.order == binary.BigEndian {
		copy(padded[8-size:], c.take(uint64(size)))
	} else {
		copy(padded[:], c.take(uint64(size)))
	}
	return c.order.Uint64(padded[:])
}

func (c *cursor) unsigned() uint64 {
	value, size := binary.Uvarint(c.bytes)
	c.take(uint64(size))
	return value
}

func (c *cursor) signed() int64 {
	before := len(c.bytes)
	value := c.unsigned()
	unused := max(64-7*(before-len(c.bytes)), 0)
	return int64(value) << unused >> unused
}

// text reads up to a zero, and past it.
func (c *cursor) text() (text []byte) {
	text, c.bytes, _ = bytes.Cut(c.bytes, []byte{0})
	return text
}

// sized reads what begins with its length, which also tells the size of the offsets in it.
func (c *cursor) sized() (body cursor, offsetSize uint64) {
	length, offsetSize := c.fixed(4), uint64(4)
	if length == 0xffffffff {
		length, offsetSize = c.fixed(8), 8
	}
	return cursor{c.take(length), c.order}, offsetSize
}
