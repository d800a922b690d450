package ssa

import (
	"iter"
	"slices"

	"github.com/coremesh/coremesh/translate/ir"
)

// enterLoop checks before a loop what its body would check in every turn, and chooses what to assume of its Params.
func (c *checker) enterLoop(before, header *Block, test *Value) {
	if c.speculate && header.dominator != nil {
		c.hoistInvariants(header, test)
		c.coverDrift(header, test)
	}
	for i, param := range header.Params {
		known := c.rangeOf(before.Out[i])
		for _, latch := range header.Preds[1:] {
			if next := latch.Out[i]; next != param {
				known = known.or(next.Range)
			}
		}
		own := c.factPool.New()
		*own = fact{Interval: param.Range.narrowed(known), block: header}
		if wanted, ok := c.wantedOf(param); ok && !wanted.Holds(own.Interval) && !wanted.and(own.Interval).Empty() {
			assumed := c.factPool.New()
			assumed.Interval, own.Interval, c.known[param.ID].assumed = wanted, own.and(wanted), assumed
		}
		c.known[param.ID].facts = own
	}
}

// usual returns what the ops that usually run in a loop need of a root, from one of them on.
func usual(n *need, header *Block) (within Interval, ok bool) {
	within = Any(ir.I64)
	for range lookAhead {
		if n == nil {
			break
		}
		if n.isUsualIn(header) {
			within, ok = within.and(n.within), true
		}
		n = n.next
	}
	return within, ok && !within.Empty()
}

// usualNeeds yields the open needs of the ops that usually run in a loop, but for those of constants.
func (c *checker) usualNeeds(header *Block) iter.Seq[*need] {
	return func(yield func(*need) bool) {
		first, _ := slices.BinarySearchFunc(c.all, header.Index, func(n *need, index int) int { return n.op.Block.Index - index })
		last := header.lastOfLoop()
		for _, n := range c.all[first:] {
			if n.op.Block.Index > last || n.isUsualIn(header) && !n.root.IsConst() && !yield(n) {
				return
			}
		}
	}
}

func (n *need) isUsualIn(header *Block) bool {
	return !n.met && !n.op.Block.Cold && header.Loop.Contains(n.op.Block.Loop)
}

func (c *checker) hoistInvariants(header *Block, test *Value) {
	for n := range c.usualNeeds(header) {
		if !c.dominates(n.root.Block) || n.within.Holds(c.rangeOf(n.root)) {
			continue
		}
		if within, ok := usual(n, header); ok {
			c.require(n.root, within, test, Misspeculated)
		}
	}
}

// wantedOf returns what to check of a loop's Param on the edges that supply it. There a pointer that
// walks needs only one side checked, and no exit needs the values that the turn before has left behind.
func (c *checker) wantedOf(param *Value) (within Interval, ok bool) {
	header, first := param.Block, c.known[param.ID].first
	if !c.speculate || first == nil || header.Loop.Tangled {
		return within, false
	}
	walks := !slices.ContainsFunc(header.Preds[1:], func(latch *Block) bool {
		_, steps := stepsFrom(latch.Out[param.Index], param, longestStep)
		return !steps
	})
	if !walks && (first.op.Block != header || header.Loop.Calls) {
		return within, false
	}
	return usual(first, header)
}
