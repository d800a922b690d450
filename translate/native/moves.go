package native

import (
	"slices"

	"github.com/coremesh/coremesh/translate/region/ssa"
)

// parallelMove is one of some that take effect at once.
type parallelMove struct {
	dst, src Place
	bits     uint64
}

// send asks shuffle to put a value in a place, if that is one.
func (c *compiler) send(dst Place, v *ssa.Value, from holding) {
	switch {
	case dst == nowhere:
	case v.IsConst():
		c.parallelMoves = append(c.parallelMoves, parallelMove{dst, Immediate, v.Const})
	case dst != from.reg && dst != from.cell:
		c.parallelMoves = append(c.parallelMoves, parallelMove{dst: dst, src: from.nearest()})
	}
}

// shuffle makes the moves that send has asked for, in an order in which none harms another.
func (c *compiler) shuffle() {
	pending := c.parallelMoves
	for _, t := range pending {
		c.readers[t.src]++
	}
	for len(pending) > 0 {
		blocked := pending[:0]
		for _, t := range pending {
			// A constant may need the scratch register, which may be breaking a cycle.
			if c.readers[t.dst] > 0 || t.src == Immediate && c.readers[c.registers.Scratch[Integers]] > 0 {
				blocked = append(blocked, t)
				continue
			}
			c.move(t.dst, t.src, t.bits)
			c.overwritten |= Only(t.dst)
			c.readers[t.src]--
		}
		if len(blocked) == len(pending) {
			c.breakCycle(blocked)
		}
		pending = blocked
	}
	c.parallelMoves = c.parallelMoves[:0]
}

// breakCycle sets aside what one of the moves would overwrite.
func (c *compiler) breakCycle(cycles []parallelMove) {
	blocking, aside := cycles[0].dst, Cell(swapCell)
	if !slices.ContainsFunc(cycles, func(t parallelMove) bool { return t.dst.IsCell() && t.src.IsCell() }) {
		blocking = cycles[slices.IndexFunc(cycles, func(t parallelMove) bool { return t.dst.IsRegister() })].dst
		aside = c.registers.Scratch[Integers]
		if c.registers.Free[Floats].Has(blocking) {
			aside = c.registers.Scratch[Floats]
		}
	}
	c.move(aside, blocking, 0)
	for i := range cycles {
		if cycles[i].src == blocking {
			cycles[i].src = aside
		}
	}
	c.readers[aside], c.readers[blocking] = c.readers[blocking], 0
}
