package oracle

import (
	"regexp"
	"slices"
	"strings"

	"github.com/coremesh/coremesh/translate/guest/delayslot"
)

var (
	mipsTrap        = regexp.MustCompile(`^t(ge|lt|eq|ne)(i?)(u?)$`)
	mipsAccumulates = regexp.MustCompile(`^(multu?|divu?|maddu?|msubu?|m[ft](hi|lo))$`)
	mipsAnyAddress  = regexp.MustCompile(`^([ls]w[lr]|[ls]bu?)$`)
	// mipsComputes matches what can give a NaN, and captures the format of its result.
	mipsComputes = regexp.MustCompile(`^(?:n?madd|n?msub|add|sub|mul|div|r?sqrt|recip|cvt)\.([sd])`)
)

func mipsDescribe(row delayslot.Encoding) Row {
	// What rdhwr reads under QEMU is the host's, so it has its test in the front end.
	stops := slices.Contains([]string{"break", "sdbbp", "rdhwr"}, row.Name)
	transfers := strings.HasSuffix(row.Operands, "p") || row.Name[0] == 'j' || row.Name == "syscall"
	return Row{Straight: !stops && !transfers, Stops: stops, Float: strings.ContainsAny(row.Operands, "DSTn")}
}

var (
	// Our text shows no codes of traps or kinds of barrier, and every operand that objdump may leave out.
	mipsCodes    = regexp.MustCompile(`^(syscall|break|sdbbp|sync|wait)(?:[ _.].*)?$|^(t(?:ge|lt|eq|ne)u? \w+,\w+),.*`)
	mipsImplicit = strings.NewReplacer(" $fcc0,", " ", "jalr ra,", "jalr ", "jalr.hb ra,", "jalr.hb ")
	mipsNegation = regexp.MustCompile(`^neg(u?) (\w+),`)
	// It has names for control registers, and doubts about a count with two results.
	mipsNamed = regexp.MustCompile(`^(c[ft]c1 \w+),.*|^(cl[oz] )\w+(?: or \w+)?`)
	// It knows extensions, kernel mode, 64-bit registers and doubles in odd ones.
	mipsForeign = regexp.MustCompile(`^(\.word|c[0-3] |jalx|cache|udi|rdhwr|lsa|fork|yield|insv|lwxs|l(bu|h|w)x |[ls]uxc1|\w+c[02]\w* |bc2|` +
		`bc1any|cabs|mflhxu|mtlhx|maddp|multp|pperm|iret|[mc][ft]t|[de]i|[de]ret|wait|tlb|..pgpr|aset|aclr|pause|\w+e \w+,-?\d+\(|(recip|rsqrt)[12]|(append|prepend|balign|bposge32|bitrev|[rw][dr]dsp|modsub|addsc|addwc) )|` +
		`\.(ps|l|pw|ph|qb|pl|pu)\b|\$ac|\$w|msa|^\w+(_\w+)?\.w |^(\S+\.d\b|\S*dx?c1|m[ft]hc1).*\$f\d*[13579]\b`)
)

func mipsSameText(ours, objdump string) bool {
	if strings.HasPrefix(ours, ".") {
		return mipsForeign.MatchString(objdump)
	}
	plain := func(text string) string {
		text = mipsNegation.ReplaceAllString(mipsCodes.ReplaceAllString(text, "$1$2"), "sub$1 $2,zero,")
		return mipsNamed.ReplaceAllString(mipsImplicit.Replace(text), "$1$2")
	}
	return plain(ours) == plain(objdump)
}

func (e mips32) floatRegister() register {
	return (e.choose(e.favoured) ^ register(e.IntN(2))) % mipsFixed
}

// mipsShift returns where the register that a letter stands for lies in the word.
func mipsShift(letter rune) (shift int, ok bool) {
	shift, ok = map[rune]int{'s': 21, 't': 16, 'd': 11, 'R': 21, 'T': 16, 'S': 11, 'D': 6}[letter]
	return shift, ok
}

// draw returns an instance of a row whose registers are free, and whose result is defined.
func (e mips32) draw(row delayslot.Encoding) uint32 {
	for {
		word := e.noisy(row)
		for _, letter := range row.Operands {
			if shift, ok := mipsShift(letter); ok && letter < 'a' {
				word = withField(row, word, shift, e.floatRegister())
			} else if ok {
				word = withField(row, word, shift, pick(e.dice, e.scratch(), e.scratch(), e.choose(e.free()|setOf(zero))))
			}
		}
		s, t, d, a := fieldOf(word, 21), fieldOf(word, 16), fieldOf(word, 11), fieldOf(word, 6)
		switch {
		case strings.HasSuffix(row.Operands, "(s)") && s == zero, strings.HasSuffix(row.Operands, "t(s)") && s == t:
		case mipsTrap.MatchString(row.Name) && (s == zero || t == zero || s == t && row.Operands == "s,t"):
		case row.Name == "ext" && a+d > 31, row.Name == "ins" && a > d:
		case row.Operands == "t,n":
			return withField(row, word, 11, pick(e.dice, mipsFCCR, mipsFEXR, mipsFENR, mipsFCSR))
		default:
			return word
		}
	}
}

