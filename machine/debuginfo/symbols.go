package debuginfo

import (
	"cmp"
	"debug/elf"
	"io"
	"slices"
	"sort"
	"strings"

	"github.com/coremesh/coremesh/machine/image"
	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// text is a program's code, as its file has it, with the names of its functions. It never changes.
type text struct {
	arch         *translate.Arch
	segments     []segment
	functions    rangeIndex[*elf.Symbol]
	labels       []*elf.Symbol // which have no size, in order of address
	main         elf.Symbol
	threadLocals map[string]bool
}

type segment struct {
	start uint64
	bytes []byte
}

func readText(im *image.Image) text {
	file, symbols := im.File, im.Symbols()
	t := text{arch: im.Arch, threadLocals: threadLocalNames(symbols)}
	for _, p := range file.Progs {
		if p.Type == elf.PT_LOAD && p.Flags&elf.PF_X != 0 {
			bytes, _ := io.ReadAll(p.Open()) // as much as there is
			t.segments = append(t.segments, segment{p.Vaddr, bytes})
		}
	}
	for i := range symbols {
		switch s := &symbols[i]; {
		case !namesCode(file, s):
			continue
		case s.Size == 0:
			t.labels = append(t.labels, s)
		default:
			t.functions.add(s, [2]uint64{s.Value, s.Value + s.Size})
		}
		if symbols[i].Name == "main" && t.main.Name == "" {
			t.main = symbols[i]
		}
	}
	t.functions.sort()
	slices.SortStableFunc(t.labels, func(a, b *elf.Symbol) int { return cmp.Or(cmp.Compare(a.Value, b.Value), byFamiliarity(a, b)) })
	t.labels = slices.CompactFunc(t.labels, func(a, b *elf.Symbol) bool { return a.Value == b.Value })
	return t
}

// byFamiliarity puts first that of a function's names which programs use: write before
// __libc_write, and MPI_Send before PMPI_Send.
func byFamiliarity(a, b *elf.Symbol) int {
	underscores := func(s *elf.Symbol) int { return len(s.Name) - len(strings.TrimLeft(s.Name, "_")) }
	return cmp.Or(cmp.Compare(underscores(a), underscores(b)), cmp.Compare(len(a.Name), len(b.Name)))
}

// namesCode accepts functions, and the plain labels of assembly code.
func namesCode(file *elf.File, s *elf.Symbol) bool {
	if int(s.Section) >= len(file.Sections) || file.Sections[s.Section].Flags&elf.SHF_EXECINSTR == 0 {
		return false
	}
	kind := elf.ST_TYPE(s.Info)
	return kind == elf.STT_FUNC || kind == elf.STT_NOTYPE && s.Name != "" && !strings.ContainsAny(s.Name[:1], "$.")
}

// symbolAt returns the function that holds address, or else, within code, the last label before it.
func (t *text) symbolAt(address uint64) elf.Symbol {
	if functions := t.functions.at(address); functions != nil {
		return *slices.MinFunc(functions, byFamiliarity)
	}
	after := sort.Search(len(t.labels), func(i int) bool { return t.labels[i].Value > address })
	if after == 0 || t.codeAt(address) == nil {
		return elf.Symbol{}
	}
	return *t.labels[after-1]
}

// codeAt returns the code from an address on, or nil.
func (t *text) codeAt(address uint64) []byte {
	for _, s := range t.segments {
		if offset := address - s.start; offset < uint64(len(s.bytes)) {
			return s.bytes[offset:]
		}
	}
	return nil
}

// decoder lowers single instructions of a text.
type decoder struct {
	*text
	builder *ir.Builder
}

func (t *text) newDecoder() decoder { return decoder{t, ir.NewBuilder(t.arch.Word(), cpu.UnitCosts())} }

// unitAt returns the instruction at an address, which lasts until the next call, or nil where there is no code.
func (d decoder) unitAt(address uint64) *ir.Block {
	code := d.codeAt(address)
	if len(code) < minUnitSize {
		return nil
	}
	return d.arch.Draft(d.builder, code, address, 0, translate.OneUnit)
}

// A unit's size is even, and at most maxUnitSize with its delay slot.
const minUnitSize, maxUnitSize = 2, 8

// callBefore returns the call that would return to an address, or nil.
func (t *text) callBefore(address uint64) *ir.Block {
	address, code := t.arch.CodeAddress(address), t.newDecoder()
	for size := uint64(minUnitSize); size <= maxUnitSize; size += minUnitSize {
		if unit := code.unitAt(address - size); unit != nil && unit.End.Hint == ir.Call && unit.Edges[ir.Next].PC == address {
			return unit
		}
	}
	return nil
}

// FollowsCall reports whether a call would return to address.
func (t *text) FollowsCall(address uint64) bool { return t.callBefore(address) != nil }
