// Package image reads a statically linked ELF executable and says where its
// parts go in a core's RAM. It trusts nothing in the file.
package image

import (
	"bytes"
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/dustin/go-humanize/english"

	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/cpu"
)

// Image is a program, ready to be loaded into any number of cores.
type Image struct {
	Name     string // for messages
	Arch     *translate.Arch
	File     *elf.File
	Entry    uint64
	Segments []Segment // in order of address
	// StackTop is where the program wants its stack to end, or 0.
	StackTop uint64
	// ExecutableStack says that it may run code there, as for pointers to nested functions.
	ExecutableStack bool
	Headers         Headers
	// Relocated is the data that a C library makes read-only once it has started.
	Relocated cpu.Range
	// ThreadLocals is the size of a thread's own variables.
	ThreadLocals uint64

	// Symbols reads them on first use, and returns none for a stripped file. Callers must not change them.
	Symbols func() []elf.Symbol
}

// Headers are the program headers, by which a C library finds thread-local variables and
// unwinding tables. Address and Count are 0 unless they are loaded.
type Headers struct{ Address, Size, Count uint64 }

// Segment is a loadable part of the file. Zeros follow its Bytes up to its End.
type Segment struct {
	cpu.Range
	// Physical is where firmware has the Bytes at reset.
	Physical             uint64
	Bytes                []byte
	Writable, Executable bool
}

// Loaded returns where firmware has the Bytes at reset.
func (s Segment) Loaded() cpu.Range {
	return cpu.Range{Start: s.Physical, End: s.Physical + uint64(len(s.Bytes))}
}

const (
	stackTopSymbol = "__stack_top"
	rebuild        = "build it with `coremesh cc`"
)

// Parse reads the content of an ELF file for one of arches. The Image keeps content.
func Parse(name string, content []byte, arches iter.Seq[*translate.Arch]) (*Image, error) {
	image := &Image{Name: name}
	if err := image.parse(content, arches); err != nil {
		return nil, fmt.Errorf("%s %w", name, err)
	}
	return image, nil
}

func (im *Image) parse(content []byte, arches iter.Seq[*translate.Arch]) (err error) {
	if !bytes.HasPrefix(content, []byte(elf.ELFMAG)) {
		return errors.New("is not an ELF file: give a C, C++ or Fortran source, or " + rebuild)
	}
	im.File, err = elf.NewFile(bytes.NewReader(content))
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return truncated(content)
	} else if err != nil {
		return fmt.Errorf("is damaged (%v): build or copy it again", err)
	}
	if inflatedSize(im.File) > maxInflation*float64(len(content)) {
		return fmt.Errorf("is damaged (its compressed sections claim over %d times its size): build or copy it again", maxInflation)
	}
	im.Arch, err = findArch(im.File, arches)
	if err != nil {
		return err
	}
	if im.Arch.ForeignFlags != nil {
		flags := im.File.ByteOrder.Uint32(content[entryOffset+3*im.Arch.WordSize():])
		if variant, cure := im.Arch.ForeignFlags(flags); variant != "" {
			return fmt.Errorf("is built for %s: %s and %s", variant, rebuild, cure)
		}
	}
	if im.File.Type == elf.ET_REL {
		return errors.New("is an object file, not an executable: link it with `coremesh cc`")
	}
	if libraries, _ := im.File.ImportedLibraries(); len(libraries) > 0 || slices.ContainsFunc(im.File.Progs, needsLoader) {
		return errors.New("is not a statically linked executable, and there is no dynamic loader: link it with -static, or " + rebuild)
	}
	if im.File.Type == elf.ET_DYN && im.File.Entry != 0 {
		err = im.relocate(content)
	} else if im.File.Type != elf.ET_EXEC {
		err = errors.New("is not a statically linked executable: " + rebuild)
	}
	if err != nil {
		return err
	}
	im.Symbols = sync.OnceValue(func() []elf.Symbol {
		symbols, _ := im.File.Symbols()
		return symbols
	})
	im.Entry = im.File.Entry
	im.StackTop = im.symbol(stackTopSymbol)
	im.readHeaders(content)
	return im.readSegments(content)
}

// maxInflation is far more than compressing DWARF gains.
const maxInflation = 100

func inflatedSize(file *elf.File) (size float64) {
	for _, section := range file.Sections {
		section.Open() // which finds the size of one in GNU's older format
		if section.Size != section.FileSize {
			size += float64(section.Size)
		}
	}
	return size
}

