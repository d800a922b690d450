package thumb

import (
	"fmt"

	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/cpu"
)

func debugView() translate.DebugView {
	var general, float []translate.DebugRegister
	for reg := range sp {
		r := translate.SlotRegister(fmt.Sprint("r", reg), 4, translate.IntegerRegister, reg)
		r.Spelling = generalName(uint32(reg))
		general = append(general, r)
	}
	general = append(general, translate.SlotRegister("sp", 4, translate.DataPointer, sp), translate.SlotRegister("lr", 4, translate.CodePointer, lr),
		translate.PCRegister("pc", 4), statusRegister("xpsr", XPSR, SetXPSR))
	for n := range cpu.Reg(doubles) {
		float = append(float, translate.SlotRegister(fmt.Sprint("d", n), 8, translate.DoubleRegister, D0+n))
	}
	return translate.DebugView{
		Architecture: "arm",
		Features: []translate.Feature{
			{Name: "org.gnu.gdb.arm.m-profile", Registers: general},
			{Name: "org.gnu.gdb.arm.vfp", Registers: append(float, statusRegister("fpscr", FPSCR, SetFPSCR))},
		},
	}
}

func statusRegister(name string, get func(*cpu.State) uint32, set func(*cpu.State, uint32)) translate.DebugRegister {
	return translate.DebugRegister{
		Name: name, Size: 4, Type: translate.IntegerRegister,
		Get: func(s *cpu.State) uint64 { return uint64(get(s)) },
		Set: func(s *cpu.State, value uint64) { set(s, uint32(value)) },
	}
}
