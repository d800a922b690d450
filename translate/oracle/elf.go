package oracle

import (
	"debug/elf"
	"encoding/binary"
	"io"

	"github.com/coremesh/coremesh/translate/cpu"
)

// pageSize is the largest of any guest.
const pageSize = 8192

// WriteELF writes the image of a program that is not Wild as an executable file.
func (t *Target) WriteELF(w io.Writer, m *Image) error {
	var file struct {
		Header   elf.Header32
		Segments [2]elf.Prog32
	}
	file.Header = elf.Header32{
		Type: uint16(elf.ET_EXEC), Machine: uint16(t.Arch.Machine), Version: uint32(elf.EV_CURRENT),
		Entry: uint32(m.Entry), Flags: t.elfFlags,
		Ehsize: uint16(binary.Size(file.Header)), Phoff: uint32(binary.Size(file.Header)),
		Phentsize: uint16(binary.Size(file.Segments[0])), Phnum: uint16(len(file.Segments)),
	}
	order := elf.ELFDATA2LSB
	if t.Arch.BigEndian {
		order = elf.ELFDATA2MSB
	}
	copy(file.Header.Ident[:], append([]byte(elf.ELFMAG), byte(elf.ELFCLASS32), byte(order), byte(elf.EV_CURRENT)))

	ram := m.Layout.Readable
	segment := func(r cpu.Range, flags elf.ProgFlag) elf.Prog32 {
		return elf.Prog32{
			Type: uint32(elf.PT_LOAD), Flags: uint32(elf.PF_R | flags), Align: pageSize,
			Off: uint32(pageSize + r.Start - ram.Start), Vaddr: uint32(r.Start), Paddr: uint32(r.Start),
			Filesz: uint32(r.Size()), Memsz: uint32(r.Size()),
		}
	}
	codeFlags := elf.PF_X
	if m.Mutable.Size() > 0 {
		codeFlags |= elf.PF_W
	}
	file.Segments[0] = segment(cpu.Range{Start: ram.Start, End: ram.Start + stackOffset}, codeFlags)
	file.Segments[1] = segment(cpu.Range{Start: ram.Start + stackOffset, End: ram.End}, elf.PF_W)

	headers := make([]byte, pageSize)
	if _, err := binary.Encode(headers, t.Arch.ByteOrder(), file); err != nil {
		return err
	}
	_, err := w.Write(append(headers, m.RAM...))
	return err
}
