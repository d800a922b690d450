package translate

import "github.com/coremesh/coremesh/translate/cpu"

// DebugView is an instruction set as GDB's target descriptions have it.
type DebugView struct {
	// Architecture is GDB's name for it.
	Architecture string
	Features     []Feature
	// Setup, if set, is a command that tells GDB what it cannot find out itself.
	Setup string
	// ThreadPointer, if set, names the register that points at the first thread-local variable.
	ThreadPointer string
}

// Registers returns those of all features, in the order of their numbers in GDB's protocol.
func (v DebugView) Registers() (registers []DebugRegister) {
	for _, feature := range v.Features {
		registers = append(registers, feature.Registers...)
	}
	return registers
}

// Feature is a group of registers whose names GDB prescribes.
type Feature struct {
	Name      string
	Registers []DebugRegister
}

// RegisterType tells a debugger how to show a register.
type RegisterType string

const (
	IntegerRegister RegisterType = "int"
	CodePointer     RegisterType = "code_ptr"
	DataPointer     RegisterType = "data_ptr"
	DoubleRegister  RegisterType = "ieee_double"
)

// DebugRegister is one register. The program counter has neither Get nor Set, and a
// register that ignores writes has no Set.
type DebugRegister struct {
	Name string
	// Spelling is the name in assembly, if that is another.
	Spelling string
	Size     int // in bytes
	Type     RegisterType
	// Banked says that another register shows this one's value while it is in use.
	Banked bool
	Get    func(s *cpu.State) uint64
	Set    func(s *cpu.State, value uint64)
}

// IsPC reports whether r is the program counter.
func (r DebugRegister) IsPC() bool { return r.Get == nil }

// PCRegister returns the program counter.
func PCRegister(name string, size int) DebugRegister {
	return DebugRegister{Name: name, Size: size, Type: CodePointer}
}

// SlotRegister returns a register that is a whole slot.
func SlotRegister(name string, size int, t RegisterType, slot cpu.Reg) DebugRegister {
	return DebugRegister{
		Name: name, Size: size, Type: t,
		Get: func(s *cpu.State) uint64 { return s.Reg[slot] },
		Set: func(s *cpu.State, value uint64) { s.Reg[slot] = value },
	}
}

// FixedRegister returns a register that always holds one value.
func FixedRegister(name string, size int, value uint64) DebugRegister {
	return DebugRegister{Name: name, Size: size, Type: IntegerRegister, Get: func(*cpu.State) uint64 { return value }}
}

// GeneralRegisters returns 32 integer registers from slot 0, of which the first reads as zero.
func GeneralRegisters(name func(cpu.Reg) string, size int, stack, link cpu.Reg) []DebugRegister {
	registers := []DebugRegister{FixedRegister(name(0), size, 0)}
	for reg := cpu.Reg(1); reg < 32; reg++ {
		registers = append(registers, SlotRegister(name(reg), size, IntegerRegister, reg))
	}
	registers[stack].Type, registers[link].Type = DataPointer, CodePointer
	return registers
}
