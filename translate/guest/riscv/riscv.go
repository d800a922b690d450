// Package riscv is the front end for RV32GC and RV64GC with Zba, Zbb, Zbs and Zicond, as the RISC-V
// unprivileged specification defines it. Misaligned loads and stores work; misaligned atomics
// fault.
package riscv

import (
	"debug/elf"
	"encoding/binary"
	"slices"

	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/decode"
	"github.com/coremesh/coremesh/translate/ir"
)

// The slots: x0 to x31, f0 to f31, then what has no name in assembly.
const (
	ra, sp, gp, t0         cpu.Reg = 1, 2, 3, 5
	s0, s1, s2             cpu.Reg = 8, 9, 18
	a0, a1, a2, a3, a4, a5 cpu.Reg = 10, 11, 12, 13, 14, 15
	a6, a7                 cpu.Reg = 16, 17
	s3, s4, s5, s6, s7     cpu.Reg = 19, 20, 21, 22, 23
	f0                     cpu.Reg = 32
	// reservation is the address of the last lr plus 1, or 0 for none.
	reservation cpu.Reg = 64
)

// row is one instruction.
type row struct {
	pattern string
	name    string
	format  *format
	class   cpu.Class
	lower   semantics
}

// reserved names a row that takes encodings away from a later one.
const reserved = ""

func allRows(word ir.Type) []row {
	rows := slices.Concat(integerRows(), atomicRows(), floatRows(), compressedRows(), bitRows())
	if word == ir.I32 {
		return append(rows, narrowBitRows()...)
	}
	var covering []decode.Pattern
	wide := append(wideRows(), wideBitRows()...)
	for _, r := range wide {
		covering = append(covering, decode.Parse(r.pattern))
	}
	return append(wide, slices.DeleteFunc(rows, func(r row) bool {
		narrow := decode.Parse(r.pattern)
		return slices.ContainsFunc(covering, func(p decode.Pattern) bool { return p.Mask&^narrow.Mask == 0 && narrow.Bits&p.Mask == p.Bits })
	})...)
}

// frontEnd decodes for one word size.
type frontEnd struct {
	word   ir.Type
	table  *decode.Table[row]
	custom translate.Custom
}

// RV32 returns the 32-bit architecture.
func RV32() *translate.Arch { return newArch("rv32", elf.ELFCLASS32, ir.I32) }

// RV64 returns the 64-bit architecture.
func RV64() *translate.Arch {
	const tp = 4
	arch := newArch("rv64", elf.ELFCLASS64, ir.I64)
	arch.Threads, arch.Syscall.ThreadPointer = &translate.Threads{Inherited: reservation, Reservation: reservation}, tp
	return arch
}

func newArch(name string, class elf.Class, word ir.Type) *translate.Arch {
	f := &frontEnd{word: word, table: decode.NewTable[row](0)}
	rows := slices.Concat(allRows(word), privilegedRows(), conditionalRows())
	opening := translate.Opening{
		Taken: func() []decode.Encoding { return encodingsOf(rows) }, Fetch: fetch, General: f0, HasZero: true, LowerWith: f.lowerWith,
		Floats: &translate.FloatRegisters{First: f0, Use: func(b *ir.Builder) {
			builder{b, word}.requireFloats()
			builder{b, word}.changeFloats()
		}},
	}
	for i := range rows {
		f.table.Add(decode.Parse(rows[i].pattern), &rows[i])
	}
	return &translate.Arch{
		Name:          name,
		Machine:       elf.EM_RISCV,
		Class:         class,
		Long:          translate.LongInstructions{Mask: 3, Least: 3},
		Registers:     slices.Clone(registerNames[:]),
		Stack:         sp,
		ReturnAddress: ra,
		FramePointer:  s0,
		Calls:         translate.CallABI{First: a0, Count: 8, Result: a0},
		Syscall:       translate.SyscallABI{Number: a7, Args: [6]cpu.Reg{a0, a1, a2, a3, a4, a5}, Result: a0},
		Constant:      []cpu.Reg{gp},
		Busiest:       []cpu.Reg{a5, a0, a4, sp, s0, a1, a2, a3, ra, s1, s2, s3, s4, a6, s5, s6, s7},
		Firmware:      firmware(),
		Interrupts:    interrupts(f.word),
		DebugView:     f.debugView,
		Lower:         f.lower,
		Disassemble:   f.disassemble,
		Unsupported:   f.unsupported,
		Opening:       opening,
	}
}

// Encodings lists the instructions for a word size in decoding order: the first match wins.
// It leaves out the privileged ones and Zicond, which qemu-user does not run.
func Encodings(word ir.Type) []decode.Encoding { return encodingsOf(allRows(word)) }

func encodingsOf(rows []row) (encodings []decode.Encoding) {
	for _, r := range rows {
		if r.name != reserved {
			encodings = append(encodings, decode.Encoding{Name: r.name, Pattern: decode.Parse(r.pattern)})
		}
	}
	return encodings
}

// fetch returns the instruction at the start of code, or size 0 if code ends first.
func fetch(code []byte) (word uint32, size int) {
	switch {
	case len(code) >= 2 && code[0]&3 != 3:
		return uint32(binary.LittleEndian.Uint16(code)), 2
	case len(code) >= 4:
		return binary.LittleEndian.Uint32(code), 4
	}
	return 0, 0
}

// find returns the row for an instruction, or nil.
func (f *frontEnd) find(word uint32) *row {
	if r := f.table.Find(word); r != nil && r.name != reserved {
		return r
	}
	return nil
}

func (f *frontEnd) lower(b *ir.Builder, code []byte) {
	word, size := fetch(code)
	if size == 0 {
		b.Fault(cpu.BadFetch)
		return
	}
	if emit := f.custom.Count(b, word, size); emit != nil {
		emit()
		return
	}
	r := f.find(word)
	if r == nil {
		b.Count(size, cpu.ClassSystem)
		b.Fault(cpu.Illegal)
		return
	}
	b.Count(size, r.class)
	if size == 4 {
		b.Mention(cpu.Reg(word>>7&31), cpu.Reg(word>>15&31), cpu.Reg(word>>20&31))
	}
	emitter := builder{b, f.word}
	if r.usesFloats() {
		emitter.requireFloats()
	}
	var i fields
	r.format.extract(word, &i)
	r.lower(emitter, i)
}

func (f *frontEnd) lowerWith(custom translate.Custom) func(*ir.Builder, []byte) {
	extended := *f
	extended.custom = custom
	return extended.lower
}

// semantics is an instruction's meaning.
type semantics func(b builder, i fields)

// builder adds RISC-V's registers to the IR builder.
type builder struct {
	*ir.Builder
	word ir.Type
}

func (b builder) constant(value int64) ir.Value { return ir.Const(b.word, uint64(value)) }

func (b builder) x(reg cpu.Reg) ir.Value {
	if reg == 0 {
		return b.constant(0)
	}
	return b.Get(b.word, reg)
}

func (b builder) setX(reg cpu.Reg, value ir.Value) {
	if reg != 0 {
		b.Set(reg, value)
	}
}

func (b builder) f(t ir.Type, reg cpu.Reg) ir.Value { return b.Get(t, f0+reg) }

func (b builder) setF(reg cpu.Reg, value ir.Value) {
	b.Set(f0+reg, value)
	b.changeFloats()
}
