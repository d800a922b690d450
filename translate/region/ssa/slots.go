package ssa

import (
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/region"
)

// slots is what the guest's registers hold at some point.
type slots struct {
	// values goes by Builder.index. A slot that is not written may have none yet.
	values []*Value
	// written holds those whose homes may be stale: the pinned ones, and all that were set since the last gate.
	written SlotSet
	// holdsFlags is set if any may hold the current flags.
	holdsFlags bool
	fetched    fetchedLines
}

// slotTable lists the guest registers that a region knows of.
type slotTable struct {
	list  []cpu.Reg
	index [cpu.FirstTemp]uint8
	types [cpu.FirstTemp]ir.Type
	// changed holds those that are pinned, or written anywhere.
	changed SlotSet
}

func (t *slotTable) mention(slot cpu.Reg, as ir.Type) {
	if slot >= cpu.FirstTemp {
		return
	}
	if t.types[slot] == ir.Void {
		t.index[slot], t.list = uint8(len(t.list)), append(t.list, slot)
	}
	t.types[slot] = max(t.types[slot], as)
}

func (t *slotTable) mentionAll(values ...ir.Value) {
	for i := range values {
		if v := &values[i]; v.InReg {
			t.mention(v.Reg, v.Type)
		}
	}
}

func (t *slotTable) fill(r *region.Region, config *Config) {
	*t = slotTable{list: t.list[:0]}
	for _, slot := range config.Pinned {
		t.mention(slot, config.Word)
		t.changed.add(slot)
	}
	for _, n := range r.Nodes {
		for i := range n.Insts {
			in := &n.Insts[i]
			t.mentionAll(in.Args[:]...)
			t.mentionAll(in.Guard)
			if in.Type != ir.Void && in.Dst < cpu.FirstTemp {
				t.mention(in.Dst, in.Type)
				t.changed.add(in.Dst)
			}
		}
		t.mentionAll(n.End.A, n.End.B, n.End.Guard)
		for slot, value := range n.Assumed {
			t.mention(slot, value.Type)
		}
	}
}

// unknown returns a value of which nothing is known but its slot.
func (b *Builder) unknown(op ir.Op, slot cpu.Reg) *Value {
	t := b.types[slot]
	v := b.f.newValue(Shape{Op: op, Type: t})
	v.Slot, v.Own, v.Range = slot, slot, Any(t)
	return v
}

// invariant returns what holds of a slot at every gate.
func (b *Builder) invariant(slot cpu.Reg) Interval {
	for _, fact := range b.f.Invariants {
		if fact.Slot == slot {
			return fact.Interval
		}
	}
	return Any(b.types[slot])
}

// valueIn returns a slot's value at the end of a block.
func (b *Builder) valueIn(at *position, slot cpu.Reg) *Value {
	v := &at.values[b.index[slot]]
	if *v != nil {
		return *v
	}
	if known := b.invariant(slot); known.Low == known.High {
		*v = b.f.constant(uint64(known.Low))
	} else {
		*v = b.unknown(Home, slot)
		(*v).Range = known
		b.f.add(at.block, *v)
	}
	return *v
}

func (b *Builder) read(v ir.Value) *Value {
	switch {
	case v.Type == ir.Void:
		return nil
	case !v.InReg:
		return b.f.constant(v.Const)
	case v.Reg >= cpu.FirstTemp:
		return b.fit(v.Type, b.temps[v.Reg-cpu.FirstTemp])
	}
	return b.fit(v.Type, b.valueIn(&b.position, v.Reg))
}

func (b *Builder) write(slot cpu.Reg, v *Value) {
	if slot >= cpu.FirstTemp {
		b.temps[slot-cpu.FirstTemp] = v
		return
	}
	if same(b.values[b.index[slot]], v) {
		return
	}
	b.values[b.index[slot]], v.Slot = v, slot
	if v.isWordExtension() || v.is(Canonical) {
		v.Args[0].Slot = slot
	}
	b.written.add(slot)
	if len(b.log) < cap(b.log) {
		b.log = append(b.log, Binding{slot, v})
	} else {
		b.log = nil
	}
}

// loggedWrites is how many writes the exits can share one list for.
const loggedWrites = 24

// snapshot returns the written slots, for Exit.Slots.
func (b *Builder) snapshot() []Binding {
	if b.log == nil {
		b.log = b.f.bindings.Take(b.written.count() + loggedWrites)[:0]
		for i, slot := range b.list {
			if b.written.Has(slot) {
				b.log = append(b.log, Binding{slot, b.values[i]})
			}
		}
	}
	return b.log[:len(b.log):len(b.log)]
}
