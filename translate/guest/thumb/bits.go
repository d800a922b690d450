package thumb

import "github.com/coremesh/coremesh/translate/ir"

// bitRows holds the instructions that extend, pack, reverse and saturate.
func bitRows() []row {
	return []row{
		{"11110 0 110100 nnnn 0 hhh dddd hh 0 ooooo", "sbfx %d, %n, #%H, #%+", alu, extractField(signed)},
		{"11110 0 111100 nnnn 0 hhh dddd hh 0 ooooo", "ubfx %d, %n, #%H, #%+", alu, extractField(unsigned)},
		{"11110 0 110110 1111 0 hhh dddd hh 0 ooooo n=15", "bfc %d, #%H, #%w", alu, insertField},
		{"11110 0 110110 nnnn 0 hhh dddd hh 0 ooooo", "bfi %d, %n, #%H, #%w", alu, insertField},
		{"11110 0 110010 nnnn 0 000 dddd 00 00 oooo", "ssat16 %d, #%+, %n", alu, saturateHalves(signed)},
		{"11110 0 110010 nnnn 0 hhh dddd hh 0 ooooo T=2", "ssat %d, #%+, %n%h", alu, saturateWord(signed)},
		{"11110 0 110000 nnnn 0 hhh dddd hh 0 ooooo T=0", "ssat %d, #%+, %n%h", alu, saturateWord(signed)},
		{"11110 0 111010 nnnn 0 000 dddd 00 00 oooo", "usat16 %d, #%o, %n", alu, saturateHalves(unsigned)},
		{"11110 0 111010 nnnn 0 hhh dddd hh 0 ooooo T=2", "usat %d, #%o, %n%h", alu, saturateWord(unsigned)},
		{"11110 0 111000 nnnn 0 hhh dddd hh 0 ooooo T=0", "usat %d, #%o, %n%h", alu, saturateWord(unsigned)},
		{"1110101 0110 0 nnnn 0 hhh dddd hh 00 mmmm T=0", "pkhbt %d, %n, %m%h", alu, pack(0x0000ffff)},
		{"1110101 0110 0 nnnn 0 hhh dddd hh 10 mmmm T=2", "pkhtb %d, %n, %m%h", alu, pack(0xffff0000)},

		{"11111010 0000 1111 1111 dddd 10rr mmmm n=15", "sxth.w %d, %m%r", alu, extend(16, signed)},
		{"11111010 0000 nnnn 1111 dddd 10rr mmmm", "sxtah %d, %n, %m%r", alu, extend(16, signed)},
		{"11111010 0001 1111 1111 dddd 10rr mmmm n=15", "uxth.w %d, %m%r", alu, extend(16, unsigned)},
		{"11111010 0001 nnnn 1111 dddd 10rr mmmm", "uxtah %d, %n, %m%r", alu, extend(16, unsigned)},
		{"11111010 0010 1111 1111 dddd 10rr mmmm n=15", "sxtb16 %d, %m%r", alu, extendTwice(signed)},
		{"11111010 0010 nnnn 1111 dddd 10rr mmmm", "sxtab16 %d, %n, %m%r", alu, extendTwice(signed)},
		{"11111010 0011 1111 1111 dddd 10rr mmmm n=15", "uxtb16 %d, %m%r", alu, extendTwice(unsigned)},
		{"11111010 0011 nnnn 1111 dddd 10rr mmmm", "uxtab16 %d, %n, %m%r", alu, extendTwice(unsigned)},
		{"11111010 0100 1111 1111 dddd 10rr mmmm n=15", "sxtb.w %d, %m%r", alu, extend(8, signed)},
		{"11111010 0100 nnnn 1111 dddd 10rr mmmm", "sxtab %d, %n, %m%r", alu, extend(8, signed)},
		{"11111010 0101 1111 1111 dddd 10rr mmmm n=15", "uxtb.w %d, %m%r", alu, extend(8, unsigned)},
		{"11111010 0101 nnnn 1111 dddd 10rr mmmm", "uxtab %d, %n, %m%r", alu, extend(8, unsigned)},

		{"11111010 1000 nnnn 1111 dddd 1000 mmmm", "qadd %d, %m, %n", alu, saturating(ir.Add, 0)},
		{"11111010 1000 nnnn 1111 dddd 1001 mmmm", "qdadd %d, %m, %n", alu, saturating(ir.Add, 1)},
		{"11111010 1000 nnnn 1111 dddd 1010 mmmm", "qsub %d, %m, %n", alu, saturating(ir.Sub, 0)},
		{"11111010 1000 nnnn 1111 dddd 1011 mmmm", "qdsub %d, %m, %n", alu, saturating(ir.Sub, 1)},
		// In these, o repeats m.
		{"11111010 1001 oooo 1111 dddd 1000 mmmm", "rev.w %d, %m", alu, reverseBytes},
		{"11111010 1001 oooo 1111 dddd 1001 mmmm", "rev16.w %d, %m", alu, reverseHalves},
		{"11111010 1001 oooo 1111 dddd 1010 mmmm", "rbit %d, %m", alu, reverseBits},
		{"11111010 1001 oooo 1111 dddd 1011 mmmm", "revsh.w %d, %m", alu, reverseSignedHalf},
		{"11111010 1011 oooo 1111 dddd 1000 mmmm", "clz %d, %m", alu, countLeadingZeros},
	}
}

