package closure

import (
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// LeadingStore is a plain store with which a block begins. Every message is one to a
// device, at which native code leaves and returns, so it has a way round the chain.
type LeadingStore struct {
	in       *ir.Inst
	writable cpu.Range
	// Alone says that the block does nothing else, and so is done once the store is answered.
	Alone bool
}

// FindLeadingStore returns nil if the block begins otherwise.
func FindLeadingStore(block *ir.Block, target *ir.Target) *LeadingStore {
	if len(block.Insts) == 0 {
		return nil
	}
	in := &block.Insts[0]
	if in.Op != ir.Store || in.Access != cpu.Store || in.Unit != 0 || in.Guard.InReg {
		return nil
	}
	alone := len(block.Insts) == 1 && len(block.Units) == 1 && block.End.Kind == ir.Continue && !block.End.Guard.InReg
	return &LeadingStore{in, target.Layout.Writable, alone}
}

// Stops ends the run as the chain would, if the store misses RAM. No answer may be waiting.
func (l *LeadingStore) Stops(s *cpu.State) bool {
	in := l.in
	address := in.Address(read(s, in.Args[0]))
	if l.writable.Holds(address, uint64(in.Size)) {
		return false
	}
	e := &s.Exit // by field, since a whole copy would wait for its own bytes
	e.Reason, e.Kind, e.Size, e.Address, e.Value = cpu.Access, cpu.Store, in.Size, address, in.Extended(read(s, in.Args[1]))
	return true
}
