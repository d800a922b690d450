package mips

import (
	"fmt"

	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/guest/delayslot"
	"github.com/coremesh/coremesh/translate/softfloat"
)

func debugView() translate.DebugView {
	// GDB insists on these registers of the system coprocessor, which user mode cannot read.
	const floatUsable, userMode = 1 << 29, 1 << 4
	system := []translate.DebugRegister{
		translate.FixedRegister("status", 4, floatUsable|userMode),
		translate.FixedRegister("badvaddr", 4, 0),
		translate.FixedRegister("cause", 4, 0),
	}
	general := append(translate.GeneralRegisters(func(reg cpu.Reg) string { return fmt.Sprint("r", reg) }, 4, sp, ra),
		translate.SlotRegister("lo", 4, translate.IntegerRegister, delayslot.Low),
		translate.SlotRegister("hi", 4, translate.IntegerRegister, delayslot.High),
		translate.PCRegister("pc", 4))
	for reg, name := range generalNames {
		general[reg].Spelling = name
	}
	var float []translate.DebugRegister
	// Debugging information puts a double either into an even register of 64 bits, or into the
	// low halves of two. An even register that shows its whole pair serves both.
	for pair := range cpu.Reg(pairs) {
		slot := f0 + pair
		float = append(float, translate.SlotRegister(fmt.Sprint("f", 2*pair), 8, translate.DoubleRegister, slot), translate.DebugRegister{
			Name: fmt.Sprint("f", 2*pair+1), Size: 8, Type: translate.DoubleRegister,
			Get: func(s *cpu.State) uint64 { return s.Reg[slot] >> 32 },
			Set: func(s *cpu.State, value uint64) { s.Reg[slot] = s.Reg[slot]&0xffffffff | value<<32 },
		})
	}
	float = append(float,
		translate.DebugRegister{Name: "fcsr", Size: 4, Type: translate.IntegerRegister, Get: floatStatus, Set: setFloatStatus},
		translate.FixedRegister("fir", 4, implemented))
	return translate.DebugView{
		Architecture: "mips:isa32r2",
		Setup:        "set mipsfpu double", // it takes the compiler's FPXX for no FPU
		Features: []translate.Feature{
			{Name: "org.gnu.gdb.mips.cpu", Registers: general},
			{Name: "org.gnu.gdb.mips.cp0", Registers: system},
			{Name: "org.gnu.gdb.mips.fpu", Registers: float},
		},
	}
}

// swapUpAndDown turns FCSR's rounding mode into softfloat's, and back.
func swapUpAndDown(mode uint64) uint64 { return mode&3 ^ mode&3>>1 }

func floatStatus(s *cpu.State) uint64 {
	value := swapUpAndDown(uint64(s.Rounding)) | uint64(s.FloatFlags)&flagsMask<<flagsShift
	if s.Rounding&uint8(softfloat.FlushToZero) != 0 {
		value |= uint64(flushBit(fcsr))
	}
	for code := range conditionCodes {
		value |= s.Reg[fcc0+cpu.Reg(code)] << codeBit(fcsr, code)
	}
	return value
}

func setFloatStatus(s *cpu.State, value uint64) {
	s.Rounding, s.FloatFlags = uint8(swapUpAndDown(value)), uint8(value>>flagsShift&flagsMask)
	if value&uint64(flushBit(fcsr)) != 0 {
		s.Rounding |= uint8(softfloat.FlushToZero)
	}
	for code := range conditionCodes {
		s.Reg[fcc0+cpu.Reg(code)] = value >> codeBit(fcsr, code) & 1
	}
}
