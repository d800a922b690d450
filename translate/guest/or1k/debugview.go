package or1k

import (
	"github.com/coremesh/coremesh/translate"
)

func debugView() translate.DebugView {
	// A core never stops between a transfer and its slot, so the previous PC is not kept.
	registers := append(translate.GeneralRegisters(name, 4, sp, link),
		translate.FixedRegister("ppc", 4, 0), translate.PCRegister("npc", 4),
		translate.DebugRegister{Name: "sr", Size: 4, Type: translate.IntegerRegister, Get: status, Set: setFlags})
	return translate.DebugView{
		Architecture: "or1k",
		Features:     []translate.Feature{{Name: "org.gnu.gdb.or1k.group0", Registers: registers}},
	}
}
