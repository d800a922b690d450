package ssa

import "github.com/coremesh/coremesh/translate/ir"

// maxDeferred bounds a chain of deferred ops.
const maxDeferred = 4

// isCheap reports whether it costs no more to keep a value's operands than the value.
func (v *Value) isCheap() bool {
	switch v.Op {
	case ir.Extend, Canonical, ir.Compare, ir.FloatOrder, ir.GetHalf, ir.SetHalf:
		return true
	}
	return readsLow(v.Op) && (v.Args[0].IsConst() || v.Args[1].IsConst())
}

// scheduler moves cheap values down to where code first needs them.
type scheduler struct {
	*Func
	block *Block
	old   []*Value
	// made holds, by ID, the latest copy of a value that has been given a place.
	made []*Value
	// listed holds, by ID, the latest exit whose Needs have the value.
	listed []*Exit
	needs  []*Value
	// pc is that of the latest op.
	pc        uint64
	selection Selection
}

// Schedule computes each cheap value just before the first op on each way that reads it. So a value
// that only exits need is never computed, and one that is needed only after a loop is computed there.
func (f *Func) Schedule() {
	s := &f.scheduler
	s.Func = f
	s.selection.reset(s)
	s.made = append(s.made[:0], make([]*Value, f.Values)...)
	s.listed = append(s.listed[:0], make([]*Exit, f.Values)...)
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			v.Deferred = v.depth > 0 && !v.opaque
			b.keepOutOfLoop(v.Args[:])
		}
		b.keepOutOfLoop(b.Out)
	}
	for _, b := range f.Blocks {
		s.visit(b)
	}
}

// keepOutOfLoop leaves in their places those of a block's operands that come from outside its loop.
func (b *Block) keepOutOfLoop(operands []*Value) {
	if b.Loop == nil || b.Cold {
		return
	}
	for _, v := range operands {
		if v != nil && v.Deferred && !b.Loop.Contains(v.Block.Loop) {
			v.Deferred = false
		}
	}
}

func (s *scheduler) visit(b *Block) {
	s.block = b
	s.moveTo(b)
	if s.Selector != nil {
		s.selection.enter(b)
	}
	s.old = append(s.old[:0], b.Values...)
	b.Values = b.Values[:0]
	// What a loop's next turn needs is computed before the tests, whose exits can then drop the operands.
	tests := len(s.old)
	for b.Ending == Jumps && tests > 0 && (s.old[tests-1].Op == Check || s.old[tests-1].Op == TestCounter) {
		tests--
	}
	if !s.traits().OnlyDefaultNaN {
		b.markEarly(s.old)
	}
	s.place(s.old[:tests])
	for i, v := range b.Out {
		b.Out[i] = s.computed(v)
	}
	s.place(s.old[tests:])
	if b.SettlesSlots() {
		for i, bound := range b.Exit.Slots {
			b.Exit.Slots[i].Value = s.computed(bound.Value)
		}
	}
	s.describe(b.Exit)
}

func (s *scheduler) place(values []*Value) {
	for _, v := range values {
		if !v.Deferred {
			s.fuseMask(v)
			s.put(v)
		} else if v.early {
			s.computed(v)
		}
	}
}

// markEarly finds the Canonicals among a block's values that code needs before the next exit. If they keep their places,
// one test for NaNs can serve for several, and for all that flow into one result.
func (b *Block) markEarly(values []*Value) {
	latest, beforeExit := int32(-1), int32(-1) // the IDs of Canonicals
	need := func(v *Value) {
		if v.Op == Canonical && v.Block == b && v.ID > beforeExit {
			v.early = true
		}
	}
	for _, v := range values {
		switch {
		case v.Op == Canonical:
			latest = v.ID
		case v.Exit != nil:
			beforeExit = latest
		case v.Op == ir.Store:
			need(v.Args[1])
		}
	}
	for _, v := range b.Out {
		need(v)
	}
	if b.SettlesSlots() {
		for _, bound := range b.Exit.Slots {
			need(bound.Value)
		}
	}
}

// put gives an op the next place, after its operands.
func (s *scheduler) put(v *Value) {
	if s.Selector != nil {
		s.pc = v.PC
		s.Selector.Select(&s.selection, v)
	}
	for i, arg := range v.Args {
		v.Args[i] = s.computed(arg)
	}
	s.describe(v.Exit)
	s.add(s.block, v)
}

// fuseMask lets a condition test some bits itself, if nothing has computed them.
func (s *scheduler) fuseMask(v *Value) {
	if v.Op != Branch && v.Op != ExitIf && v.Op != ir.Select && v.Op != ir.CountIf || v.Cond > ir.NotEqual || !v.Args[1].isConst(0) {
		return
	}
	if bits := s.atHand(v.Args[0]); bits.Deferred && bits.byConst(ir.And, ir.I32) {
		v.Masks, v.Operands, v.Args[0], v.Args[1] = true, ir.I32, bits.Args[0], bits.Args[1]
	}
}

// atHand returns the copy of a value that has been computed on every way here, or else the value.
func (s *scheduler) atHand(v *Value) *Value {
	if int(v.ID) < len(s.made) {
		if twin := s.made[v.ID]; twin != nil && s.dominates(twin.Block) {
			return twin
		}
	}
	return v
}

func (s *scheduler) clone(v *Value, args [4]*Value) *Value {
	twin := s.newValue(v.Shape)
	twin.Args, twin.Range, twin.Inst, twin.PC, twin.Slot = args, v.Range, v.Inst, v.PC, v.Slot
	s.listed = append(s.listed, nil)
	return twin
}

// computed returns a value that has a place before the current one.
func (s *scheduler) computed(v *Value) *Value {
	if v == nil {
		return nil
	}
	v = s.atHand(v)
	if !v.Deferred {
		v.Uses++
		return v
	}
	twin := s.clone(v, v.Args)
	s.put(twin)
	s.made[v.ID] = twin
	if v.Op == Canonical { // which serves for its operand too, so that both need no register
		s.made[v.Args[0].ID] = twin
	}
	return twin
}

// describe leads an exit's slots to values that are at hand, and lists those.
func (s *scheduler) describe(e *Exit) {
	if e == nil {
		return
	}
	s.needs = s.needs[:0]
	for i, bound := range e.Slots {
		e.Slots[i].Value = s.recipe(bound.Value, e)
	}
	e.Needs = s.lists.Copy(s.needs)
}

func (s *scheduler) recipe(v *Value, e *Exit) *Value {
	if v == nil || v.IsConst() {
		return v
	}
	v = s.atHand(v)
	if !v.Deferred {
		if s.listed[v.ID] != e {
			v.Uses++
			s.listed[v.ID], s.needs = e, append(s.needs, v)
		}
		return v
	}
	args := [4]*Value{s.recipe(v.Args[0], e), s.recipe(v.Args[1], e)}
	if args != v.Args {
		v = s.clone(v, args)
		v.Deferred = true
	}
	return v
}
