package fuzz

import (
	"bytes"
	"compress/zlib"
	"debug/elf"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/machine/debuginfo"
	"github.com/coremesh/coremesh/machine/image"
	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/guest/riscv"
)

// described is the ELF file of testdata/described.cpp, of 64 bits.
type described struct {
	*image.Image
	content []byte
}

func onlyRV64(yield func(*translate.Arch) bool) { yield(riscv.RV64()) }

func buildDescribed(t testing.TB, flags ...string) described {
	content := read(t, build(t, "rv64", "described.cpp", append(flags, bareFlags()...)...))
	im, err := image.Parse("described", content, onlyRV64)
	if err != nil {
		t.Fatal(err)
	}
	return described{im, content[bytes.Index(content, []byte(elf.ELFMAG)):]}
}

// with returns the file with other bytes in one section, and more flags on it.
func (d described) with(section int, content []byte, flags elf.SectionFlag) []byte {
	var header elf.Header64
	var placed elf.Section64
	file := slices.Concat(d.content, content)
	binary.Decode(file, d.File.ByteOrder, &header)
	entry := file[int(header.Shoff)+section*int(header.Shentsize):]
	binary.Decode(entry, d.File.ByteOrder, &placed)
	placed.Off, placed.Size, placed.Flags = uint64(len(d.content)), uint64(len(content)), placed.Flags|uint64(flags)
	binary.Encode(entry, d.File.ByteOrder, placed)
	return file
}

func (d described) section(t testing.TB, name string) (index int, content []byte) {
	index = slices.IndexFunc(d.File.Sections, func(s *elf.Section) bool { return s.Name == name })
	content, err := d.File.Sections[index].Data()
	if err != nil {
		t.Fatal(err)
	}
	return index, content
}

// askEverything puts each question to a file, at each address of the intact code. It returns the names in the answers.
func (d described) askEverything(content []byte) (names map[string]bool, err error) {
	im, err := image.Parse("damaged", content, onlyRV64)
	if err != nil {
		return nil, err
	}
	names = map[string]bool{}
	info, data, code := debuginfo.New(im), debuginfo.NewData(im), d.File.Section(".text")
	info.HasThreadLocals()
	names["inlined"] = info.IsInlined("at")
	_, first := data.Static("described", "first")
	seen := map[*debuginfo.Type]bool{}
	addTypeNames(names, first, seen)
	addTypeNames(names, data.Struct("described", "Base"), seen)
	for pc := code.Addr; pc < code.Addr+code.Size; pc += 2 {
		thread := threadAt(pc, code)
		for _, place := range info.UserFrames(pc) {
			names[place.String()] = true
		}
		for range info.Backtrace(thread) {
		}
		info.AppendStack(nil, thread)
		if pc%64 == 0 {
			info.Smash(thread)
		}
		var f debuginfo.Frame
		data.Enter(&f, thread.Registers, thread.Memory)
		for more := info.FollowsCall(pc); more; more = f.Caller(&f) {
			for _, v := range slices.Concat(f.Locals, f.Globals) {
				storage, _ := f.Locate(v)
				names[v.Name] = names[v.Name] || storage != debuginfo.Lost
				f.SizeOf(v)
				addTypeNames(names, v.Type, seen)
			}
		}
	}
	return names, nil
}

// threadAt makes a thread that has been called from where it is, with a stack full of addresses of code.
func threadAt(pc uint64, code *elf.Section) debuginfo.Thread {
	const returnAddress, bottom, words = 1, 1 << 20, 32
	var stack []byte
	for i := range uint64(words) {
		stack = binary.LittleEndian.AppendUint64(stack, code.Addr+(pc+i/2*2)%code.Size)
	}
	registers := slices.Repeat([]uint64{bottom + 64}, debuginfo.Columns)
	registers[returnAddress] = pc
	return debuginfo.Thread{PC: pc, Registers: registers, Memory: func(address uint64) []byte {
		if address-bottom >= uint64(len(stack)) {
			return nil
		}
		return stack[address-bottom:]
	}}
}

