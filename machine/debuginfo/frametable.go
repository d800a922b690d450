package debuginfo

import (
	"encoding/binary"

	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/cpu"
)

// frameEntry is one function's call frame information (DWARF 5, section 6.4).
type frameEntry struct {
	code cpu.Range
	*commonEntry
	program []byte
}

// commonEntry is the part that several functions share.
type commonEntry struct {
	codeScale    uint64
	dataScale    int64
	returnColumn uint64
	prologue     []byte
}

// parseFrameTable reads a .debug_frame section in the 32-bit format, up to its first flaw.
func parseFrameTable(table []byte, arch *translate.Arch) []frameEntry {
	const commonID = 0xffffffff
	var entries []frameEntry
	commons := map[uint64]*commonEntry{}
	for rest := (cursor{table, arch.ByteOrder()}); len(rest.bytes) > 0; {
		offset := uint64(len(table) - len(rest.bytes))
		body := cursor{rest.take(rest.fixed(4)), rest.order}
		if id := body.fixed(4); id == commonID {
			commons[offset] = parseCommonEntry(body)
		} else if common := commons[id]; common != nil {
			start, size := body.fixed(arch.WordSize()), body.fixed(arch.WordSize())
			if start != 0 { // the linker moves dropped functions there
				entries = append(entries, frameEntry{cpu.Range{Start: start, End: start + size}, common, body.bytes})
			}
		}
	}
	return entries
}

func parseCommonEntry(body cursor) *commonEntry {
	version := body.fixed(1)
	if augmented := body.fixed(1) != 0; augmented {
		return nil
	}
	if version >= 4 {
		body.take(2) // the sizes of an address and a segment selector
	}
	common := &commonEntry{codeScale: body.unsigned(), dataScale: body.signed()}
	if version == 1 {
		common.returnColumn = body.fixed(1)
	} else {
		common.returnColumn = body.unsigned()
	}
	common.prologue = body.bytes
	return common
}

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
