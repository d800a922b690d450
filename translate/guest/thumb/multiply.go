package thumb

import (
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// multiplyRows holds multiplication and division. A long result has its low word in t.
// E and F take the top half of n and of m, X exchanges the halves of m, and R rounds.
func multiplyRows() []row {
	return []row{
		{"11111011 0000 nnnn 1111 dddd 0000 mmmm", "mul.w %d, %n, %m", multiplier, logical(ir.Mul)},
		{"11111011 0000 nnnn aaaa dddd 0000 mmmm", "mla %d, %n, %m, %a", multiplier, accumulate(ir.Add)},
		{"11111011 0000 nnnn aaaa dddd 0001 mmmm", "mls %d, %n, %m, %a", multiplier, accumulate(ir.Sub)},
		{"11111011 0001 nnnn 1111 dddd 00EF mmmm a=15", "smul%E%F %d, %n, %m", multiplier, toWord(ofHalves)},
		{"11111011 0001 nnnn aaaa dddd 00EF mmmm", "smla%E%F %d, %n, %m, %a", multiplier, toWord(ofHalves)},
		{"11111011 0010 nnnn 1111 dddd 000X mmmm a=15", "smuad%X %d, %n, %m", multiplier, toWord(dual(ir.Add))},
		{"11111011 0010 nnnn aaaa dddd 000X mmmm", "smlad%X %d, %n, %m, %a", multiplier, toWord(dual(ir.Add))},
		{"11111011 0011 nnnn 1111 dddd 000F mmmm a=15", "smulw%F %d, %n, %m", multiplier, toWord(ofWordAndHalf)},
		{"11111011 0011 nnnn aaaa dddd 000F mmmm", "smlaw%F %d, %n, %m, %a", multiplier, toWord(ofWordAndHalf)},
		{"11111011 0100 nnnn 1111 dddd 000X mmmm a=15", "smusd%X %d, %n, %m", multiplier, toWord(dual(ir.Sub))},
		{"11111011 0100 nnnn aaaa dddd 000X mmmm", "smlsd%X %d, %n, %m, %a", multiplier, toWord(dual(ir.Sub))},
		{"11111011 0101 nnnn 1111 dddd 000R mmmm a=15", "smmul%R %d, %n, %m", multiplier, mostSignificant(ir.Add)},
		{"11111011 0101 nnnn aaaa dddd 000R mmmm", "smmla%R %d, %n, %m, %a", multiplier, mostSignificant(ir.Add)},
		{"11111011 0110 nnnn aaaa dddd 000R mmmm", "smmls%R %d, %n, %m, %a", multiplier, mostSignificant(ir.Sub)},

		{"11111011 1000 nnnn tttt dddd 0000 mmmm", "smull %t, %d, %n, %m", multiplier, toLong(ofWords(signed), noAddend)},
		{"11111011 1010 nnnn tttt dddd 0000 mmmm", "umull %t, %d, %n, %m", multiplier, toLong(ofWords(unsigned), noAddend)},
		{"11111011 1100 nnnn tttt dddd 0000 mmmm", "smlal %t, %d, %n, %m", multiplier, toLong(ofWords(signed), longResult)},
		{"11111011 1110 nnnn tttt dddd 0000 mmmm", "umlal %t, %d, %n, %m", multiplier, toLong(ofWords(unsigned), longResult)},
		{"11111011 1110 nnnn tttt dddd 0110 mmmm", "umaal %t, %d, %n, %m", multiplier, toLong(ofWords(unsigned), bothResults)},
		{"11111011 1100 nnnn tttt dddd 10EF mmmm", "smlal%E%F %t, %d, %n, %m", multiplier, toLong(ofHalves, longResult)},
		{"11111011 1100 nnnn tttt dddd 110X mmmm", "smlald%X %t, %d, %n, %m", multiplier, toLong(dual(ir.Add), longResult)},
		{"11111011 1101 nnnn tttt dddd 110X mmmm", "smlsld%X %t, %d, %n, %m", multiplier, toLong(dual(ir.Sub), longResult)},
		{"11111011 1001 nnnn 1111 dddd 1111 mmmm", "sdiv %d, %n, %m", divider, divide(ir.DivSigned)},
		{"11111011 1011 nnnn 1111 dddd 1111 mmmm", "udiv %d, %n, %m", divider, divide(ir.DivUnsigned)},
	}
}

func accumulate(op ir.Op) semantics {
	return func(b *builder) { b.setR('d', b.Binary(op, b.r('a'), b.Binary(ir.Mul, b.r('n'), b.r('m')))) }
}

// term is an exact part of a result, in 64 bits.
type term func(b *builder) ir.Value

func (b *builder) half(letter byte, top uint32) ir.Value {
	return b.SignExtend(ir.I64, 2, b.right(b.r(letter), 16*top))
}

func ofWords(signed bool) term {
	return func(b *builder) ir.Value {
		return b.Binary(ir.Mul, b.widen(b.r('n'), signed), b.widen(b.r('m'), signed))
	}
}

func ofHalves(b *builder) ir.Value {
	return b.Binary(ir.Mul, b.half('n', b.field('E')), b.half('m', b.field('F')))
}

func ofWordAndHalf(b *builder) ir.Value {
	return b.by(ir.ShiftRightSigned, b.Binary(ir.Mul, b.widen(b.r('n'), signed), b.half('m', b.field('F'))), 16)
}

func dual(op ir.Op) term {
	return func(b *builder) ir.Value {
		product := func(top uint32) ir.Value { return b.Binary(ir.Mul, b.half('n', top), b.half('m', top^b.field('X'))) }
		return b.Binary(op, product(0), product(1))
	}
}

func toWord(product term) semantics {
	return func(b *builder) {
		exact := b.add(product(b), b.widen(b.optional('a'), signed))
		if b.Has('a') || b.Has('X') { // no other can overflow
			b.flagSaturation(b.widen(exact, signed), exact)
		}
		b.setR('d', b.low(exact))
	}
}

// addend says what a long multiplication adds from its result registers.
type addend uint8

const (
	noAddend addend = iota
	longResult
	bothResults
)

func toLong(product term, adds addend) semantics {
	return func(b *builder) {
		if b.reg('t') == pc {
			b.illegal()
			return
		}
		result, high := product(b), word(0)
		if adds != noAddend {
			result = b.add(result, b.widen(b.r('t'), unsigned))
		}
		switch adds {
		case longResult:
			high = b.r('d')
		case bothResults:
			result = b.add(result, b.widen(b.r('d'), unsigned))
		}
		b.setR('t', b.low(result))
		b.setR('d', b.add(high, b.high(result)))
	}
}

func mostSignificant(op ir.Op) semantics {
	return func(b *builder) {
		exact := b.Binary(op, b.join(word(0), b.optional('a')), ofWords(signed)(b))
		b.setR('d', b.high(b.by(ir.Add, exact, b.field('R')<<31)))
	}
}

func divide(op ir.Op) semantics {
	return func(b *builder) {
		divisor := b.r('m')
		b.TrapIf(b.Compare(ir.Below, divisor, b.get(divideTraps)), cpu.Arithmetic, word(b.address))
		b.setR('d', b.Select(divisor, b.Binary(op, b.r('n'), divisor), word(0)))
	}
}
