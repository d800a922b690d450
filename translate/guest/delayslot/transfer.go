package delayslot

import (
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// A transfer reads its operands and writes its link before the slot runs. Nothing that
// ends a block can be in a slot: the manuals leave a transfer there undefined.

// Refuse faults, since we do not implement the instruction.
func (b Builder) Refuse() { b.Fault(cpu.Illegal) }

// FaultIf faults if cond is not 0.
func (b Builder) FaultIf(cond ir.Value, reason cpu.Reason) {
	b.TrapIf(cond, reason, ir.Const(ir.I32, b.PC()))
}

// Link writes the address past the slot to a register.
func (b Builder) Link(reg cpu.Reg) { b.SetR(reg, ir.Const(ir.I32, b.NextPC()+Size)) }

// afterSlot lowers the slot, and then the transfer unless that has faulted.
func (b Builder) afterSlot(transfer func()) { b.afterSlotIf(Word(1), transfer) }

func (b Builder) afterSlotIf(slotRuns ir.Value, transfer func()) {
	if b.lowerSlot == nil {
		b.Refuse()
		return
	}
	b.lowerSlot(slotRuns)
	if !b.Ended() {
		transfer()
	}
}

// Jump goes to target after the slot.
func (b Builder) Jump(target uint32) {
	b.afterSlot(func() { b.Builder.Jump(uint64(target), ir.Plain) })
}

// Call calls target after the slot.
func (b Builder) Call(target uint32, link cpu.Reg) {
	hint := ir.Call
	if uint64(target) == b.NextPC()+Size {
		hint = ir.Plain // it only fetches its own address
	}
	b.Link(link)
	b.afterSlot(func() { b.Builder.Jump(uint64(target), hint) })
}

// JumpRegister goes to the address in reg after the slot. Link is where calls leave theirs.
func (b Builder) JumpRegister(reg, link cpu.Reg) {
	hint := ir.Plain
	if reg == link {
		hint = ir.Return
	}
	target := b.R(reg)
	b.afterSlot(func() { b.JumpIndirect(target, hint) })
}

// CallRegister calls the address in reg after the slot.
func (b Builder) CallRegister(reg, link cpu.Reg) {
	target := b.R(reg)
	b.Link(link)
	b.afterSlot(func() { b.JumpIndirect(target, ir.Call) })
}

// Branch goes to target after the slot, if cond holds.
func (b Builder) Branch(cond ir.Cond, x, y ir.Value, target uint32) {
	b.afterSlot(func() { b.Builder.Branch(cond, x, y, uint64(target)) })
}

// BranchLikely is Branch, but the slot does nothing unless cond holds. It counts either
// way, since it still goes through the pipeline.
func (b Builder) BranchLikely(cond ir.Cond, x, y ir.Value, target uint32) {
	taken := b.Compare(cond, x, y)
	b.afterSlotIf(taken, func() { b.Builder.Branch(ir.NotEqual, taken, Word(0), uint64(target)) })
}

// SystemCall ends the run after the instruction.
func (b Builder) SystemCall() { b.StopOrRefuse(cpu.SystemCall) }

// Marker ends the run if the machine listens to code. In a slot it does nothing.
func (b Builder) Marker(code uint64, value ir.Value) {
	if b.lowerSlot != nil {
		b.Builder.Marker(code, value)
	}
}
