// Package translate says what a front end is. Its sub-packages turn guest code
// into IR (riscv) and IR into something that runs (closure, amd64).
package translate

import (
	"debug/elf"
	"encoding/binary"

	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/softfloat"
)

// Arch is all that the rest of the simulator knows of an instruction set.
type Arch struct {
	Name      string
	Machine   elf.Machine
	Class     elf.Class
	BigEndian bool
	Float     softfloat.Policy

	// Registers names the slots, by cpu.Reg.
	Registers            []string
	Stack, ReturnAddress cpu.Reg
	Syscall              SyscallABI
	// Busiest lists integer registers, those that compiled code uses most first.
	// The native tier keeps as many as it can in host registers across calls.
	Busiest []cpu.Reg

	// Lower counts one unit and emits its meaning. Code starts at the unit, and
	// ends where executable memory does.
	Lower func(b *ir.Builder, code []byte)
	// Disassemble prints the instruction at the start of code.
	Disassemble func(code []byte, pc uint64) (text string, size int)
}

// SyscallABI names the registers of a Linux system call.
type SyscallABI struct {
	Number cpu.Reg
	Args   [6]cpu.Reg
	Result cpu.Reg
}

// Word returns the type of an address.
func (a *Arch) Word() ir.Type {
	if a.Class == elf.ELFCLASS64 {
		return ir.I64
	}
	return ir.I32
}

// WordSize returns the size of an address in bytes.
func (a *Arch) WordSize() int { return int(a.Word().Size()) }

// ByteOrder returns the order of data in memory.
func (a *Arch) ByteOrder() binary.ByteOrder {
	if a.BigEndian {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

// Extent says how much code a block may take.
type Extent uint8

const (
	// ToTransfer takes a whole basic block.
	ToTransfer Extent = iota
	// ToStore also ends after a store, which may have changed the code that follows.
	ToStore
	// OneUnit takes a single step.
	OneUnit
)

// Block translates the block at pc, whose bytes begin code.
func (a *Arch) Block(b *ir.Builder, code []byte, pc uint64, extent Extent) *ir.Block {
	b.Start(pc)
	for {
		b.Open()
		a.Lower(b, code[b.NextPC()-pc:])
		b.Retire()
		if b.Ended() || b.Units() == ir.MaxUnits || b.NextPC()-pc >= uint64(len(code)) ||
			extent == OneUnit || extent == ToStore && b.Stored() {
			return b.Finish()
		}
	}
}