func extractField(signed bool) semantics {
	return func(b *builder) {
		low, width := b.field('h'), b.field('o')+1
		b.illegalIf(low+width > 32, func() { b.setR('d', b.extract(b.r('n'), low, width, signed)) })
	}
}

// optional returns a register, or 0 for pc, which leaves an operand out.
func (b *builder) optional(letter byte) ir.Value {
	if b.reg(letter) == pc {
		return word(0)
	}
	return b.r(letter)
}

func insertField(b *builder) {
	low, top := b.field('h'), b.field('o')
	b.illegalIf(top < low, func() { b.setR('d', b.merge(2<<top-1<<low, b.left(b.optional('n'), low), b.r('d'))) })
}

func pack(ofN uint32) semantics {
	return func(b *builder) { b.setR('d', b.merge(ofN, b.r('n'), b.operand(false))) }
}

func (b *builder) rotated() ir.Value { return b.by(ir.RotateRight, b.r('m'), 8*b.field('r')) }

func extend(width uint32, signed bool) semantics {
	return func(b *builder) { b.setR('d', b.add(b.optional('n'), b.extract(b.rotated(), 0, width, signed))) }
}

func extendTwice(signed bool) semantics {
	return func(b *builder) {
		x := b.rotated()
		b.setR('d', b.lanes(16, func(low uint32) ir.Value {
			return b.add(b.right(b.optional('n'), low), b.extract(x, low, 8, signed))
		}))
	}
}

// lanes packs what lane computes for the bits from low up.
func (b *builder) lanes(width uint32, lane func(low uint32) ir.Value) ir.Value {
	packed := word(0)
	for low := uint32(0); low < 32; low += width {
		packed = b.or(packed, b.left(b.mask(lane(low), 1<<width-1), low))
	}
	return packed
}

func (b *builder) swapped() ir.Value { return b.Apply(ir.ByteSwap, ir.I32, b.r('m')) }

func reverseBytes(b *builder)      { b.setR('d', b.swapped()) }
func reverseHalves(b *builder)     { b.setR('d', b.by(ir.RotateRight, b.swapped(), 16)) }
func reverseSignedHalf(b *builder) { b.setR('d', b.by(ir.ShiftRightSigned, b.swapped(), 16)) }
func countLeadingZeros(b *builder) { b.setR('d', b.Apply(ir.LeadingZeros, ir.I32, b.r('m'))) }

func reverseBits(b *builder) {
	x := b.swapped()
	for i, lower := range []uint32{0x55555555, 0x33333333, 0x0f0f0f0f} {
		x = b.merge(lower, b.right(x, 1<<i), b.left(x, 1<<i))
	}
	b.setR('d', x)
}

// clamp returns the nearest number to x that fits in width bits.
func (b *builder) clamp(x ir.Value, width uint32, signed bool) ir.Value {
	least, most := uint64(0), uint64(1)<<width-1
	if signed {
		least, most = ^(most >> 1), most>>1
	}
	limit := func(x ir.Value, beyond ir.Cond, bound uint64) ir.Value {
		return b.Select(b.Compare(beyond, x, ir.Const(x.Type, bound)), ir.Const(x.Type, bound), x)
	}
	return limit(limit(x, ir.Less, least), ir.Greater, most)
}

// flagSaturation sets Q if a result is not the exact one.
func (b *builder) flagSaturation(result, exact ir.Value) ir.Value {
	b.Set(saturated, b.or(b.get(saturated), b.Compare(ir.NotEqual, result, exact)))
	return result
}

func (b *builder) saturate(x ir.Value, width uint32, signed bool) ir.Value {
	return b.flagSaturation(b.clamp(x, width, signed), x)
}

func (b *builder) saturateToOperand(x ir.Value, signed bool) ir.Value {
	return b.saturate(x, b.field('o')+uint32(ir.Bit(signed)), signed)
}

func saturateWord(signed bool) semantics {
	return func(b *builder) {
		_, amount := b.shift()
		b.illegalIf(amount == 32, func() { b.setR('d', b.saturateToOperand(b.shifted(b.r('n'), false), signed)) })
	}
}

func saturateHalves(toSigned bool) semantics {
	return func(b *builder) {
		b.setR('d', b.lanes(16, func(low uint32) ir.Value {
			return b.saturateToOperand(b.extract(b.r('n'), low, 16, signed), toSigned)
		}))
	}
}

func saturating(op ir.Op, doublings uint32) semantics {
	return func(b *builder) {
		y := b.widen(b.r('n'), signed)
		if doublings > 0 {
			y = b.saturate(b.left(y, doublings), 32, signed)
		}
		b.setR('d', b.low(b.saturate(b.Binary(op, b.widen(b.r('m'), signed), y), 32, signed)))
	}
}
