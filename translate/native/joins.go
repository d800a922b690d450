package native

import (
	"cmp"
	"slices"

	"github.com/coremesh/coremesh/translate/region/ssa"
)

// arrival is a value that is live at a join.
type arrival struct {
	// holding is where the likeliest way brings it.
	holding
	distance int32
	isParam  bool
	// sameReg and sameCell say that all ways that matter bring it there.
	sameReg, sameCell bool
	// These are the decision.
	inReg, inCell bool
}

// begin finds where a block's live values lie at its start.
func (c *compiler) begin(b *ssa.Block) {
	switch {
	case len(b.Preds) == 0:
		for _, param := range b.Params {
			if c.values[param.ID].scan == c.scans {
				c.bind(param, c.convention[param.Own])
			}
		}
		c.plan.usual = c.pinned
	case len(b.Preds) == 1 && len(b.Params) == 0 && !b.Heads && b.Entry == nil:
		from := &c.plans[b.Preds[0].Index]
		for _, h := range from.end {
			c.inherit(h)
		}
		c.plan.usual = from.usual
	default:
		c.join(b)
	}
	if b.Entry != nil {
		c.plan.entry = c.describeEntry(b)
	}
}

func (c *compiler) inherit(h holding) {
	if c.values[h.value.ID].scan != c.scans {
		return
	}
	if h.reg != nowhere {
		c.bind(h.value, h.reg)
	}
	if h.cell != nowhere {
		c.keepIn(h.value, h.cell)
	}
}

// recall lets holdingAtEnd answer for a block.
func (c *compiler) recall(b *ssa.Block) {
	for _, h := range c.plans[b.Index].end {
		c.values[h.value.ID].atEnd = h
	}
}

func (c *compiler) holdingAtEnd(v *ssa.Value) holding {
	if v.IsConst() {
		return holding{v, nowhere, nowhere}
	}
	return c.values[v.ID].atEnd
}

// join lets the likeliest way into a block keep its places, as far as that is wise.
func (c *compiler) join(b *ssa.Block) {
	forward := b.Preds
	if b.Heads {
		forward = b.Preds[:1]
	}
	likeliest := slices.MaxFunc(forward, func(x, y *ssa.Block) int { return cmp.Compare(x.Weight, y.Weight) })
	c.gather(b, likeliest, forward)
	c.plan.usual = c.plans[likeliest.Index].usual
	switch {
	case b.Heads && b.Loop.Busy:
		c.chooseForCalls()
	case b.Heads:
		c.chooseForLoop(b, Integers)
		c.chooseForLoop(b, Floats)
	default:
		for i := range c.arrivals {
			a := &c.arrivals[i]
			a.inReg = a.reg != nowhere && a.sameReg || a.distance < far && (a.reg != nowhere || a.cell == nowhere)
			a.inCell = a.sameCell && a.cell != nowhere
		}
	}
	c.assignRegisters()
	c.assignCells()
	c.plan.start = c.holdings.Take(len(c.arrivals))
	for i, a := range c.arrivals {
		t := &c.values[a.value.ID]
		c.plan.start[i] = t.holding
		if b.Heads && t.reg != nowhere {
			t.want = t.reg
		}
	}
	if b.Heads {
		c.plan.usual = c.taken
	}
	for _, from := range forward {
		c.connect(from, b)
	}
}

func (c *compiler) gather(b, likeliest *ssa.Block, forward []*ssa.Block) {
	c.arrivals = c.arrivals[:0]
	c.recall(likeliest)
	for _, u := range c.plan.live {
		h := c.holdingAtEnd(supplier(likeliest, b, u.value))
		h.value = u.value
		if b.Entry != nil && !entryCanFill(b, h) {
			h.cell = nowhere
		}
		isParam := u.value.Block == b
		c.arrivals = append(c.arrivals, arrival{holding: h, distance: u.distance, isParam: isParam, sameReg: true, sameCell: true})
	}
	for _, from := range forward {
		if from == likeliest || from.Cold && !b.Cold {
			continue
		}
		c.recall(from)
		for i := range c.arrivals {
			a := &c.arrivals[i]
			h := c.holdingAtEnd(supplier(from, b, a.value))
			a.sameReg, a.sameCell = a.sameReg && h.reg != nowhere, a.sameCell && h.cell == a.cell
		}
	}
}

