package thumb

import (
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// builder emits one instruction. What it writes to slots must not depend on which
// values happen to be constants, or a block would leave another state than its steps.
type builder struct {
	*ir.Builder
	instruction
	it itState
}

// itState is ITSTATE: the condition of an instruction in an IT block, above a mask
// for those that follow.
type itState uint8

func (s itState) inBlock() bool        { return s != 0 }
func (s itState) goesOn() bool         { return s&7 != 0 }
func (s itState) condition() condition { return condition(s >> 4) }

func (s itState) next() itState {
	if !s.goesOn() {
		return 0
	}
	return s&0xe0 | s<<1&0x1f
}

func (b *builder) lower() {
	class := b.Class
	branches := b.Has('b') && !b.is('L')
	if branches && b.it.inBlock() {
		class = cpu.ClassBranch
	}
	b.Count(b.Size, class)
	// Past an end within an IT block, native code would take what follows to be outside it.
	if b.is('Y') && b.it.goesOn() {
		b.LeaveToClosures()
	}
	switch {
	case b.Has('d') && b.reg('d') == pc:
		b.illegal()
	case !b.it.inBlock():
		b.semantics(b)
		return
	case branches || b.is('A'): // these see to the condition themselves
		b.semantics(b)
	default:
		b.When(b.holds(b.it.condition()), func() { b.semantics(b) })
	}
	b.Set(cpu.Mode, word(uint32(b.it.next())))
}

func (b *builder) illegal() { b.Fault(cpu.Illegal) }

// illegalIf makes an instruction illegal that is malformed, and lowers any other.
func (b *builder) illegalIf(malformed bool, otherwise func()) {
	if malformed {
		b.illegal()
		return
	}
	otherwise()
}

func word(value uint32) ir.Value { return ir.Const(ir.I32, uint64(value)) }

func (b *builder) get(slot cpu.Reg) ir.Value {
	if slot == pc {
		return word(b.pcValue())
	}
	return b.Get(ir.I32, slot)
}

// r returns the general register that an operand names.
func (b *builder) r(letter byte) ir.Value { return b.get(b.reg(letter)) }

func (b *builder) setR(letter byte, value ir.Value) { b.Set(b.reg(letter), value) }

func (b *builder) add(x, y ir.Value) ir.Value { return b.Binary(ir.Add, x, y) }
func (b *builder) sub(x, y ir.Value) ir.Value { return b.Binary(ir.Sub, x, y) }
func (b *builder) and(x, y ir.Value) ir.Value { return b.Binary(ir.And, x, y) }
func (b *builder) or(x, y ir.Value) ir.Value  { return b.Binary(ir.Or, x, y) }
func (b *builder) xor(x, y ir.Value) ir.Value { return b.Binary(ir.Xor, x, y) }
func (b *builder) not(x ir.Value) ir.Value    { return b.xor(x, word(^uint32(0))) }

// by applies an op to a value and a constant.
func (b *builder) by(op ir.Op, x ir.Value, constant uint32) ir.Value {
	return b.Binary(op, x, ir.Const(x.Type, uint64(constant)))
}

func (b *builder) left(x ir.Value, count uint32) ir.Value  { return b.by(ir.ShiftLeft, x, count) }
func (b *builder) right(x ir.Value, count uint32) ir.Value { return b.by(ir.ShiftRight, x, count) }
func (b *builder) mask(x ir.Value, ones uint32) ir.Value   { return b.by(ir.And, x, ones) }

// merge takes the bits in ones from x, and the others from y.
func (b *builder) merge(ones uint32, x, y ir.Value) ir.Value {
	return b.or(b.mask(x, ones), b.mask(y, ^ones))
}

// extract returns width bits of a word, from bit low up.
func (b *builder) extract(x ir.Value, low, width uint32, signed bool) ir.Value {
	switch {
	case low+width == 32 && signed:
		return b.by(ir.ShiftRightSigned, x, low)
	case low+width == 32:
		return b.right(x, low)
	case !signed:
		return b.mask(b.right(x, low), 1<<width-1)
	case low == 0 && (width == 8 || width == 16):
		return b.SignExtend(ir.I32, uint8(width/8), x)
	}
	return b.by(ir.ShiftRightSigned, b.left(x, 32-low-width), 32-width)
}

func (b *builder) bit(x ir.Value, n uint32) ir.Value { return b.extract(x, n, 1, false) }

func (b *builder) widen(x ir.Value, signed bool) ir.Value {
	if signed {
		return b.SignExtend(ir.I64, 4, x)
	}
	return b.ZeroExtend(ir.I64, 4, x)
}

func (b *builder) low(x ir.Value) ir.Value  { return b.ZeroExtend(ir.I32, 4, x) }
func (b *builder) high(x ir.Value) ir.Value { return b.low(b.right(x, 32)) }

func (b *builder) join(low, high ir.Value) ir.Value {
	return b.or(b.left(b.widen(high, false), 32), b.widen(low, false))
}

const signed, unsigned = true, false
