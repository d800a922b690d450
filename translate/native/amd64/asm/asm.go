// Package asm encodes the amd64 instructions that the native tier uses, as the
// Intel and AMD manuals lay them out.
package asm

import "encoding/binary"

// Reg is a general register, or from X0 on an XMM register.
type Reg uint8

// The registers, in the order of their encoding.
const (
	RAX Reg = iota
	RCX
	RDX
	RBX
	RSP
	RBP
	RSI
	RDI
	R8
	R9
	R10
	R11
	R12
	R13
	R14
	R15
	X0
	X14      = X0 + 14
	X15      = X0 + 15
	X16      = X0 + 16 // from here on they need AVX-512
	RegCount = X0 + 32
)

// IsXMM reports whether r is an XMM register.
func (r Reg) IsXMM() bool { return r >= X0 }

// Size is the width of an operation in bytes.
type Size = uint8

// Operand is a register, a memory address or an immediate.
type Operand struct {
	kind  kind
	Reg   Reg // or the base
	index Reg // RSP for none, as in the encoding
	scale uint8
	Value int32 // the immediate or displacement
}

type kind uint8

const (
	register kind = iota
	memory
	immediate
)

// R returns a register operand.
func R(r Reg) Operand { return Operand{Reg: r} }

// Imm returns an immediate, which a 64-bit operation sign-extends.
func Imm(value int32) Operand { return Operand{kind: immediate, Value: value} }

// Mem returns the memory at base + displacement.
func Mem(base Reg, displacement int32) Operand { return Indexed(base, RSP, 0, displacement) }

// Indexed returns the memory at base + index<<scale + displacement.
func Indexed(base, index Reg, scale uint8, displacement int32) Operand {
	return Operand{memory, base, index, scale, displacement}
}

// IsReg reports whether o is a register.
func (o Operand) IsReg() bool { return o.kind == register }

// IsImm reports whether o is an immediate.
func (o Operand) IsImm() bool { return o.kind == immediate }

func fitsByte(value int32) bool { return value == int32(int8(value)) }

func (a *Assembler) bytes(b ...byte) { a.Code = append(a.Code, b...) }

func (a *Assembler) word(value int32) {
	a.Code = binary.LittleEndian.AppendUint32(a.Code, uint32(value))
}

// extensions returns the fourth bits of the registers, as REX's R, X and B.
func extensions(reg Reg, rm Operand) byte {
	return byte(reg&8>>1 | rm.index&8>>2 | rm.Reg&8>>3)
}

// encode emits a legacy instruction. Reg may be an extension of the opcode.
func (a *Assembler) encode(size Size, reg Reg, rm Operand, opcode ...byte) {
	if size == 2 {
		a.bytes(0x66)
	}
	rex := extensions(reg, rm)
	if size == 8 {
		rex |= 8
	}
	// Without a REX prefix, byte registers 4 to 7 are AH to BH.
	if rex != 0 || size == 1 && (reg >= RSP || rm.IsReg() && rm.Reg >= RSP) {
		a.bytes(0x40 | rex)
	}
	a.bytes(opcode...)
	a.modRM(reg, rm, true)
}

// modRM takes one byte for a displacement only if that may be short.
func (a *Assembler) modRM(reg Reg, rm Operand, short bool) {
	field, base := byte(reg&7)<<3, byte(rm.Reg&7)
	if rm.IsReg() {
		a.bytes(0xc0 | field | base)
		return
	}
	mod := byte(0x80)
	if rm.Value == 0 && base != byte(RBP) {
		mod = 0
	} else if short && fitsByte(rm.Value) || rm.Value == 0 {
		mod = 0x40
	}
	if rm.index != RSP || base == byte(RSP) {
		a.bytes(mod|field|byte(RSP), rm.scale<<6|byte(rm.index&7)<<3|base)
	} else {
		a.bytes(mod | field | base)
	}
	switch mod {
	case 0x40:
		a.bytes(byte(rm.Value))
	case 0x80:
		a.word(rm.Value)
	}
}
