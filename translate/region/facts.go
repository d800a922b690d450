package region

import (
	"slices"

	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// Fact says that a slot's value lies in an interval.
type Fact struct {
	Interval
	Slot ir.Value
}

// Facts is what is known of the slots at a point in native code. It lets a back end
// drop bounds checks and use constants.
type Facts []Fact

func (f Facts) index(reg cpu.Reg) int {
	for i := range f {
		if f[i].Slot.Reg == reg {
			return i
		}
	}
	return -1
}

// Of returns what a value can be.
func (f Facts) Of(v ir.Value) Interval {
	if !v.InReg {
		return Exactly(v.Const)
	}
	if i := f.index(v.Reg); i >= 0 {
		return f[i].Interval
	}
	return Any(v.Type)
}

// Resolve returns v as a constant, if it is an integer that can be only one.
func (f Facts) Resolve(v ir.Value) ir.Value {
	if known := f.Of(v); v.InReg && known.Low == known.High && !v.Type.IsFloat() {
		return ir.Const(v.Type, known.Low)
	}
	return v
}

// Set replaces what is known of a slot.
func (f *Facts) Set(slot ir.Value, to Interval) {
	if i := f.index(slot.Reg); i >= 0 {
		last := len(*f) - 1
		(*f)[i], *f = (*f)[last], (*f)[:last]
	}
	if to != Any(slot.Type) {
		*f = append(*f, Fact{to, slot})
	}
}

// Apply moves the facts past an op.
func (f *Facts) Apply(in *ir.Inst) {
	if in.Type == ir.Void {
		return
	}
	a, b, c := f.Of(in.Args[0]), f.Of(in.Args[1]), f.Of(in.Args[2])
	result := outcome(in, a, b, c)
	if in.Op.Folds() && a.Low == a.High && b.Low == b.High && c.Low == c.High {
		result = Exactly(in.Eval(a.Low, b.Low, c.Low))
	}
	f.Set(ir.Slot(in.Type, in.Dst), result)
}

// Without returns a copy with no fact about the temporaries or the slots in regs.
func (f Facts) Without(regs ir.RegSet) Facts {
	return slices.DeleteFunc(slices.Clone(f), func(fact Fact) bool {
		return fact.Slot.Reg >= cpu.FirstTemp || regs.Has(fact.Slot.Reg)
	})
}

// Join keeps what also holds under other.
func (f *Facts) Join(other Facts) {
	kept := (*f)[:0]
	for _, fact := range *f {
		if fact.Interval = fact.Or(other.Of(fact.Slot)); fact.Interval != Any(fact.Slot.Type) {
			kept = append(kept, fact)
		}
	}
	*f = kept
}

// Unproven returns the facts of wanted that do not follow from f.
func (f Facts) Unproven(wanted Facts) (missing Facts) {
	for _, fact := range wanted {
		if !fact.Holds(f.Of(fact.Slot)) {
			missing = append(missing, fact)
		}
	}
	return missing
}

// HoldIn reports whether the facts are true of a core.
func (f Facts) HoldIn(s *cpu.State) bool {
	for i := range f {
		if fact := &f[i]; s.Reg[fact.Slot.Reg]-fact.Low > fact.High-fact.Low {
			return false
		}
	}
	return true
}