// entryCanFill reports whether Go may put a value in its cell when a core comes in. The home of a slot
// that is not written holds that slot, which may by then have another value.
func entryCanFill(b *ssa.Block, h holding) bool {
	slot := h.cell.Slot()
	return !h.cell.IsCell() || slot >= firstSpill || b.Written.Has(slot) || slices.Contains(b.Entry.Slots, ssa.Binding{Slot: slot, Value: h.value})
}

// chooseForCalls keeps a loop's values where calls leave them.
func (c *compiler) chooseForCalls() {
	for i := range c.arrivals {
		if a := &c.arrivals[i]; a.isParam && c.convention[a.value.Own].IsRegister() {
			a.inReg, a.reg = true, c.convention[a.value.Own]
		}
	}
}

// pressureIn returns the most values of a class that are live at once in a loop.
func (c *compiler) pressureIn(header *ssa.Block, class Class) (most int32) {
	for _, b := range c.f.BlocksOfLoop(header) {
		if (!b.Cold || header.Cold) && header.Loop.Contains(b.Loop) {
			most = max(most, c.plans[b.Index].pressure[class])
		}
	}
	return most
}

// chooseForLoop gives registers to the values that a loop changes and reads. If it is short of them,
// those that it only reads are the first to go without, since a load costs less than a store.
func (c *compiler) chooseForLoop(header *ssa.Block, class Class) {
	slices.SortStableFunc(c.arrivals, func(x, y arrival) int { return cmp.Compare(x.distance, y.distance) })
	room := int32(c.registers.Free[class].count())
	spare := room - c.pressureIn(header, class)
	for i := range c.arrivals {
		if a := &c.arrivals[i]; classOf(a.value) == class && !a.isParam && a.distance >= far {
			spare++
		}
	}
	short := spare < 0
	for i := range c.arrivals {
		if a := &c.arrivals[i]; classOf(a.value) == class && a.isParam && room > 0 && (a.distance < far || !short) {
			a.inReg = true
			room--
		}
	}
	for i := len(c.arrivals) - 1; i >= 0; i-- {
		a := &c.arrivals[i]
		if classOf(a.value) != class || a.isParam {
			continue
		}
		a.inCell = short || a.cell != nowhere
		switch {
		case a.distance >= far && (spare <= 0 || a.reg == nowhere):
		case a.distance >= far:
			a.inReg, spare = true, spare-1
		case spare < 0:
			spare++
		default:
			a.inReg = true
		}
	}
}

// assignRegisters serves first the values that can stay where they are.
func (c *compiler) assignRegisters() {
	for _, params := range [...]bool{false, true} {
		for i := range c.arrivals {
			if a := &c.arrivals[i]; a.inReg && a.isParam == params && a.reg != nowhere && !c.taken.Has(a.reg) {
				c.bind(a.value, a.reg)
			}
		}
	}
	for i := range c.arrivals {
		a := &c.arrivals[i]
		if free := c.registers.Free[classOf(a.value)] &^ c.taken; a.inReg && c.values[a.value.ID].reg == nowhere && free != 0 {
			c.bind(a.value, c.choose(a.value, free))
		}
	}
}

func (c *compiler) assignCells() {
	for i := range c.arrivals {
		a := &c.arrivals[i]
		a.inCell = a.inCell || c.values[a.value.ID].reg == nowhere
		if a.inCell && !a.isParam && a.cell != nowhere {
			c.keepIn(a.value, a.cell)
		}
	}
	for i := range c.arrivals {
		a := &c.arrivals[i]
		if !a.inCell || !a.isParam {
			continue
		}
		if own := a.value.Own; c.written.Has(own) && c.isVacant(own) && (a.cell == Cell(own) || c.values[a.value.ID].reg == nowhere) {
			c.keepIn(a.value, Cell(own))
		}
	}
	for i := range c.arrivals {
		a := &c.arrivals[i]
		if t := &c.values[a.value.ID]; t.cell == nowhere && (t.reg == nowhere || a.inCell && !a.isParam) {
			c.keepIn(a.value, c.vacantCell(a.value))
		}
	}
}

// connect adds the moves that take a block's values to where its successor expects them.
func (c *compiler) connect(from, to *ssa.Block) {
	c.recall(from)
	for _, h := range c.plans[to.Index].start {
		v := supplier(from, to, h.value)
		c.send(h.reg, v, c.holdingAtEnd(v))
		c.send(h.cell, v, c.holdingAtEnd(v))
	}
	c.steps = c.steps[:0]
	c.shuffle()
	c.plans[from.Index].moves = c.stepPool.Copy(c.steps)
}
