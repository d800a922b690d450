package riscv

import (
	"fmt"

	"github.com/coremesh/coremesh/translate/decode"
	"github.com/coremesh/coremesh/translate/ir"
)

// unsupported is translate.Arch.Unsupported.
func (f *frontEnd) unsupported(code []byte) (name, flags string) {
	word, size := fetch(code)
	if size == 0 || f.find(word) != nil {
		return "", ""
	}
	march := fmt.Sprintf("-march=rv%dgc", f.word.Bits())
	var all []decode.Gap
	if f.word == ir.I32 {
		for _, r := range append(wideRows(), wideBitRows()...) {
			if r.name != reserved {
				all = append(all, decode.Gap{Pattern: r.pattern, Name: r.name + " of RV64", Flags: march})
			}
		}
	}
	return decode.FindGap(word, size, append(all, gaps(march)...))
}

// gaps names the standard extensions that compilers can use, in the order of matching.
func gaps(march string) []decode.Gap {
	return []decode.Gap{
		{"0000101 ..... ..... 001 ..... 0110011", "clmul of Zbc", march},
		{"0000101 ..... ..... 010 ..... 0110011", "clmulr of Zbc", march},
		{"0000101 ..... ..... 011 ..... 0110011", "clmulh of Zbc", march},

		{"0000100 ..... ..... 1.. ..... 011.011", "a pack instruction of Zbkb", march},
		{"100 ... ... .. ... 00", "a load or store of Zcb", march},
		{"100 1 11 ... 1. ... 01", "an instruction of Zcb", march},
		{"....... ..... ..... 010 00000 0001111", "a cache-block operation", march},
		{"....... ..... ..... 001 ..... 0.00111", "a half-precision load or store of Zfh", march},
		{"....... ..... ..... 100 ..... 0.00111", "a quadruple-precision load or store of Q", march},
		{"....... ..... ..... ... ..... 0.00111", "a vector load or store", march},
		{"....... ..... ..... ... ..... 1010111", "a vector instruction", march},
		{".....10 ..... ..... ... ..... 100..11", "a half-precision instruction of Zfh", march},
		{".....10 ..... ..... ... ..... 1010011", "a half-precision instruction of Zfh", march},
		{"010000. 00010 ..... ... ..... 1010011", "a half-precision instruction of Zfh", march},
		{".....11 ..... ..... ... ..... 100..11", "a quadruple-precision instruction of Q", march},
		{".....11 ..... ..... ... ..... 1010011", "a quadruple-precision instruction of Q", march},
		{"010000. 00011 ..... ... ..... 1010011", "a quadruple-precision instruction of Q", march},
		{"....... ..... ..... ... ..... 0.01011", "a vendor's own instruction", march},
		{"....... ..... ..... ... ..... 1.11011", "a vendor's own instruction", march},
	}
}
