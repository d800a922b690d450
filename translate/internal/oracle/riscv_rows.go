package oracle

import (
	"regexp"
	"slices"
	"strings"

	"github.com/coremesh/coremesh/translate/decode"
)

type rvTable []decode.Encoding

func (t rvTable) find(word uint32) int {
	return slices.IndexFunc(t, func(row decode.Encoding) bool { return word&row.Mask == row.Bits })
}

func (t rvTable) named(name string) decode.Encoding {
	return t[slices.IndexFunc(t, func(row decode.Encoding) bool { return row.Name == name })]
}

func (t rvTable) rows(wide bool) []Row {
	rows := make([]Row, len(t))
	for i, row := range t {
		stops := slices.Contains([]string{"ebreak", "c.ebreak", "wfi"}, row.Name)
		_, straight := rvOperands(row.Bits, wide)
		rows[i] = Row{
			Name: row.Name, Straight: straight && !stops && !slices.Contains([]string{"c.jr", "c.jalr"}, row.Name), Stops: stops,
			Unlisted: rvBitManipulation.MatchString(row.Name),
			Float:    strings.HasPrefix(strings.TrimPrefix(row.Name, "c."), "f"),
			Sample:   func(noise uint32) []byte { return rvBytes(row.Bits | noise&^row.Mask) },
		}
	}
	return rows
}

// use is what an instruction does with a register.
type use uint8

const (
	reads use = 1 << iota
	writes
	addresses
)

// rvOperand is a register field. A width of 3 counts from x8, and one of 0 means sp.
type rvOperand struct {
	shift, width int
	use          use
	kind         kind
}

func (o rvOperand) mask() uint32 { return (1<<o.width - 1) << o.shift }

func (o rvOperand) in(word uint32) register {
	return register(word&o.mask()>>o.shift) + map[int]register{0: rvSP, 3: 8}[o.width]
}

// Major opcodes.
const (
	rvLoad, rvLoadFloat, rvFence, rvImmediate, rvAUIPC = 0x03, 0x07, 0x0f, 0x13, 0x17
	rvStore, rvStoreFloat, rvAtomic, rvRegister, rvLUI = 0x23, 0x27, 0x2f, 0x33, 0x37
	rvFMADD, rvFMSUB, rvFNMSUB, rvFNMADD, rvFloat      = 0x43, 0x47, 0x4b, 0x4f, 0x53
	rvImmediateWord, rvRegisterWord, rvSystem          = 0x1b, 0x3b, 0x73
)

// rvOperands returns the register fields of an instruction that is not a transfer
// of control. Of c.jr, c.jalr and c.ebreak it sees only their neighbours' fields.
func rvOperands(word uint32, wide bool) (operands []rvOperand, straight bool) {
	if word&3 != 3 {
		return rvCompressedOperands(word, wide)
	}
	result := func(k kind) rvOperand { return rvOperand{7, 5, writes, k} }
	source := func(n int, k kind) rvOperand { return rvOperand{[]int{1: 15, 2: 20, 3: 27}[n], 5, reads, k} }
	base := rvOperand{15, 5, addresses, integer}
	format, accessed := single+kind(word>>25&1), single+kind(word>>12&1)
	switch word & 0x7f {
	case rvLUI, rvAUIPC:
		return []rvOperand{result(integer)}, true
	case rvImmediate, rvImmediateWord, rvSystem:
		return []rvOperand{result(integer), source(1, integer)}, word&0x707f != rvSystem
	case rvRegister, rvRegisterWord:
		return []rvOperand{result(integer), source(1, integer), source(2, integer)}, true
	case rvLoad:
		return []rvOperand{result(integer), base}, true
	case rvStore:
		return []rvOperand{source(2, integer), base}, true
	case rvLoadFloat:
		return []rvOperand{result(accessed), base}, true
	case rvStoreFloat:
		return []rvOperand{source(2, accessed), base}, true
	case rvAtomic:
		return []rvOperand{result(integer), source(2, integer), base}, true
	case rvFMADD, rvFMSUB, rvFNMSUB, rvFNMADD:
		return []rvOperand{result(format), source(1, format), source(2, format), source(3, format)}, true
	case rvFloat:
		switch word >> 27 {
		case 0x08: // between formats
			return []rvOperand{result(format), source(1, single+double-format)}, true
		case 0x14: // comparisons
			return []rvOperand{result(integer), source(1, format), source(2, format)}, true
		case 0x18, 0x1c:
			return []rvOperand{result(integer), source(1, format)}, true
		case 0x1a, 0x1e:
			return []rvOperand{result(format), source(1, integer)}, true
		}
		return []rvOperand{result(format), source(1, format), source(2, format)}, true
	}
	return nil, word&0x7f == rvFence
}

