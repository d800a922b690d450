package core

import (
	"math/bits"

	"github.com/coremesh/coremesh/machine/internal/delay"
	"github.com/coremesh/coremesh/machine/internal/memory"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// A loop that cannot be skipped is tried again after twice as many reads, up to longestRetry.
const firstRetry, longestRetry = 4, 1 << 12

// worthwhile is the fewest instructions that repay a try.
const worthwhile = 64

// A loop on a counter never leaves translated code, so a core is stopped now and then for a look, after two to the
// power of so many cycles. That is soon if the last look has found one, and ever later otherwise.
const soonestLook, firstLook, latestLook = 12, 16, 22

// justRead is how many cycles or instructions ago a core that waits has read a counter at most.
const justRead = 1024

// maySkip reports whether a core is in a state from which turns can be skipped. An observer needs them all.
func (c *Core) maySkip() bool {
	return c.Observer == nil && c.Group.Timer == nil && !c.State.Replaying() && (c.pins == nil || !c.pins.outlook.Due)
}

// triesNow counts a read of a timer, and reports whether to look for a loop.
func (c *Core) triesNow() bool {
	if c.State.Exit.Kind != cpu.Load || !c.maySkip() {
		return false
	}
	p := c.needPolling()
	p.timerReads++
	return p.timerReads >= firstRetry && (bits.OnesCount64(p.timerReads) == 1 || p.timerReads%longestRetry == 0)
}

func (r *Runner) loopOf(c *Core) delay.Loop {
	return delay.Loop{Arch: c.Group.Arch, State: c.State, Core: delayed{c, r.bus}}
}

// SkipWait skips the turns of a wait that end before a cycle, and returns their instructions.
func (c *Core) SkipWait(wait delay.Wait, before uint64) (instructions uint64) {
	p, skipped := c.needPolling(), wait.Skip(before)
	if skipped >= worthwhile {
		p.timerReads = 0
	}
	p.skipped += skipped
	return skipped
}

func (r *Runner) skipUntil(c *Core, deadline uint64) (instructions uint64) {
	if wait, found := r.loopOf(c).Prove(deadline); found {
		return c.SkipWait(wait, deadline)
	}
	return 0
}

// skipDelay skips turns of the loop in which the core reads one of its own registers, and reports
// whether it has. The core then starts its instruction again.
func (r *Runner) skipDelay(c *Core, deadline uint64) bool {
	logic := c.Group.Arch.Interrupts
	return c.pins != nil && logic != nil && logic.Forecast != nil && c.triesNow() && r.skipUntil(c, deadline) > 0
}

// lookForWait skips turns of a loop on a counter, if the core has stopped in one. That takes no
// host time, so it may go past the end of a slice.
func (r *Runner) lookForWait(c *Core, deadline uint64) {
	s := c.State
	c.look = min(c.look+1, latestLook)
	last := s.Reg[cpu.LastCount]
	arrived := last != 0 && min(s.Cycles-last, s.Instructions-last) <= justRead && c.maySkip() && r.loopOf(c).ApproachCounter(deadline)
	if arrived {
		skipped := r.skipUntil(c, deadline)
		if skipped >= 1<<soonestLook {
			c.look = soonestLook
		}
	}
	c.Time, c.lookAt = c.Group.Clock.Time(s.Cycles), s.Cycles+1<<c.look
}

// ProveWait finds the turns of a loop in which a core, at its interaction, reads a device's counter. They
// hold for as long as nothing disturbs the core. Unless it is known to wait, that is only tried now and then.
func (r *Runner) ProveWait(c *Core, known bool, address uint64, count func(sim.Time) uint64) (wait delay.Wait, found bool) {
	tries := c.threads == nil && (known && c.maySkip() || c.triesNow())
	if !tries {
		return wait, false
	}
	g := c.Group
	deadline := min(g.CycleLimit, c.limitDeadline())
	if c.alarm != 0 {
		deadline = min(deadline, c.alarm)
	}
	if p := c.pins; p != nil {
		if p.seen != p.driven || p.outlook.Pending {
			return wait, false
		}
		deadline = min(deadline, p.nextKnown(g))
	}
	loop := r.loopOf(c)
	loop.Counter = delay.Counter{Address: address, At: func(cycle uint64) uint64 { return count(g.Clock.Time(cycle)) }}
	wait, found = loop.Prove(deadline)
	if found && wait.End()-c.State.Cycles >= 1<<soonestLook {
		c.polling.timerReads = 0
	}
	return wait, found
}

// delayed is a core as a delay.Core.
type delayed struct {
	core *Core
	bus  Bus
}

func (d delayed) Block(pc, mode uint64) *ir.Block {
	return d.core.Cache().Block(d.core.State, pc, mode)
}

func (d delayed) Memory(address uint64, size uint8) (bytes []byte, writable bool) {
	m := &d.core.Memory
	if rest, _ := m.InBank(address, uint64(size)); rest != nil {
		return rest[:size], m.Reach != memory.Code && m.HoldsData(address, uint64(size))
	}
	return nil, false
}

func (d delayed) Forecast(address uint64, size uint8, cycle uint64) (forecast translate.Forecast, known bool) {
	logic := d.core.Group.Arch.Interrupts
	if d.core.pins == nil || logic == nil || logic.Forecast == nil || d.bus.Maps(address, uint64(size)) {
		return forecast, false
	}
	return logic.Forecast(d.core.State, address, size, cycle)
}
