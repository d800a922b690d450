package thumb

import (
	"math/bits"

	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// accessRows holds the wide loads and stores of general registers.
func accessRows() []row {
	rows := []row{
		{"11101000 10W0 nnnn llllllllllllllll", "stmia.w %n%!, %l", stores, storeMultiple},
		{"11101000 10W1 nnnn llllllllllllllll", "ldmia.w %n%!, %l", loads, loadMultiple},
		{"11101001 00W0 nnnn llllllllllllllll U=0", "stmdb %n%!, %l", stores, storeMultiple},
		{"11101001 00W1 nnnn llllllllllllllll U=0", "ldmdb %n%!, %l", loads, loadMultiple},

		{"11101000 0100 nnnn tttt dddd wwwwwwww", "strex %d, %t, %A", exclusive, storeExclusive(4)},
		{"11101000 0101 nnnn tttt 1111 wwwwwwww", "ldrex %t, %A", exclusive, loadExclusive(4)},
		{"11101000 1100 nnnn tttt 1111 0100 dddd", "strexb %d, %t, %A", exclusive, storeExclusive(1)},
		{"11101000 1100 nnnn tttt 1111 0101 dddd", "strexh %d, %t, %A", exclusive, storeExclusive(2)},
		{"11101000 1101 nnnn tttt 1111 0100 1111", "ldrexb %t, %A", exclusive, loadExclusive(1)},
		{"11101000 1101 nnnn tttt 1111 0101 1111", "ldrexh %t, %A", exclusive, loadExclusive(2)},
		{"11101001 U1W0 nnnn tttt uuuu wwwwwwww", "strd %t, %u, %A", stores, storeDual},
		{"11101000 U110 nnnn tttt uuuu wwwwwwww P=0 W=1", "strd %t, %u, %A", stores, storeDual},
		{"11101001 U1W1 nnnn tttt uuuu wwwwwwww", "ldrd %t, %u, %A", loads, loadDual},
		{"11101000 U111 nnnn tttt uuuu wwwwwwww P=0 W=1", "ldrd %t, %u, %A", loads, loadDual},
	}
	for _, hint := range [][2]string{{"0", "pld %A"}, {"1", "pli %A"}} {
		start, syntax := "1111100"+hint[0], hint[1]
		rows = append(rows,
			row{start + " U001 1111 1111 iiiiiiiiiiii n=15", syntax, alu, nothing},
			row{start + " 1001 nnnn 1111 iiiiiiiiiiii", syntax, alu, nothing},
			row{start + " 0001 nnnn 1111 1100 iiiiiiii U=0", syntax, alu, preloadOrMark},
			row{start + " 0001 nnnn 1111 000000 hh mmmm", syntax, alu, nothing})
	}
	for _, r := range []row{
		{"0 000", "strb", stores, store(1)}, {"0 010", "strh", stores, store(2)}, {"0 100", "str", stores, store(4)},
		{"0 001", "ldrb", loads, load(1, unsigned)}, {"0 011", "ldrh", loads, load(2, unsigned)}, {"0 101", "ldr", loads, load(4, unsigned)},
		{"1 001", "ldrsb", loads, load(1, signed)}, {"1 011", "ldrsh", loads, load(2, signed)},
	} {
		mode := func(up, rest, suffix string) {
			rows = append(rows, row{"1111100" + r.pattern[:1] + up + r.pattern[1:] + " " + rest, r.syntax + suffix + " %t, %A", r.class, r.semantics})
		}
		if r.class == loads {
			mode("U", "1111 tttt iiiiiiiiiiii n=15", ".w")
		}
		mode("1", "nnnn tttt iiiiiiiiiiii", ".w")
		mode("0", "nnnn tttt 000000 hh mmmm", ".w")
		mode("0", "nnnn tttt 1110 iiiiiiii", "t") // with no memory protection, privilege makes no difference
		mode("0", "nnnn tttt 11UW iiiiiiii", ".w")
		mode("0", "nnnn tttt 10U1 iiiiiiii P=0 W=1", ".w")
	}
	return rows
}

// preloadOrMark is a preload from below a register. Ours is the marker: pld from 192 to 255 bytes below.
func preloadOrMark(b *builder) {
	const firstMarker, instructionPreload = 192, 1 << 24
	if b.immediate() >= firstMarker && b.word&instructionPreload == 0 && !b.it.goesOn() {
		b.Marker(uint64(b.immediate()-firstMarker), b.r('n'))
	}
}

// memory returns what the instruction accesses first.
func (b *builder) memory(size uint8) ir.Memory {
	m := ir.Memory{Base: b.base(), Size: size}
	if b.Has('m') {
		m.Base = b.addScaled(m.Base, b.r('m'), b.field('h'))
	} else if b.is('P') {
		m.Offset = b.offset()
	}
	return m
}

func (b *builder) writeBack(offset int64) {
	if b.is('W') {
		b.setR('n', b.add(b.r('n'), word(uint32(offset))))
	}
}

// misusesPC reports whether pc is the base of an instruction that stores or writes back.
func (b *builder) misusesPC() bool { return b.reg('n') == pc && (b.is('W') || b.Class == stores) }

func load(size uint8, signed bool) semantics {
	return func(b *builder) {
		jumps := b.reg('t') == pc
		if jumps && size < 4 && !b.is('W') { // an unallocated hint
			return
		}
		if jumps && (size < 4 || b.it.goesOn()) {
			b.illegal()
			return
		}
		m := b.memory(size)
		m.Signed = signed
		value := b.Load(ir.I32, m)
		b.writeBack(b.offset())
		if jumps {
			b.exchange(value, b.reg('n') == sp)
		} else {
			b.setR('t', value)
		}
	}
}

func store(size uint8) semantics {
	return func(b *builder) {
		b.illegalIf(b.misusesPC(), func() {
			b.Store(b.memory(size), b.r('t'))
			b.writeBack(b.offset())
		})
	}
}

// requireWords faults unless an access to several words, or to a floating-point register, is
// aligned to one. Linux completes such an access for its programs, and sp is always aligned.
func (b *builder) requireWords(m ir.Memory) ir.Memory {
	if b.Board.Bare && b.reg('n') != sp {
		b.TrapIf(b.mask(m.Base, 3), cpu.Misaligned, m.Base)
	}
	return m
}

// loadWords loads registers from consecutive words, and returns the value for pc, if any.
// As on the processor, some may be loaded before an access stops the instruction: it can
// start again as long as its base is intact.
func (b *builder) loadWords(m ir.Memory, registers []cpu.Reg) (forPC ir.Value) {
	var forBase ir.Value
	b.requireWords(m)
	for _, r := range registers {
		switch value := b.Load(ir.I32, m); r {
		case pc:
			forPC = value
		case b.reg('n'):
			forBase = value
		default:
			b.Set(r, value)
			if !b.it.inBlock() {
				b.Retire()
			}
		}
		m.Offset += 4
	}
	if forBase.InReg {
		b.setR('n', forBase)
	}
	return forPC
}

func (b *builder) storeWords(m ir.Memory, registers []cpu.Reg) {
	b.requireWords(m)
	for _, r := range registers {
		b.Store(m, b.get(r))
		m.Offset += 4
	}
}

func loadDual(b *builder) {
	t, u := b.reg('t'), b.reg('u')
	b.illegalIf(b.misusesPC() || t == pc || u == pc, func() {
		b.loadWords(b.memory(4), []cpu.Reg{t, u})
		b.writeBack(b.offset())
	})
}

func storeDual(b *builder) {
	b.illegalIf(b.misusesPC(), func() {
		b.storeWords(b.memory(4), []cpu.Reg{b.reg('t'), b.reg('u')})
		b.writeBack(b.offset())
	})
}

func members(list uint32) (registers []cpu.Reg) {
	for ; list != 0; list &= list - 1 {
		registers = append(registers, cpu.Reg(bits.TrailingZeros32(list)))
	}
	return registers
}

// block returns the first word of size bytes above or below n, and how far n moves.
func (b *builder) block(size int) (first ir.Memory, step int64) {
	step = int64(size)
	if !b.is('U') {
		step = -step
	}
	return ir.Memory{Base: b.r('n'), Offset: min(step, 0), Size: 4}, step
}

func (i instruction) lists(r cpu.Reg) bool { return i.list()>>r&1 != 0 }

func loadMultiple(b *builder) {
	if b.list() == 0 || b.reg('n') == pc || b.lists(pc) && b.it.goesOn() {
		b.illegal()
		return
	}
	registers := members(b.list())
	first, step := b.block(4 * len(registers))
	target := b.loadWords(first, registers)
	if !b.lists(b.reg('n')) {
		b.writeBack(step)
	}
	if b.lists(pc) {
		b.exchange(target, b.reg('n') == sp)
	}
}

func storeMultiple(b *builder) {
	registers := members(b.list())
	b.illegalIf(b.list() == 0 || b.misusesPC(), func() {
		first, step := b.block(4 * len(registers))
		b.storeWords(first, registers)
		b.writeBack(step)
	})
}

// aligned describes an exclusive access, which faults unless it is naturally aligned.
func (b *builder) aligned(size uint8, kind cpu.AccessKind) ir.Memory {
	address := b.by(ir.Add, b.r('n'), b.immediate())
	b.TrapIf(b.mask(address, uint32(size-1)), cpu.Misaligned, address)
	return ir.Memory{Base: address, Size: size, Kind: kind}
}

func loadExclusive(size uint8) semantics {
	return func(b *builder) {
		b.illegalIf(b.reg('t') == pc, func() {
			m := b.aligned(size, cpu.LoadReserved)
			b.setR('t', b.Load(ir.I32, m))
			b.Set(reservation, b.by(ir.Add, m.Base, 1))
		})
	}
}

func storeExclusive(size uint8) semantics {
	return func(b *builder) {
		m := b.aligned(size, cpu.StoreConditional)
		held := b.Compare(ir.Equal, b.get(reservation), b.by(ir.Add, m.Base, 1))
		b.setR('d', b.by(ir.Xor, b.StoreIf(held, m, b.r('t')), 1))
		clearExclusive(b)
	}
}

func clearExclusive(b *builder) { b.Set(reservation, word(0)) }