// The ELF header has three words from here on: the entry point, and the offsets of the program
// and section headers. Its flags, its own size and that of a program header follow.
const entryOffset = 24

func (im *Image) readHeaders(content []byte) {
	word := im.Arch.WordSize()
	offset := im.Arch.Number(content[entryOffset+word:][:word])
	size, count := im.Arch.Number(content[entryOffset+3*word+6:][:2]), uint64(len(im.File.Progs))
	for _, p := range im.File.Progs {
		switch p.Type {
		case elf.PT_LOAD:
			if (cpu.Range{Start: p.Off, End: p.Off + p.Filesz}).Holds(offset, size*count) {
				im.Headers = Headers{p.Vaddr + offset - p.Off, size, count}
			}
		case elf.PT_GNU_STACK:
			im.ExecutableStack = p.Flags&elf.PF_X != 0
		case elf.PT_GNU_RELRO:
			im.Relocated = cpu.Range{Start: p.Vaddr, End: p.Vaddr + p.Memsz}
		case elf.PT_TLS:
			im.ThreadLocals = min(p.Memsz, MaxRAM)
		}
	}
}

func needsLoader(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }

func truncated(content []byte) error {
	return fmt.Errorf("is truncated after %d bytes: build or copy it again", len(content))
}

func findArch(file *elf.File, arches iter.Seq[*translate.Arch]) (*translate.Arch, error) {
	var known []string
	for arch := range arches {
		if arch.Machine == file.Machine && arch.Class == file.Class && arch.ByteOrder() == file.ByteOrder {
			return arch, nil
		}
		known = append(known, arch.Name)
	}
	processor := strings.ToLower(strings.TrimPrefix(file.Machine.String(), "EM_"))
	switch {
	case file.Machine == elf.EM_X86_64:
		processor = "x86-64"
	case file.Machine == elf.EM_386:
		processor = "x86"
	case file.Class == elf.ELFCLASS64:
		processor = "64-bit " + processor
	}
	return nil, fmt.Errorf("is an executable for %s, not for %s: %s", processor, english.WordSeries(known, "or"), rebuild)
}

func (im *Image) readSegments(content []byte) error {
	file := cpu.Range{End: uint64(len(content))}
	for _, p := range im.File.Progs {
		if p.Type != elf.PT_LOAD || p.Memsz == 0 {
			continue
		}
		segment := Segment{
			Range:      cpu.Range{Start: p.Vaddr, End: p.Vaddr + p.Memsz},
			Physical:   p.Paddr,
			Writable:   p.Flags&elf.PF_W != 0,
			Executable: p.Flags&elf.PF_X != 0,
		}
		if p.Filesz > p.Memsz || segment.End < segment.Start || p.Paddr+p.Filesz < p.Paddr {
			return fmt.Errorf("has a segment of impossible size at %#x: build or copy it again", p.Vaddr)
		}
		if p.Filesz > 0 {
			if !file.Holds(p.Off, p.Filesz) {
				return truncated(content)
			}
			segment.Bytes = content[p.Off:][:p.Filesz]
		}
		im.Segments = append(im.Segments, segment)
	}
	slices.SortFunc(im.Segments, func(a, b Segment) int { return cmp.Compare(a.Start, b.Start) })
	for i := 1; i < len(im.Segments); i++ {
		if start := im.Segments[i].Start; start < im.Segments[i-1].End {
			return fmt.Errorf("has segments that overlap at %#x: mend its linker script", start)
		}
	}
	// A bare core ignores permissions, so some scripts for one call nothing executable.
	if !slices.ContainsFunc(im.Segments, func(s Segment) bool { return s.Executable }) {
		for i := range im.Segments {
			im.Segments[i].Executable, im.Segments[i].Writable = true, true
		}
	}
	if !slices.ContainsFunc(im.Segments, func(s Segment) bool { return s.Executable && s.Holds(im.Entry, 1) }) {
		return fmt.Errorf("has no code at its entry point %#x: %s", im.Entry, rebuild)
	}
	return nil
}

// symbol returns the value of a symbol, or 0.
func (im *Image) symbol(name string) uint64 {
	for _, symbol := range im.Symbols() {
		if symbol.Name == name {
			return symbol.Value
		}
	}
	return 0
}

// Compiler returns the versions that the compilers left in the file.
func (im *Image) Compiler() string {
	section := im.File.Section(".comment")
	if section == nil {
		return ""
	}
	text, _ := section.Data() // it is only a note
	return strings.Join(strings.FieldsFunc(string(text), func(r rune) bool { return r == 0 }), "; ")
}
