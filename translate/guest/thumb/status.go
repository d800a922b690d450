package thumb

import (
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// The fields of xPSR beside those of APSR. ITSTATE lies in two parts.
const (
	ipsrBits  = 0x1ff
	bitThumb  = 24
	bitITLow  = 25
	bitITHigh = 10
)

// flagsOf follows a recipe as translated code does.
func flagsOf(recipe, left, right, result, carry uint32) uint32 {
	flags := left & flagBits
	nz := func(result uint32) uint32 { return result&(1<<bitN) | uint32(ir.Bit(result == 0))<<bitZ }
	if sum := left + right; recipe&(literal|ofSum) == ofSum {
		flags = nz(sum) | uint32(ir.Bit(sum < right))<<bitC | (left^sum)&(right^sum)>>31<<bitV
	} else if difference := left - right; recipe&literal == 0 {
		flags = nz(difference) | uint32(ir.Bit(left >= right))<<bitC | (left^right)&(left^difference)>>31<<bitV
	}
	if recipe&ownResult != 0 {
		flags = flags&^(1<<bitN|1<<bitZ) | nz(result)
	}
	if recipe&ownCarry != 0 {
		flags = flags&^(1<<bitC) | carry>>31<<bitC
	}
	return flags
}

// XPSR returns a core's program status register.
func XPSR(s *cpu.State) uint32 {
	slot := func(r cpu.Reg) uint32 { return uint32(s.Reg[r]) }
	it := slot(cpu.Mode)
	return flagsOf(slot(flagRecipe), slot(flagLeft), slot(flagRight), slot(flagResult), slot(flagCarry)) |
		slot(saturated)<<bitQ | slot(greaterEqual)&byteBits*gather>>28<<bitGE |
		it&3<<bitITLow | it>>2<<bitITHigh | uint32(^s.PC&thumbBit)<<bitThumb | slot(exceptionNumber)
}

// SetXPSR sets all of it but the Thumb bit.
func SetXPSR(s *cpu.State, xpsr uint32) {
	value := uint64(xpsr)
	s.Reg[flagRecipe], s.Reg[flagLeft], s.Reg[flagRight] = literal, value&flagBits, 0
	s.Reg[saturated], s.Reg[greaterEqual] = value>>bitQ&1, value>>bitGE&0xf*scatter&byteBits*0xff
	s.Reg[exceptionNumber] = value % uint64(exceptionCount) // IPSR's top bit numbers none of this core
	s.Reg[cpu.Mode] = value>>bitITLow&3 | value>>bitITHigh&0x3f<<2
	if s.Reg[cpu.Mode]&0xf == 0 {
		s.Reg[cpu.Mode] = 0 // the state of an interrupted ldm or stm, which starts again here
	}
}

// FPSCR returns a core's floating-point status and control register.
func FPSCR(s *cpu.State) uint32 {
	value := flagsOf(uint32(s.Reg[floatRecipe])^literal, uint32(s.Reg[floatLeft]), ir.OrderEqual, 0, 0)
	for from, to := range exceptionBits() {
		value |= uint32(s.FloatFlags) >> from & 1 << to
	}
	return value | uint32(-s.Rounding&3)<<bitRMode | uint32(s.Rounding>>firstMode)<<bitFZ | uint32(s.Reg[alternativeHalf])<<bitAHP
}

// SetFPSCR is the inverse of FPSCR.
func SetFPSCR(s *cpu.State, value uint32) {
	s.Reg[floatRecipe], s.Reg[floatLeft], s.Reg[alternativeHalf] = 0, uint64(value&flagBits), uint64(value>>bitAHP&1)
	s.Rounding, s.FloatFlags = uint8(-(value>>bitRMode)&3|value>>bitFZ&3<<firstMode), 0
	for to, from := range exceptionBits() {
		s.FloatFlags |= uint8(value >> from & 1 << to)
	}
}
