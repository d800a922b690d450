package riscv

import (
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// csr is a control and status register. A read-only one has no write.
type csr struct {
	read  func(b builder) ir.Value
	write func(b builder, value ir.Value)
}

// findCSR returns the register with a number, or one with no read.
func findCSR(number int64) csr {
	switch number {
	case 0x001: // fflags
		return csr{readFlags, writeFlags}
	case 0x002: // frm
		return csr{readRounding, writeRounding}
	case 0x003: // fcsr
		return csr{readFloatControl, writeFloatControl}
	case 0xc00, 0xc01: // cycle, time
		return counter(ir.GetCycles, 0)
	case 0xc02: // instret
		return counter(ir.GetInstructions, 0)
	case 0xc80, 0xc81: // cycleh, timeh
		return counter(ir.GetCycles, 32)
	case 0xc82: // instreth
		return counter(ir.GetInstructions, 32)
	}
	return csr{}
}

// The IR's flags and rounding modes have RISC-V's numbers.
const flagBits, flagMask, roundingMask = 5, 0x1f, 7

func readFlags(b builder) ir.Value { return b.Apply(ir.GetFloatFlags, b.word) }

func writeFlags(b builder, value ir.Value) {
	b.Apply(ir.SetFloatFlags, ir.Void, b.Binary(ir.And, value, b.constant(flagMask)))
}

func readRounding(b builder) ir.Value { return b.Apply(ir.GetRounding, b.word) }

func writeRounding(b builder, value ir.Value) {
	b.Apply(ir.SetRounding, ir.Void, b.Binary(ir.And, value, b.constant(roundingMask)))
}

func readFloatControl(b builder) ir.Value {
	return b.Binary(ir.Or, b.Binary(ir.ShiftLeft, readRounding(b), b.constant(flagBits)), readFlags(b))
}

func writeFloatControl(b builder, value ir.Value) {
	writeRounding(b, b.Binary(ir.ShiftRight, value, b.constant(flagBits)))
	writeFlags(b, value)
}

func counter(op ir.Op, lowestBit uint64) csr {
	return csr{read: func(b builder) ir.Value {
		count := b.Binary(ir.ShiftRight, b.Apply(op, ir.I64), ir.Const(ir.I64, lowestBit))
		return b.ZeroExtend(b.word, b.word.Size(), count)
	}}
}

// csrUpdate is what an instruction does with its operand.
type csrUpdate uint8

const (
	writeBits csrUpdate = iota
	setBits
	clearBits
)

func csrRegister(update csrUpdate) semantics {
	return func(b builder, i fields) { b.accessCSR(i, update, b.x(i.rs1)) }
}

func csrImmediate(update csrUpdate) semantics {
	return func(b builder, i fields) { b.accessCSR(i, update, b.constant(int64(i.rs1))) }
}

func (b builder) accessCSR(i fields, update csrUpdate, operand ir.Value) {
	register := findCSR(i.imm)
	writes := update == writeBits || i.rs1 != 0
	if register.read == nil || writes && register.write == nil {
		b.Fault(cpu.Illegal)
		return
	}
	old := register.read(b)
	switch update {
	case setBits:
		operand = b.Binary(ir.Or, old, operand)
	case clearBits:
		operand = b.Binary(ir.And, old, b.Binary(ir.Xor, operand, b.constant(-1)))
	}
	if writes {
		register.write(b, operand)
	}
	b.setX(i.rd, old)
}
