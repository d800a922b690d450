package debuginfo

import (
	"debug/elf"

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
	encoding     uint64
	augmented    bool // its functions' entries have data before their programs
}

// runtimeFrames is the section that exceptions unwind by, which libraries have even when stripped.
// It differs from .debug_frame as in the Linux Standard Base, section 10.6.
const runtimeFrames = ".eh_frame"

// Encodings of the addresses there, of which compilers use these.
const (
	absolute       = 0x00
	relativeSigned = 0x1b // four bytes, from their own address
	indirect       = 0x80
)

// parseFrameTable reads a section of call frame information in the 32-bit format, up to its first flaw.
func parseFrameTable(section *elf.Section, arch *translate.Arch) []frameEntry {
	table, _ := section.Data()
	commonID := uint64(0xffffffff)
	if section.Name == runtimeFrames {
		commonID = 0
	}
	var entries []frameEntry
	commons := map[uint64]*commonEntry{}
	for rest := (cursor{table, arch.ByteOrder()}); len(rest.bytes) > 0; {
		offset := uint64(len(table) - len(rest.bytes))
		body := cursor{rest.take(rest.fixed(4)), rest.order}
		id := body.fixed(4)
		if id == commonID {
			commons[offset] = parseCommonEntry(body, arch.WordSize())
			continue
		}
		if section.Name == runtimeFrames {
			id = offset + 4 - id
		}
		common := commons[id]
		if common == nil {
			continue
		}
		start, size := body.address(common.encoding, arch.WordSize()), body.address(common.encoding, arch.WordSize())
		if start == 0 { // the linker moves dropped functions there
			continue
		}
		if common.encoding == relativeSigned {
			start += section.Addr + offset + 8
		}
		if common.augmented {
			body.take(body.unsigned())
		}
		entries = append(entries, frameEntry{cpu.Range{Start: start, End: start + size}, common, body.bytes})
	}
	return entries
}

func parseCommonEntry(body cursor, wordSize int) *commonEntry {
	version := body.fixed(1)
	augmentation := body.text()
	if version >= 4 {
		body.take(2) // the sizes of an address and a segment selector
	}
	common := &commonEntry{codeScale: body.unsigned(), dataScale: body.signed()}
	if version == 1 {
		common.returnColumn = body.fixed(1)
	} else {
		common.returnColumn = body.unsigned()
	}
	var data cursor
	for _, letter := range augmentation {
		switch {
		case letter == 'z':
			common.augmented, data = true, cursor{body.take(body.unsigned()), body.order}
		case !common.augmented:
			return nil
		case letter == 'P': // the personality routine
			data.address(data.fixed(1)&^indirect, wordSize)
		case letter == 'L':
			data.take(1)
		case letter == 'R':
			common.encoding = data.fixed(1)
		}
	}
	if common.encoding != absolute && common.encoding != relativeSigned {
		return nil
	}
	common.prologue = body.bytes
	return common
}

func (c *cursor) address(encoding uint64, wordSize int) uint64 {
	if encoding == absolute {
		return c.fixed(wordSize)
	}
	return uint64(int32(c.fixed(4)))
}