func rvCompressedOperands(word uint32, wide bool) (operands []rvOperand, straight bool) {
	quadrant, function := word&3, word>>13&7
	accessed := []kind{1: double, 2: integer, 3: single}[function&3]
	if wide && accessed == single {
		accessed = integer
	}
	stack := rvOperand{use: addresses}
	switch {
	case quadrant == 0 && function == 0: // c.addi4spn
		return []rvOperand{{2, 3, writes, integer}}, true
	case quadrant == 0:
		return []rvOperand{{2, 3, []use{writes, reads}[function/4], accessed}, {7, 3, addresses, integer}}, true
	case quadrant == 1 && function == 4: // arithmetic, on an immediate unless bits 10 and 11 are set
		operands = []rvOperand{{7, 3, reads | writes, integer}, {2, 3, reads, integer}}
		return operands[:1+word>>10&(word>>11)&1], true
	case quadrant == 1 || function == 0:
		return []rvOperand{{7, 5, reads | writes, integer}}, (function != 1 || wide) && function < 4
	case function == 4:
		return []rvOperand{{7, 5, reads | writes, integer}, {2, 5, reads, integer}}, true
	case function < 4:
		return []rvOperand{{7, 5, writes, accessed}, stack}, true
	}
	return []rvOperand{{2, 5, reads, accessed}, stack}, true
}

// rvReserved reports whether the specification reserves these operands.
func rvReserved(name string, word uint32, wide bool) bool {
	switch name {
	case "c.addi4spn":
		return word&0x1fe0 == 0
	case "c.lui", "c.addi16sp":
		return word&0x107c == 0
	case "c.lwsp", "c.ldsp", "c.addiw":
		return word&0xf80 == 0
	case "c.slli", "c.srli", "c.srai":
		return word&0x1000 != 0 && !wide
	}
	return false
}

var (
	// Our text shows no comments, rounding modes or memory orderings.
	rvUnshown = regexp.MustCompile(` #.*|,(rne|rtz|rdn|rup|rmm|unknown)$|\.(aqrl|aq|rl)\b`)
	// Objdump knows privileged instructions, shifts of RV64, and some reserved words.
	rvForeign = regexp.MustCompile(`^(\.|.*unimp$|[usmhd]ret$|[sh]fence|sinval|c.addi16sp sp,0$|(c\.)?s[lr][la]i .*,0x[23].$)`)
	// It wants zeros in fields that hardware must ignore, or that change nothing.
	rvLenient = regexp.MustCompile(`^(fence|fcvt\.d\.)`)
	// In a file without attributes it knows only GC. Package riscv checks these against the assembler.
	rvBitManipulation = regexp.MustCompile(`^(sh[123]add|\w+\.uw|andn|orn|xnor|min|max|ro[lr]|c[lt]z|cpop|[sz]ext|orc|rev8|b(clr|ext|inv|set)|czero)`)
	// It has names for CSRs, the operands of fences, and shifts by zero.
	rvNamed = regexp.MustCompile(`^(?:(csr\w+ \w+,)\w+|(fence)(?: .*|\.tso)|(c\.s[lr][la]i)(?:64( \w+)|( \w+),0x0$))`)
)

func rvSameText(ours, objdump string) bool {
	objdump = rvUnshown.ReplaceAllString(objdump, "")
	switch {
	case strings.HasPrefix(ours, "."):
		return rvForeign.MatchString(objdump)
	case objdump == "unimp": // its name for a write to the cycle counter
		return ours == "csrrw zero,0xc00,zero"
	case strings.HasPrefix(objdump, "."):
		return rvLenient.MatchString(ours) || rvBitManipulation.MatchString(ours)
	}
	const unnamed = "$1$2$3$4$5"
	return rvNamed.ReplaceAllString(ours, unnamed) == rvNamed.ReplaceAllString(objdump, unnamed)
}
