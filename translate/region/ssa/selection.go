package ssa

import (
	"slices"

	"github.com/coremesh/coremesh/translate/ir"
)

// Selector is a host that fits ops to its instructions while they are scheduled.
type Selector interface {
	// Select may change the shape and the operands of an op that is about to get its place, but not its meaning.
	Select(s *Selection, v *Value)
	Traits() Traits
}

// Traits are the ways in which a host's floating point needs less care than usual, or more.
type Traits struct {
	// OnlyDefaultNaN: with plain NaNs, arithmetic gives no other, and finds 0 × ∞ + NaN invalid.
	OnlyDefaultNaN bool
	// LoadsUnboxed: a Load leaves a single without its box.
	LoadsUnboxed bool
}

func (c *Config) traits() Traits {
	if c.Selector == nil {
		return Traits{}
	}
	return c.Selector.Traits()
}

// Every shared value wants a register, so they are few.
const (
	maxHoisted = 12
	maxRecent  = 8
	// hoistedShare is the least share of a loop's turns in which a block must run for its values to be hoisted.
	hoistedShare = 0.1
)

// Selection is what a Selector can ask of the scheduler.
type Selection struct {
	scheduler *scheduler
	// barriers holds, by block, the first ID since a place at which a core may come in. No shared value lives across one.
	barriers []int32
	// header is that of the latest loop with no such place, or nil. Hoisted holds what is computed before it.
	header          *Block
	hoisted, recent []*Value
}

func (s *Selection) reset(of *scheduler) {
	*s = Selection{scheduler: of, barriers: s.barriers[:0], hoisted: s.hoisted[:0], recent: s.recent[:0]}
}

// enter goes on to the next block.
func (s *Selection) enter(b *Block) {
	f, barrier := s.scheduler.Func, int32(0)
	if b.Entry != nil || b.dominator == nil || b.Heads && slices.ContainsFunc(f.BlocksOfLoop(b), hasEntry) {
		barrier = f.Values
	} else if b.Heads {
		s.header, s.hoisted = b, s.hoisted[:0]
	}
	for _, from := range b.Preds {
		if from.Index < b.Index {
			barrier = max(barrier, s.barriers[from.Index])
		}
	}
	s.barriers = append(s.barriers, barrier)
}

// Pending returns an operand if no code has computed it yet, or else nil. An op that takes over its work spares it a place.
func (s *Selection) Pending(v *Value) *Value {
	if v != nil && s.scheduler.atHand(v).Deferred {
		return v
	}
	return nil
}

func (s *Selection) isInLoop() bool {
	b := s.scheduler.block
	return s.header != nil && b.Loop == s.header.Loop && b.Index <= s.header.lastOfLoop() && s.scheduler.dominates(s.header)
}

// Hoists reports whether a value that is shared now, and has no operands, is computed before the current loop.
func (s *Selection) Hoists() bool {
	b := s.scheduler.block
	return s.isInLoop() && !b.Cold && b.Weight >= hoistedShare*s.header.Weight && len(s.hoisted) < maxHoisted
}

// Literal returns a value that holds a constant.
func (s *Selection) Literal(bits uint64) *Value {
	v := s.share(Shape{Op: Literal, Type: ir.I64}, bits, [4]*Value{})
	v.Range = Exactly(bits)
	return v
}

// Address returns a value that holds base + distance + index<<scale. Without a base, that is the State. Index may be nil too.
func (s *Selection) Address(base, index *Value, scale uint8, distance uint64) *Value {
	if index == nil {
		scale = 0
	}
	return s.share(Shape{Op: Address, Type: ir.I64, Scale: scale}, distance, [4]*Value{0: s.scheduler.computed(index), 2: base})
}

// share returns an equal value that is at hand, or else places one: before the loop if it can.
func (s *Selection) share(shape Shape, constant uint64, args [4]*Value) *Value {
	in := s.scheduler
	isEqual := func(v *Value) bool { return v.Shape == shape && v.Const == constant && v.Args == args }
	if i := slices.IndexFunc(s.hoisted, isEqual); i >= 0 && s.isInLoop() {
		return s.hoisted[i]
	}
	for _, v := range s.recent {
		if isEqual(v) && v.Block.Loop == in.block.Loop && v.ID >= s.barriers[in.block.Index] && in.dominates(v.Block) {
			return v
		}
	}
	v := in.clone(&Value{Shape: shape, Range: Any(ir.I64), PC: in.pc, Slot: NoSlot}, args)
	v.Const = constant
	varies := func(arg *Value) bool { return arg != nil && !arg.IsConst() && arg.Block.Index >= s.header.Index }
	if s.Hoists() && !slices.ContainsFunc(args[:], varies) {
		s.hoisted = append(s.hoisted, v)
		in.add(s.header.Preds[0], v)
		return v
	}
	s.recent = append(slices.Delete(s.recent, 0, max(len(s.recent)+1-maxRecent, 0)), v)
	in.add(in.block, v)
	return v
}
