package ssa

import (
	"math"
	"slices"

	"github.com/coremesh/coremesh/translate/ir"
)

// The counter bounds a loop's turns, so an address that moves by constant steps cannot get far before the slice is
// over. One check before the loop, that RAM goes on for so far, then serves for all turns. Nothing need be known of
// when the loop ends.

const (
	// maxDrift and driftShare bound how much RAM such a check asks for: in bytes, and as a part of all.
	maxDrift, driftShare = 6 << 20, 32
	// deepestCourse bounds the ops from an address to a Param, and longestStep those from a Param to its next value.
	deepestCourse, longestStep = 6, 8
)

// course says that in any turn a value is its start, which is known before the loop, plus some drift.
type course struct {
	start *Value
	drift Interval
	// words: that holds only of the low halves.
	words bool
}

// bound asks for a start to lie in an interval.
type bound struct {
	start  *Value
	within Interval
}

// surveyor finds the courses of one loop.
type surveyor struct {
	*checker
	header *Block
	starts []*Value
	// work holds the least from the start of a turn to the end of each block.
	work []int64
	// bounds holds those of the needs that are met, and pending those of the one in hand.
	bounds, pending []bound
}

// coverDrift checks before a loop the addresses that drift in it.
func (c *checker) coverDrift(header *Block, test *Value) {
	blocks := c.BlocksOfLoop(header)
	if header.Loop.Header.Cramped || slices.ContainsFunc(blocks, hasEntry) {
		return
	}
	s := &c.surveyor
	s.checker, s.header, s.starts, s.bounds = c, header, s.starts[:0], s.bounds[:0]
	s.measure(blocks)
	for n := range c.usualNeeds(header) {
		if !c.dominates(n.root.Block) && !n.within.Holds(n.root.Range) {
			n.met = s.meet(n)
		}
	}
	for _, b := range s.bounds {
		c.require(b.start, b.within, test, Overreached)
	}
}

// measure finds the least work to the end of each of the loop's blocks, which start with the header.
func (s *surveyor) measure(blocks []*Block) {
	s.work = s.work[:0]
	for _, b := range blocks {
		work := int64(math.MaxInt64 / 2)
		if b == s.header {
			work = 0
		}
		for _, from := range b.Preds {
			if i := from.Index - s.header.Index; 0 <= i && i < len(s.work) {
				work = min(work, s.work[i])
			}
		}
		for _, v := range b.Values {
			if v.Op == Advance || v.Op == ir.CountIf && v.Work.Count < 0 {
				work += v.Work.Count
			}
		}
		s.work = append(s.work, work)
	}
}

// meet reports whether the bounds now cover a need.
func (s *surveyor) meet(n *need) bool {
	s.pending = s.pending[:0]
	c, ok := s.wholeCourse(n.root, deepestCourse)
	room := min(maxDrift, int64(s.Target.Layout.Writable.Size()/driftShare))
	if !ok || !n.within.modest() || !(Interval{-room, room}).Holds(c.drift) {
		return false
	}
	s.confine(c, n.within)
	for _, b := range s.pending {
		if b.within.and(s.rangeOf(b.start)).Empty() {
			return false
		}
	}
	for _, b := range s.pending {
		if i := slices.IndexFunc(s.bounds, func(other bound) bool { return other.start == b.start }); i >= 0 {
			s.bounds[i].within = s.bounds[i].within.and(b.within)
		} else {
			s.bounds = append(s.bounds, b)
		}
	}
	return true
}

// confine asks that a whole course stay in an interval.
func (s *surveyor) confine(c course, within Interval) {
	s.pending = append(s.pending, bound{c.start, Interval{within.Low - c.drift.Low, within.High - c.drift.High}})
}

// wholeCourse is courseOf for all 64 bits. A word must then not wrap around.
func (s *surveyor) wholeCourse(v *Value, depth int) (c course, ok bool) {
	c, ok = s.courseOf(v, depth)
	if !ok || !c.words {
		return c, ok
	}
	extension := Shape{Op: ir.Extend, Type: ir.I64, Size: 4, Signed: v.Range.isWord()}
	if !extension.keeps(v.Range) {
		return c, false
	}
	if !extension.keeps(c.start.Range) {
		c.start = s.compute(extension, c.start, nil)
	}
	c.words = false
	s.confine(c, extension.extended())
	return c, true
}

