package thumb

import (
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// controlRows holds the wide branches, hints and system instructions. Accesses commit in
// order, so a barrier has nothing to do.
func controlRows() []row {
	return []row{
		{"11110 0111000 nnnn 1000 EF00 oooooooo Y=1", "msr %y, %n", system, writeSpecial},
		{"11110 0111110 1111 1000 dddd oooooooo", "mrs %d, %y", system, readSpecial},
		{"11110 0111010 1111 1000 0000 00000000", "nop.w", alu, nothing},
		{"11110 0111010 1111 1000 0000 00000001", "yield.w", alu, nothing},
		{"11110 0111010 1111 1000 0000 00000010", "wfe.w", alu, nothing},
		{"11110 0111010 1111 1000 0000 00000011 Y=1", "wfi.w", system, stop(cpu.Sleep)},
		{"11110 0111010 1111 1000 0000 00000100", "sev.w", alu, nothing},
		{"11110 0111010 1111 1000 0000 1111iiii", "dbg #%i", alu, nothing},
		{"11110 0111010 1111 1000 0000 iiiiiiii", "nop.w {%i}", alu, nothing},
		{"11110 0111011 1111 1000 1111 0010 1111", "clrex", exclusive, clearExclusive},
		{"11110 0111011 1111 1000 1111 0100 oooo", "dsb %B", system, nothing},
		{"11110 0111011 1111 1000 1111 0101 oooo", "dmb %B", system, nothing},
		{"11110 0111011 1111 1000 1111 0110 oooo", "isb %B", system, nothing},
		{"11110 1111111 iiii 1010 iiiiiiiiiiii", "udf.w #%i", system, undefined},
		{"11110 b cccc bbbbbb 10b0b bbbbbbbbbbb", "b%c.w %b", forks, branchIf},
		{"11110 b bbbbbbbbbb 10b1b bbbbbbbbbbb", "b.w %b", jumps, branch},
		{"11110 b bbbbbbbbbb 11b1b bbbbbbbbbbb L=1", "bl %b", jumps, call},
		{"11101000 1101 nnnn 1111 0000 0000 mmmm", "tbb [%n, %m]", jumps, tableBranch},
		{"11101000 1101 nnnn 1111 0000 0001 mmmm h=1", "tbh [%n, %m, lsl #1]", jumps, tableBranch},
	}
}

func nothing(*builder) {}

func breakpoint(b *builder) { b.Fault(cpu.Breakpoint) }

// undefined is udf, of which compilers make __builtin_trap.
func undefined(b *builder) { b.Fault(cpu.Breakpoint) }

func stop(reason cpu.Reason) semantics { return func(b *builder) { b.Stop(reason) } }

func ifThen(b *builder) {
	b.illegalIf(b.it.inBlock(), func() { b.Set(cpu.Mode, word(b.word&0xff)) })
}

// transfer refuses one from the middle of an IT block.
func (b *builder) transfer(lower func()) { b.illegalIf(b.it.goesOn(), lower) }

func (b *builder) branchOn(c condition) {
	cond, x, y := b.test(c)
	b.Branch(cond, x, y, uint64(b.target()))
}

func branchIf(b *builder) {
	c := condition(b.field('c'))
	b.illegalIf(b.it.inBlock() || c >= always, func() { b.branchOn(c) })
}

func branch(b *builder) {
	if !b.it.inBlock() {
		b.Jump(uint64(b.target()), ir.Plain)
	} else {
		b.transfer(func() { b.branchOn(b.it.condition()) })
	}
}

func compareAndBranch(cond ir.Cond) semantics {
	return func(b *builder) {
		b.illegalIf(b.it.inBlock(), func() { b.Branch(cond, b.r('n'), word(0), uint64(b.target())) })
	}
}

func (b *builder) link() { b.Set(lr, word(uint32(b.NextPC())|thumbBit)) }

func call(b *builder) {
	b.transfer(func() {
		b.link()
		b.Jump(uint64(b.target()), ir.Call)
	})
}

// untagged returns the address for a pointer to code. One without the Thumb bit gives an
// odd address, where the core then faults.
func (b *builder) untagged(pointer ir.Value) ir.Value { return b.by(ir.Xor, pointer, thumbBit) }

func returnIf(returns bool) ir.Hint {
	if returns {
		return ir.Return
	}
	return ir.Plain
}

func (b *builder) exchange(pointer ir.Value, returns bool) {
	b.JumpIndirect(b.untagged(pointer), returnIf(returns))
}

func branchExchange(b *builder) {
	b.transfer(func() { b.exchange(b.r('m'), b.reg('m') == lr) })
}

func callRegister(b *builder) {
	b.transfer(func() {
		b.JumpIndirect(b.untagged(b.r('m')), ir.Call)
		b.link()
	})
}

func moveToPC(b *builder) {
	b.transfer(func() { b.JumpIndirect(b.mask(b.r('m'), ^uint32(thumbBit)), returnIf(b.reg('m') == lr)) })
}

func addToPC(b *builder) {
	b.transfer(func() { b.JumpIndirect(b.mask(b.add(b.r('m'), b.get(pc)), ^uint32(thumbBit)), ir.Plain) })
}

func tableBranch(b *builder) {
	b.transfer(func() {
		scale := b.field('h')
		entry := b.Load(ir.I32, ir.Memory{Base: b.addScaled(b.r('n'), b.r('m'), scale), Size: 1 << scale})
		b.JumpIndirect(b.addScaled(b.get(pc), entry, 1), ir.Plain)
	})
}