func (e mips32) instruction(index int) {
	row := e.encodings[index]
	word, float := e.draw(row), e.target.Rows[index].Float || strings.HasSuffix(row.Operands, "c")
	if float && (e.sweep != nil || e.oneIn(10)) {
		const codes, inexact = 0xfe800000, 4
		e.constant(aside, e.Uint32()&(codes|inexact|pick[uint32](e.dice, 0, 3)))
		e.three("ctc1", mipsFCSR, 0, aside)
	}
	e.primeOperands(row, word)
	e.emit(e.bytes(e.prepare(row, word)))

	if format := mipsComputes.FindStringSubmatch(row.Name); format != nil {
		e.replaceNaN(format[1], fieldOf(word, 6))
	} else if row.Name == "cfc1" {
		e.clearBits(fieldOf(word, 16), 12, 6)
	} else if row.Name == "ll" || row.Name == "sc" { // QEMU keeps a reservation for as long as the value stays
		e.constant(aside, e.at(poolOffset))
		e.withImmediate("ll", aside, aside, 0)
	}
	e.keepResults(row, word)
	if float && (e.sweep != nil || e.oneIn(e.observeOneIn)) {
		e.readStatus()
		e.keep(aside, 2)
	}
}

func (e mips32) primeOperands(row delayslot.Encoding, word uint32) {
	k, load := integer, "lwc1"
	if strings.HasSuffix(row.Name, ".s") {
		k = single
	} else if strings.HasSuffix(row.Name, ".d") {
		k, load = double, "ldc1"
	}
	for _, letter := range row.Operands {
		n := map[rune]int{'t': 1, 'T': 1, 'R': 2, 'd': 3}[letter]
		if shift, ok := mipsShift(letter); ok && letter >= 'a' {
			e.prime(integer, n, fieldOf(word, shift))
		} else if ok && letter != 'D' {
			if base, offset, ok := e.fresh(k, n); ok {
				e.withImmediate(load, fieldOf(word, shift), base, offset)
			}
		}
	}
}

// replaceNaN puts a number in place of a NaN. QEMU does not propagate their payloads, nor
// let abs and neg signal.
func (e mips32) replaceNaN(format string, r register) {
	const code = 7 << 2
	e.four("c.un."+format, 0, r, r, code)
	e.four("movt."+format, 0, code, mipsFixed, r)
}

// prepare keeps an instruction from faulting, and returns it.
func (e mips32) prepare(row delayslot.Encoding, word uint32) uint32 {
	s, t, d := fieldOf(word, 21), fieldOf(word, 16), fieldOf(word, 11)
	address := e.place(0, 0)
	if !mipsAnyAddress.MatchString(row.Name) {
		address &^= 7
	}
	switch operation, format, _ := strings.Cut(row.Name, "."); {
	case strings.HasSuffix(row.Operands, "i(s)"):
		e.constant(s, address-uint32(int16(word)))
		if row.Name == "sc" && e.oneIn(2) {
			e.withImmediate("ll", aside, s, int32(word))
		}
	case strings.HasSuffix(row.Operands, "t(s)"):
		e.constant(s, address)
		e.three("subu", s, s, t)
	case row.Name == "add" || row.Name == "addi" || row.Name == "sub":
		e.computeImmediate(shiftRightSigned, s, s, 1)
		e.computeImmediate(shiftRightSigned, t, t, 1)
	case row.Name == "ctc1":
		e.constant(aside, map[register]uint32{mipsFCCR: 0xff, mipsFEXR: 0x7c, mipsFENR: 3, mipsFCSR: 0xfe80007f}[d])
		e.three("and", t, t, aside)
	case operation == "abs" || operation == "neg":
		e.replaceNaN(format, d)
	case mipsTrap.MatchString(row.Name):
		return e.disarm(row.Name, word)
	}
	return word
}

// disarm gives a trap operands for which it does not fire.
func (e mips32) disarm(name string, word uint32) uint32 {
	parts := mipsTrap.FindStringSubmatch(name)
	for {
		y := pick(e.dice, e.edgeWord(), uint32(int16(e.edgeBits(16))))
		x := pick(e.dice, y, y+1, y-1, e.edgeWord())
		below := x < y
		if parts[3] == "" {
			below = int32(x) < int32(y)
		}
		immediate := parts[2] != ""
		if map[string]bool{"ge": !below, "lt": below, "eq": x == y, "ne": x != y}[parts[1]] || immediate && y != uint32(int16(y)) {
			continue
		}
		e.constant(fieldOf(word, 21), x)
		if immediate {
			return word&^0xffff | y&0xffff
		}
		e.constant(fieldOf(word, 16), y)
		return word
	}
}

func (e mips32) keepResults(row delayslot.Encoding, word uint32) {
	letter := append([]rune(row.Operands), ' ')[0]
	if row.Name == "mtc1" || row.Name == "mthc1" {
		letter = 'S'
	}
	switch shift, ok := mipsShift(letter); {
	case letter != 'd' && mipsAccumulates.MatchString(row.Name):
		for n, name := range []string{"mflo", "mfhi"} {
			e.three(name, aside, 0, 0)
			e.keep(aside, int32(n))
		}
	case ok && letter >= 'a':
		e.keep(fieldOf(word, shift), 0)
	case ok && (e.sweep != nil || e.oneIn(3)):
		for half := range register(2) {
			e.three("mfc1", fieldOf(word, shift)&^1+half, 0, aside)
			e.keep(aside, int32(half))
		}
	}
}