func addTypeNames(names map[string]bool, t *debuginfo.Type, seen map[*debuginfo.Type]bool) {
	if t == nil || seen[t] {
		return
	}
	names[t.Name], seen[t] = true, true
	t.Member("none") // which searches all that have no name
	addTypeNames(names, t.Element, seen)
	for _, m := range t.Members {
		addTypeNames(names, m.Type, seen)
	}
	if t.Kind == debuginfo.Pointer {
		addTypeNames(names, t.Target(), seen)
	}
}

func FuzzDebugInformation(f *testing.F) {
	programs := []described{buildDescribed(f, "-fasynchronous-unwind-tables"), buildDescribed(f, "-gdwarf-4", "-fno-exceptions", "-fno-asynchronous-unwind-tables")}
	random := rand.New(rand.NewPCG(1, 1))
	for i, d := range programs {
		names, err := d.askEverything(d.content)
		for _, want := range []string{"inlined", "grid::Cell<short>::at at described.cpp:16", "text", "short int[2][3]", "enum Side"} {
			if !names[want] {
				f.Fatalf("the intact program lacks %q among %v (%v)", want, names, err)
			}
		}
		for _, s := range d.File.Sections {
			if !strings.HasPrefix(s.Name, ".debug_") && !slices.Contains([]string{".eh_frame", ".symtab", ".strtab"}, s.Name) {
				continue
			}
			index, content := d.section(f, s.Name)
			f.Add(uint8(i), uint8(index), content)
			for range cases(10) {
				f.Add(uint8(i), uint8(index), damage(content, random))
			}
		}
	}
	f.Fuzz(func(t *testing.T, program, section uint8, content []byte) {
		d := programs[int(program)%len(programs)]
		file := d.with(int(section)%len(d.File.Sections), content, 0)
		bounded(t, len(file), func() { d.askEverything(file) })
	})
}

func TestDebugInformationThatClaimsTooMuch(t *testing.T) {
	d := buildDescribed(t, "-fasynchronous-unwind-tables")
	sized := func(parts ...[]byte) []byte {
		body := slices.Concat(parts...)
		return append(binary.LittleEndian.AppendUint32(nil, uint32(len(body))), body...)
	}
	lineIndex, lines := d.section(t, ".debug_line")
	const fixedHeader, setFile, rememberState = 30, 4, 0x0a
	frameIndex, frames := d.section(t, ".eh_frame")
	common := frames[:4+binary.LittleEndian.Uint32(frames)]
	code, entry := d.File.Section(".text"), uint64(len(common))
	start, _ := binary.Append(nil, binary.LittleEndian, []uint32{uint32(entry + 4), uint32(code.Addr - d.File.Sections[frameIndex].Addr - entry - 8), 16})
	for name, file := range map[string][]byte{
		"folders":    d.with(lineIndex, sized(lines[4:fixedHeader], []byte{0}, binary.AppendUvarint(nil, 1<<40)), 0),
		"file index": d.with(lineIndex, sized(lines[4:], []byte{setFile}, binary.AppendUvarint(nil, 1<<63)), 0),
		"states":     d.with(frameIndex, slices.Concat(common, sized(start, []byte{0}, bytes.Repeat([]byte{rememberState}, 1<<17))), 0),
	} {
		t.Run(name, func(t *testing.T) {
			bounded(t, len(file), func() {
				if names, err := d.askEverything(file); !names["enum Side"] {
					t.Errorf("the rest gives only %v (%v)", names, err)
				}
			})
		})
	}

	const size = 1 << 23
	var compressed bytes.Buffer
	binary.Write(&compressed, binary.LittleEndian, elf.Chdr64{Type: uint32(elf.COMPRESS_ZLIB), Size: size})
	zeros := zlib.NewWriter(&compressed)
	zeros.Write(make([]byte, size))
	zeros.Close()
	if _, err := d.askEverything(d.with(lineIndex, compressed.Bytes(), elf.SHF_COMPRESSED)); err == nil || !strings.Contains(err.Error(), "100 times") {
		t.Errorf("a section that inflates a thousandfold gives %v", err)
	}
}
