package native

import (
	"slices"

	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/region/ssa"
)

// Entry is a place where Run can start.
type Entry struct {
	PC uint64
	// Linked entries are also reached from other regions, with no help from Go.
	Linked bool

	// inTable says that the dispatch table leads to it.
	inTable          bool
	code             *Code
	offset           int32
	floats           bool
	owed             ssa.Work
	registers, cells []binding
	facts            []ssa.Fact
	// equal holds pairs of slots that the code takes for one value.
	equal [][2]cpu.Reg
}

// describeEntry records where the values at a block's start must be put. It returns nil if one is in no slot.
func (c *compiler) describeEntry(b *ssa.Block) *Entry {
	e := &Entry{PC: b.Entry.PC, Linked: b.Entry.Gate, code: c.code, facts: c.f.Invariants}
	if e.Linked {
		e.registers = c.conventional
		return e
	}
	e.facts = slices.Concat(e.facts, b.Entry.Facts)
	supplied := 0
	for i, bound := range b.Entry.Slots {
		t := &c.values[bound.Value.ID]
		if twin := slices.IndexFunc(b.Entry.Slots[:i], func(other ssa.Binding) bool { return other.Value == bound.Value }); twin >= 0 {
			e.equal = append(e.equal, [2]cpu.Reg{b.Entry.Slots[twin].Slot, bound.Slot})
			continue
		}
		if t.scan != c.scans || t.defined {
			continue
		}
		supplied++
		if t.reg != nowhere {
			e.registers, e.floats = append(e.registers, binding{t.reg, bound.Slot}), e.floats || classOf(bound.Value) == Floats
		}
		if t.cell != nowhere && t.cell != Cell(bound.Slot) {
			e.cells = append(e.cells, binding{t.cell, bound.Slot})
		}
	}
	if supplied != len(c.plan.live) {
		return nil
	}
	return e
}

// Admits reports whether the entry's assumptions hold for a core.
func (e *Entry) Admits(s *cpu.State) bool {
	for _, pair := range e.equal {
		if s.Reg[pair[0]] != s.Reg[pair[1]] {
			return false
		}
	}
	return Hold(e.facts, s)
}

// Hold reports whether some facts are true of a core.
func Hold(facts []ssa.Fact, s *cpu.State) bool {
	for i := range facts {
		if fact := &facts[i]; s.Reg[fact.Slot]-uint64(fact.Low) > uint64(fact.High-fact.Low) {
			return false
		}
	}
	return true
}

func (e *Entry) load(f *Frame, s *cpu.State, values []uint64) {
	for _, b := range e.registers {
		f.Registers[b.place%MaxRegisters] = s.Reg[b.slot]
	}
	for _, b := range e.cells {
		values = append(values, s.Reg[b.slot])
	}
	for i, b := range e.cells {
		s.Reg[b.place.Slot()] = values[i]
	}
}
