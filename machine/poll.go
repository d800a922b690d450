package machine

import (
	"github.com/coremesh/coremesh/machine/internal/schedule"
	"github.com/coremesh/coremesh/sim"
)

// Poll answers an access that has found nothing new, and changed nothing, as Done
// does. The device must call Nudge when the answer might change. A core that spins on
// such accesses then costs no host time, and its counts are as if it had spun.
//
// If the device has put a part of its answer into the core's RAM, it passes that too.
func (c *Core) Poll(value uint64, written ...[]byte) Reply {
	c.heedNudge()
	spins := c.core.Poll(value, written)
	if !spins {
		return Done(value)
	}
	// The core needs a turn only if a limit or its own timer would end its spin.
	end := c.core.SpinEnd()
	if limit := c.machine.config.Limits.Time; limit < sim.Horizon {
		end = min(end, limit+1)
	}
	c.machine.scheduler.Schedule(&c.task, end)
	return Park()
}

// Nudge says that the core's polls may now be answered differently.
func (c *Core) Nudge() {
	c.machine.scheduler.Disturb(&c.task)
	if c.task.State() == schedule.Ready && c.core.Spinning() {
		c.endSpin()
		c.takeLag()
	} else if c.machine.config.Observer != nil {
		c.core.Observer.Nudged()
	}
	c.nudged = true
	if c.threaded {
		c.nudgeThreads(c.core.Threads())
	}
}

// heedNudge waits for the core's turn, since another thread may be running it.
func (c *Core) heedNudge() {
	if c.nudged {
		c.nudged = false
		c.core.ForgetPolls()
	}
}

func (c *Core) endSpin() {
	m := c.machine
	m.runner().EndSpin(&c.core, m.Now())
	c.takeWarnings()
	m.scheduler.Schedule(&c.task, c.core.Time)
}
