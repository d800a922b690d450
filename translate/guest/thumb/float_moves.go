package thumb

import (
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// floatRegister is a single or a double.
type floatRegister struct {
	t      ir.Type
	number uint32
}

func (i instruction) floatRegister(letter byte) floatRegister {
	lowBit := byte('x')
	switch letter {
	case 'N':
		lowBit = 'y'
	case 'M':
		lowBit = 'z'
	}
	if i.Has(lowBit) {
		return floatRegister{ir.F32, i.field(letter)<<1 | i.field(lowBit)}
	}
	return floatRegister{ir.F64, i.field(letter)}
}

func (r floatRegister) plus(n uint32) floatRegister { return floatRegister{r.t, r.number + n} }

// words returns the register's size, and firstWord where it lies among the singles.
func (r floatRegister) words() uint32     { return uint32(r.t.Size() / 4) }
func (r floatRegister) firstWord() uint32 { return r.number * r.words() }
func (r floatRegister) slot() cpu.Reg     { return D0 + cpu.Reg(r.firstWord()/2) }

func (b *builder) getFloat(r floatRegister) ir.Value {
	if r.t == ir.F32 {
		return b.GetHalf(b.Get(ir.F64, r.slot()), uint8(r.number%2))
	}
	return b.Get(ir.F64, r.slot())
}

func (b *builder) setFloat(r floatRegister, value ir.Value) {
	if r.t == ir.F32 {
		value = b.SetHalf(b.Get(ir.F64, r.slot()), uint8(r.number%2), value)
	}
	b.Set(r.slot(), value)
}

// f returns the floating-point register that an operand names.
func (b *builder) f(letter byte) ir.Value { return b.getFloat(b.floatRegister(letter)) }

func (b *builder) setF(letter byte, value ir.Value) { b.setFloat(b.floatRegister(letter), value) }

// activateFloats sets CONTROL.FPCA, so that an exception will stack the registers.
func (b *builder) activateFloats() {
	if b.get(floatActive) != word(1) {
		b.Set(floatActive, word(1))
	}
}

func integerFor(t ir.Type) ir.Type {
	if t == ir.F32 {
		return ir.I32
	}
	return ir.I64
}

func (b *builder) bitsOf(x ir.Value) ir.Value { return b.Apply(ir.FloatToBits, integerFor(x.Type), x) }

func (b *builder) fromBits(t ir.Type, bits ir.Value) ir.Value {
	return b.Apply(ir.FloatFromBits, t, bits)
}

func moveFloat(b *builder) { b.setF('D', b.f('M')) }

func moveToSingle(b *builder) { b.setF('N', b.fromBits(ir.F32, b.r('t'))) }

func moveFromSingle(b *builder) {
	b.illegalIf(b.reg('t') == pc, func() { b.setR('t', b.bitsOf(b.f('N'))) })
}

// pair returns the two singles that make up M, or start at it.
func (b *builder) pair() (first floatRegister, ok bool) {
	first = floatRegister{ir.F32, b.floatRegister('M').firstWord()}
	if first.number+1 == 2*doubles || b.reg('t') == pc || b.reg('u') == pc {
		b.illegal()
		return first, false
	}
	return first, true
}

func moveToPair(b *builder) {
	switch first, ok := b.pair(); {
	case !ok:
	case first.number%2 == 0:
		b.Set(first.slot(), b.fromBits(ir.F64, b.join(b.r('t'), b.r('u'))))
	default:
		b.setFloat(first, b.fromBits(ir.F32, b.r('t')))
		b.setFloat(first.plus(1), b.fromBits(ir.F32, b.r('u')))
	}
}

func moveFromPair(b *builder) {
	if first, ok := b.pair(); ok {
		b.setR('t', b.bitsOf(b.getFloat(first)))
		b.setR('u', b.bitsOf(b.getFloat(first.plus(1))))
	}
}

func loadFloat(b *builder) {
	t := b.floatRegister('D').t
	b.setF('D', b.Load(t, b.requireWords(b.memory(t.Size()))))
}

func storeFloat(b *builder) {
	value := b.f('D')
	b.illegalIf(b.misusesPC(), func() { b.Store(b.requireWords(b.memory(value.Type.Size())), value) })
}

// transferFloats visits the registers of a list, and takes two singles at once where they share a slot.
func (b *builder) transferFloats(transfer func(floatRegister, ir.Memory)) {
	first := b.floatRegister('D')
	at := first.firstWord()
	end := at + b.field('w')/first.words()*first.words() // an odd word after doubles is padding
	if end == at || end > 2*doubles || b.reg('n') == pc {
		b.illegal()
		return
	}
	m, step := b.block(int(b.immediate()))
	b.requireWords(m)
	for at < end {
		r := floatRegister{ir.F32, at}
		if at%2 == 0 && at+1 < end {
			r = floatRegister{ir.F64, at / 2}
		}
		m.Size = r.t.Size()
		transfer(r, m)
		at, m.Offset = at+r.words(), m.Offset+int64(m.Size)
	}
	b.writeBack(step)
}

func loadFloats(b *builder) {
	b.transferFloats(func(r floatRegister, m ir.Memory) { b.setFloat(r, b.Load(r.t, m)) })
}

func storeFloats(b *builder) {
	b.transferFloats(func(r floatRegister, m ir.Memory) { b.Store(m, b.getFloat(r)) })
}
