package or1k

import (
	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/guest/delayslot"
	"github.com/coremesh/coremesh/translate/ir"
)

// The slots of supervisor mode, for interrupts through the PIC.
const (
	// supervision holds SR's bits SM and IEE.
	supervision = carry + 1 + iota
	exceptionPC
	exceptionStatus
	vectorBase
	picMask
	picStatus
)

// The special-purpose registers that only a supervisor can reach.
const (
	evbar, sr, epcr, esr = 11, 17, 32, 64
	pmr                  = 8 << 11
	picmr, picsr         = 9 << 11, 9<<11 + 2
)

const (
	statusSM, statusIEE, statusFO = 1 << 0, 1 << 2, 1 << 15
	statusFlagBit, statusCarryBit = 9, 10
	dozeOrSleep                   = 3 << 4 // of PMR
	// firstPinLine leaves out the PIC's lines that cannot be masked.
	firstPinLine    = 2
	interruptVector = 0x800
)

func supervisorRows() []row {
	return []row{{"001001 00000000000000000000000000", "l.rfe", cpu.ClassSystem, func(b builder, _ fields) {
		requireSupervisor(b)
		b.StopOrRefuse(cpu.Return)
	}}}
}

func requireSupervisor(b builder) { b.RefuseUnless(b.With(ir.And, b.R(supervision), statusSM)) }

// plainRegister returns the slot of a register that only holds a value, and its writable bits.
func plainRegister(number int) (slot cpu.Reg, writable int) {
	switch number {
	case evbar:
		return vectorBase, -1 << 13
	case epcr:
		return exceptionPC, -1
	case esr:
		return exceptionStatus, -1
	case picmr:
		return picMask, -1
	}
	return 0, 0
}

func readSupervisor(b builder, number int) ir.Value {
	requireSupervisor(b)
	switch slot, _ := plainRegister(number); {
	case slot != 0:
		return b.R(slot)
	case number == picsr:
		return b.R(picStatus)
	case number == sr:
		flags := b.Binary(ir.Or, b.With(ir.ShiftLeft, b.R(flag), statusFlagBit), b.With(ir.ShiftLeft, b.R(carry), statusCarryBit))
		return b.Binary(ir.Or, flags, b.With(ir.Or, b.R(supervision), statusFO))
	case number != pmr:
		b.Refuse()
	}
	return delayslot.Word(0)
}

func writeSupervisor(b builder, number int, value ir.Value) {
	requireSupervisor(b)
	switch slot, writable := plainRegister(number); {
	case slot != 0:
		b.Set(slot, b.With(ir.And, value, writable))
	case number == sr:
		b.Set(supervision, b.With(ir.And, value, statusSM|statusIEE))
		b.Set(flag, b.MoveBit(value, 1<<statusFlagBit, 1))
		b.Set(carry, b.MoveBit(value, 1<<statusCarryBit, 1))
	case number == pmr:
		b.When(b.With(ir.And, value, dozeOrSleep), func() { b.StopOrRefuse(cpu.Sleep) })
	case number != picsr: // the lines are levels, which a write does not clear
		b.Refuse()
	}
	if number == sr {
		b.UnmaskIf(b.R(picStatus))
	} else if number == picmr {
		b.UnmaskIf(delayslot.Word(1)) // PICSR shows only the lines that it lets through
	}
}

func interrupts() *translate.Interrupts {
	return &translate.Interrupts{
		Grant:  func(s *cpu.State) { s.Reg[supervision] |= statusSM },
		Sense:  sense,
		Take:   takeInterrupt,
		Return: translate.ReturnOnExit(leaveHandler),
	}
}

func sense(s *cpu.State, high translate.Pins) translate.Outlook {
	s.Reg[picStatus] = uint64(high) << firstPinLine & s.Reg[picMask]
	pending := s.Reg[picStatus] != 0
	return translate.Outlook{
		Due: pending && s.Reg[supervision]&statusIEE != 0, Pending: pending, Heeded: translate.Pins(s.Reg[picMask] >> firstPinLine),
	}
}

// status returns SR.
func status(s *cpu.State) uint64 {
	return statusFO | s.Reg[supervision] | s.Reg[flag]<<statusFlagBit | s.Reg[carry]<<statusCarryBit
}

func setFlags(s *cpu.State, status uint64) {
	s.Reg[flag], s.Reg[carry] = status>>statusFlagBit&1, status>>statusCarryBit&1
}

func takeInterrupt(s *cpu.State, _ translate.Memory) {
	s.Reg[exceptionPC], s.Reg[exceptionStatus] = s.PC, status(s)
	s.PC, s.Reg[supervision], s.Reg[delayslot.Reservation] = s.Reg[vectorBase]+interruptVector, statusSM, 0
}

func leaveHandler(s *cpu.State) {
	s.PC, s.Reg[supervision] = s.Reg[exceptionPC], s.Reg[exceptionStatus]&(statusSM|statusIEE)
	setFlags(s, s.Reg[exceptionStatus])
}