func (s *surveyor) courseOf(v *Value, depth int) (c course, ok bool) {
	switch {
	case v.IsConst() || s.dominates(v.Block):
		return course{start: v}, true
	case v.opaque || depth == 0:
		return c, false
	case v.Op == Param && v.Block == s.header:
		return s.courseOfParam(v)
	case v.Op == ir.Extend && v.Size == 4:
		c, ok = s.courseOf(v.Args[0], depth-1)
		c.words = true
		return c, ok
	case v.Op != ir.Add && v.Op != ir.AddScaled && v.Op != ir.Sub && !v.byConst(ir.Mul, v.Type) && !v.byConst(ir.ShiftLeft, v.Type):
		return c, false
	}
	var operands [2]course
	for i := range operands {
		if v.Type == ir.I32 {
			operands[i], ok = s.courseOf(v.Args[i], depth-1)
		} else {
			operands[i], ok = s.wholeCourse(v.Args[i], depth-1)
		}
		if !ok {
			return c, false
		}
	}
	x, y := operands[0], operands[1]
	switch step, isStep := stepOf(v); {
	case isStep: // so neighbours share a start
		y = course{drift: Exactly(uint64(step))}
	case v.Op == ir.Mul || v.Op == ir.ShiftLeft:
		y.drift = Exactly(y.start.Const & v.Type.Mask())
	}
	c = course{x.start, Shape{Op: v.Op, Type: ir.I64, Scale: v.Scale}.outcome(x.drift, y.drift), v.Type == ir.I32}
	if y.start != nil {
		c.start = s.compute(v.Shape, x.start, y.start)
	}
	return c, c.drift.isWord()
}

// courseOfParam supposes that the whole slice goes to the turns that take a Param furthest in a cycle.
func (s *surveyor) courseOfParam(param *Value) (c course, ok bool) {
	c.start = s.header.Preds[0].Out[param.Index]
	for _, latch := range s.header.Preds[1:] {
		step, ok := stepsFrom(latch.Out[param.Index], param, longestStep)
		cycles := s.work[latch.Index-s.header.Index] >> InstructionBits
		if !ok || cycles <= 0 {
			return c, false
		}
		turns := s.Slice/cycles + 1
		c.drift, c.words = c.drift.or(Interval{step.drift.Low * turns, step.drift.High * turns}), c.words || step.words
	}
	return c, c.drift.isWord()
}

// compute returns an op on values from before the loop, which is placed there.
func (s *surveyor) compute(shape Shape, x, y *Value) *Value {
	for _, v := range s.starts {
		if v.Shape == shape && same(v.Args[0], x) && same(v.Args[1], y) {
			return v
		}
	}
	var v *Value
	switch {
	case x.IsConst() && y == nil:
		v = s.constant(shape.Eval(x.Const, 0))
	case x.IsConst() && y.IsConst():
		v = s.constant(shape.Eval(x.Const, y.Const))
	default:
		v = s.newValue(shape)
		v.Args, v.PC = [4]*Value{x, y}, s.header.Loop.Header.PC()
		v.Range, s.starts = v.outcomeBy(s.rangeOf), append(s.starts, v)
		s.add(s.block, v)
	}
	return v
}

// stepOf returns the constant of a sum, if it is small.
func stepOf(v *Value) (step int64, ok bool) {
	if v.Op != ir.Add || !v.Args[1].IsConst() {
		return 0, false
	}
	return addend(v), -nearby <= addend(v) && addend(v) <= nearby
}

// stepsFrom reports whether a value is a Param plus small constants, on whatever way, and returns their sum as a drift.
func stepsFrom(v, param *Value, depth int) (c course, ok bool) {
	var choices []*Value
	switch step, isStep := stepOf(v); {
	case v == param || depth == 0:
		return c, v == param
	case isStep || v.Op == ir.Extend && v.Size == 4:
		c, ok = stepsFrom(v.Args[0], param, depth-1)
		return course{drift: Interval{c.drift.Low + step, c.drift.High + step}, words: c.words || !isStep || v.Type == ir.I32}, ok
	case v.Op == ir.Select:
		choices, c.words = v.Args[2:], v.Type == ir.I32
	case v.Op == Param && !v.Block.Heads:
		for _, from := range v.Block.Preds {
			choices = append(choices, from.Out[v.Index])
		}
	}
	for _, choice := range choices {
		one, ok := stepsFrom(choice, param, depth/2)
		if !ok {
			return c, false
		}
		c.drift, c.words = c.drift.or(one.drift), c.words || one.words
	}
	return c, len(choices) > 0
}
