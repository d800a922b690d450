package ir

import "github.com/coremesh/coremesh/translate/cpu"

// The methods here are for a pass that models time. What they change is not undone when a unit is
// replayed, so they belong in the After of the last pass, where the unit can no longer stop.

// Charge sets the cycles and the events of the open unit, on one way out of it. It costs no op.
func (b *Builder) Charge(way Way, cycles uint32, events *cpu.Tally) {
	point := &b.at
	if way == Taken {
		point = &b.block.Edges[Taken].Point
	}
	start := b.block.LastUnit()
	point.Cycles, point.Events = start.Cycles+cycles, start.Events.Plus(events)
}

// AddCycles adds a computed number of cycles, which is at most most.
func (b *Builder) AddCycles(cycles Value, most uint32) {
	b.change(Inst{Op: AddCycles, Args: [3]Value{cycles}, Offset: int64(most)})
}

// Cell is Size bytes of a core's header, little-endian, at Offset + Index<<Scale from its State.
// Nothing checks Index, which may be left out: the pass keeps it in range, also under a false When.
type Cell struct {
	Index       Value
	Offset      int64
	Size, Scale uint8
}

func (c Cell) access(op Op, t Type, value Value) Inst {
	if !c.Index.InReg {
		c.Offset += int64(c.Index.Const << c.Scale)
		c.Index, c.Scale = Const(I32, 0), 0
	}
	return Inst{Op: op, Type: t, Args: [3]Value{c.Index, value}, Offset: c.Offset, Size: c.Size, Scale: c.Scale}
}

// LoadTable reads a cell, zero-extended to type t.
func (b *Builder) LoadTable(t Type, c Cell) Value { return b.append(c.access(LoadTable, t, Value{})) }

// StoreTable writes the low bytes of value to a cell.
func (b *Builder) StoreTable(c Cell, value Value) { b.change(c.access(StoreTable, Void, value)) }

// AddToTable adds to a cell of 4 or 8 bytes.
func (b *Builder) AddToTable(c Cell, value Value) { b.change(c.access(AddToTable, Void, value)) }

// CountEvent adds a computed number to the count of an event.
func (b *Builder) CountEvent(event cpu.Event, count Value) {
	b.AddToTable(Cell{Offset: event.Offset(), Size: 8}, count)
}

// CallIf runs a routine if cond is not 0, which should be rare.
func (b *Builder) CallIf(cond Value, r *Routine, arguments ...Value) {
	none := Const(I32, 0)
	in := Inst{Op: CallRoutine, Routine: r, Args: [3]Value{none, none, none}}
	copy(in.Args[:], arguments)
	b.When(cond, func() { b.change(in) })
}

// OnWay emits ops that take effect only if the unit is left by one way. They cannot stop, and if the
// block ends in a Branch, they see none of its slots.
func (b *Builder) OnWay(way Way, emit func()) {
	end := &b.block.End
	taken := Const(b.word, Bit(end.Kind == Jump || end.Kind == Indirect))
	if taken.Const != 0 && end.Guard.InReg {
		taken = end.Guard
	}
	b.Scoped(func() {
		switch {
		case end.Kind == Branch:
			insts := b.block.Insts
			b.block.Insts = b.block.OnWay[way]
			emit()
			b.block.OnWay[way], b.block.Insts = b.block.Insts, insts
		case way == Taken:
			b.When(taken, emit)
		default:
			b.When(b.Compare(Equal, taken, Const(taken.Type, 0)), emit)
		}
	})
}

func (b *Builder) change(in Inst) {
	if b.block.End.Kind == Stop {
		guard := b.guard
		b.guard = Value{}
		b.handOver()
		b.guard = guard
	}
	b.append(in)
}

// MostCycles bounds the cycles that an op adds as it runs.
func (in *Inst) MostCycles() uint32 {
	switch in.Op {
	case AddCycles:
		return uint32(in.Offset)
	case CallRoutine:
		return in.Routine.mostCycles
	}
	return 0
}

// TableOffset returns how far from the State a table op's cell lies.
func (in *Inst) TableOffset(index uint64) uint64 { return uint64(in.Offset) + index<<in.Scale }
