package ir

import (
	"fmt"
	"slices"

	"github.com/coremesh/coremesh/translate/cpu"
)

// Routine is a rare path that many units share, such as a cache miss. Engines run it without ending the
// run. It has temporaries of its own, the first three of which are its arguments, and sees no other slot.
type Routine struct {
	Name       string
	Insts      []Inst
	mostCycles uint32

	// The rest lets a compiler make better code.

	// Sets, a power of two, is not 0 for a routine that takes a constant line into a cache with so many. A call then changes
	// nothing if the latest for a line of that set, skipped by CallIf or not, was the same. A program has one such routine at most.
	Sets int
	// Learns: a transfer calls it when it goes another way than it did, mostly with constants.
	Learns bool
	// Idles: it is short, and does nothing where CallIf would skip it.
	Idles bool
}

// MaxLive is how many temporaries a routine may need at once, so that a host keeps all in registers.
const MaxLive = 9

// NewRoutine builds a routine for arguments of certain types. Body may use If, the table ops, AddCycles,
// PeekCycles, and integer ops other than division and high products. It panics if body breaks these rules.
func NewRoutine(name string, types []Type, body func(b *Builder, arguments []Value)) *Routine {
	b := NewBuilder(I64, cpu.Costs{})
	b.Start(0)
	b.Open()
	arguments := make([]Value, len(types))
	for i, t := range types {
		arguments[i] = Slot(t, cpu.FirstTemp+cpu.Reg(i))
	}
	b.nextTemp += cpu.Reg(len(Inst{}.Args))
	body(b, arguments)
	r := &Routine{Name: name, Insts: b.block.Insts}
	for i := range r.Insts {
		r.mostCycles += r.Insts[i].MostCycles()
	}
	if err := r.verify(); err != nil {
		panic(fmt.Sprintf("routine %s: %v", name, err))
	}
	return r
}

// If, which only routines have, emits ops that are skipped if cond is 0. Their values mean nothing outside.
func (b *Builder) If(cond Value, body func()) {
	if cond.IsConst() {
		b.When(cond, body)
		return
	}
	skip := len(b.block.Insts)
	b.append(Inst{Op: SkipUnless, Args: [3]Value{cond}})
	b.Scoped(body)
	b.block.Insts[skip].Offset = int64(len(b.block.Insts) - skip - 1)
}

// ReadsClock reports whether the routine has a GetCycles.
func (r *Routine) ReadsClock() bool {
	return slices.ContainsFunc(r.Insts, func(in Inst) bool { return in.Op == GetCycles })
}

func (r *Routine) verify() error {
	var live RegSet
	for _, in := range slices.Backward(r.Insts) {
		simple := in.Op.Folds() && !in.Type.IsFloat() && (in.Op < MulHighSigned || in.Op > RemUnsigned)
		if !simple && !slices.Contains([]Op{LoadTable, StoreTable, AddToTable, AddCycles, GetCycles, SkipUnless}, in.Op) || in.Guard.InReg {
			return fmt.Errorf("%v is not allowed", &in)
		}
		if err := in.verifyTypes(); err != nil {
			return fmt.Errorf("%v: %w", &in, err)
		}
		if in.Type != Void && in.Dst < cpu.FirstTemp {
			return fmt.Errorf("%v: the temporaries have run out", &in)
		}
		if in.Type != Void {
			live.Remove(in.Dst)
		}
		live.AddValues(in.Inputs()...)
		if live.count() > MaxLive {
			return fmt.Errorf("%v: more than %d values are live", &in, MaxLive)
		}
	}
	for i := range cpu.Reg(len(Inst{}.Args)) {
		live.Remove(cpu.FirstTemp + i)
	}
	if live.count() > 0 {
		return fmt.Errorf("it reads a slot that is not its own")
	}
	return nil
}
