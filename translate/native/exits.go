package native

import (
	"math"

	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/region/ssa"
)

// binding says that a place holds a guest register.
type binding struct {
	place Place
	slot  cpu.Reg
}

// constant says that a guest register has a value.
type constant struct {
	value uint64
	slot  cpu.Reg
}

// zeroRegister is no register of any host, so a Frame always has 0 for it.
const zeroRegister = MaxRegisters - 1

// term is a step in computing a slot on a stack: a place to read, or an op. Most slots take
// only one, since it also adds a constant and then extends the sum.
type term struct {
	addend uint64
	// zeros holds the bits that the extension clears.
	zeros uint64
	shape ssa.Shape
	place Place // nowhere for an op
	arity uint8
	// unused is the number of upper bits that the extension fills.
	unused uint8
	// slot, unless it is ssa.NoSlot, gets the result.
	slot cpu.Reg
}

func (t *term) extend(size uint8, signed bool) {
	t.unused, t.zeros = 64-8*size, 0
	if !signed {
		t.zeros = math.MaxUint64 << (8 * size)
	}
}

func (t *term) adjust(value uint64) uint64 {
	return uint64(int64(value+t.addend)<<(t.unused%64)>>(t.unused%64)) &^ t.zeros
}

// absorb makes the term apply one more op, if it can.
func (t *term) absorb(v *ssa.Value) bool {
	switch {
	case v.Op == ir.Add && v.Args[1].IsConst() && t.unused == 0:
		t.addend += v.Args[1].Const
		t.extend(v.Type.Size(), false)
	case v.Op == ir.Extend && v.Type == ir.I64 && 64-8*v.Size >= t.unused:
		t.extend(v.Size, v.Signed)
	default:
		return false
	}
	return true
}

// Exit is a way out of generated code. It is a row of a table, from which Go rebuilds the state.
type Exit struct {
	// Cause, Checkpoint and Inside are as in ssa.Exit.
	Cause              ssa.Cause
	Checkpoint, Inside bool
	// Region is the start of the region that was left.
	Region uint64

	indirect, floats bool
	// settled says that the code has made the slots exact.
	settled bool
	pc      uint64
	// owed is the work that is done but not yet taken from the counter.
	owed      ssa.Work
	registers []binding
	constants []constant
	// Each of the adjusted is all of its slot, and reads no cell. The terms compute the other slots.
	adjusted, terms []term
}

func (c *compiler) newExit(from *ssa.Exit) *Exit {
	e := c.exits.New()
	*e = Exit{Cause: from.Cause, Checkpoint: from.Checkpoint, Inside: from.Inside, Region: c.start, indirect: from.Indirect, pc: from.PC, owed: from.Work}
	return e
}

// endInExit returns the exit by which a block ends.
func (c *compiler) endInExit(b *ssa.Block) *Exit {
	if !b.SettlesSlots() {
		return c.describeExit(b.Exit)
	}
	for _, bound := range b.Exit.Slots {
		c.send(Cell(bound.Slot), bound.Value, c.values[bound.Value.ID].holding)
	}
	c.shuffle()
	e := c.newExit(b.Exit)
	e.settled = !e.indirect
	return e
}

// describeExit records where the values of an exit's slots are now.
func (c *compiler) describeExit(from *ssa.Exit) *Exit {
	e := c.newExit(from)
	c.someBindings, c.someAdjusted, c.someTerms = c.someBindings[:0], c.someAdjusted[:0], c.someTerms[:0]
	c.someConstants = c.someConstants[:0]
	for _, bound := range from.Slots {
		v := bound.Value
		switch t := &c.values[v.ID]; {
		case v.IsConst():
			c.someConstants = append(c.someConstants, constant{v.Const, bound.Slot})
		case v.Deferred || t.reg == nowhere && t.cell != Cell(bound.Slot):
			c.addTerms(e, v)
			last := len(c.someTerms) - 1
			c.someTerms[last].slot = bound.Slot
			if c.someTerms[last].place.IsRegister() {
				c.someAdjusted, c.someTerms = append(c.someAdjusted, c.someTerms[last]), c.someTerms[:last]
			}
		case t.cell != Cell(bound.Slot):
			c.someBindings = append(c.someBindings, binding{t.reg, bound.Slot})
			e.floats = e.floats || classOf(v) == Floats
		}
	}
	e.registers, e.adjusted, e.terms = c.bindings.Copy(c.someBindings), c.terms.Copy(c.someAdjusted), c.terms.Copy(c.someTerms)
	e.constants = c.constants.Copy(c.someConstants)
	return e
}

func (c *compiler) addTerms(e *Exit, v *ssa.Value) {
	last := term{place: nowhere, slot: ssa.NoSlot}
	switch {
	case v.IsConst():
		last.place, last.addend = zeroRegister, v.Const
	case v.Deferred && v.Op == ir.GetFloatFlags: // a term with neither place nor operands
	case v.Deferred:
		c.addTerms(e, v.Args[0])
		if c.someTerms[len(c.someTerms)-1].absorb(v) {
			return
		}
		for last.shape, last.arity = v.Shape, 1; v.Args[last.arity] != nil; last.arity++ {
			c.addTerms(e, v.Args[last.arity])
		}
	default:
		last.place = c.values[v.ID].nearest()
		e.floats = e.floats || c.registers.Free[Floats].Has(last.place)
	}
	c.someTerms = append(c.someTerms, last)
}

// restore makes the slots exact. Cells hold values of any slot, so all are read before one is written.
func (e *Exit) restore(f *Frame, s *cpu.State, stack []uint64) {
	for i := range e.terms {
		var value uint64
		t, top := &e.terms[i], len(stack)-1
		switch {
		case t.place.IsRegister():
			value = f.Registers[t.place]
		case t.place.IsCell():
			value = s.Reg[t.place.Slot()]
		case t.arity == 0:
			value = uint64(s.FloatFlags)
		case t.arity == 1:
			value, stack = t.shape.Eval(stack[top], 0), stack[:top]
		default:
			value, stack = t.shape.Eval(stack[top-1], stack[top]), stack[:top-1]
		}
		stack = append(stack, t.adjust(value))
	}
	for i := range e.terms {
		if slot := e.terms[i].slot; slot != ssa.NoSlot {
			s.Reg[slot], stack = stack[0], stack[1:]
		}
	}
	for i := range e.adjusted {
		t := &e.adjusted[i]
		s.Reg[t.slot] = t.adjust(f.Registers[t.place%MaxRegisters])
	}
	for _, c := range e.constants {
		s.Reg[c.slot] = c.value
	}
	for _, b := range e.registers {
		s.Reg[b.slot] = f.Registers[b.place%MaxRegisters]
	}
	if e.indirect {
		s.PC = s.Reg[ssa.TargetSlot]
	}
}
