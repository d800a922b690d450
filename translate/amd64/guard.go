package amd64

import (
	"slices"

	"github.com/coremesh/coremesh/translate/amd64/asm"
	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/region"
)

// jumpUnless jumps if a guard is 0.
func (c *compiler) jumpUnless(guard ir.Value, to asm.Label) {
	c.JumpIf(c.condition(guard).Not(), to)
	c.busy, c.flags = 0, flagged{}
}

// guarded emits an op that is jumped over if its guard is 0. Both ways go on with
// the same registers, among which is one for the result.
func (c *compiler) guarded(in *ir.Inst) {
	result := ir.Slot(in.Type, in.Dst)
	if in.Type != ir.Void {
		host, _ := c.vacancy(in.Dst, in.Type.IsFloat())
		c.evict(host)
		c.deliver(in, host)
	}
	skip := c.NewLabel()
	c.jumpUnless(in.Guard, skip)
	skipped := c.situation
	c.facts = slices.Clone(c.facts)
	if c.op(in) {
		c.shuffle(&skipped.regs)
	} else {
		c.Jump(c.decline())
	}
	c.Bind(skip)
	c.situation = skipped
	if in.Type != ir.Void {
		c.facts.Set(result, region.Any(in.Type))
	}
}

// guardEnd emits the way past a guarded end.
func (c *compiler) guardEnd() {
	past := c.NewLabel()
	c.flags = flagged{}
	c.jumpUnless(c.node.End.Guard, past)
	c.detour(past, func() {
		c.dropTemps()
		c.follow(c.edge(ir.Next))
	})
}
