package delayslot

import (
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/decode"
)

// InSlot ends what Unsupported says of a transfer.
const InSlot = " in the delay slot of a branch"

// Unsupported is translate.Arch.Unsupported. A transfer faults only for its slot.
func (s *Set[F]) Unsupported(code []byte) (name, flags string) {
	if len(code) < Size {
		return "", ""
	}
	word := s.order.Uint32(code)
	if r := s.table.Find(word); r != nil && (r.Class == cpu.ClassJump || r.Class == cpu.ClassBranch) && len(code) >= 2*Size {
		slot := code[Size : 2*Size]
		name, flags = s.Unsupported(slot)
		if name == "" {
			name, _ = s.Disassemble(slot, 0)
		}
		return name + InSlot, flags
	}
	return decode.FindGap(word, Size, s.gaps)
}
