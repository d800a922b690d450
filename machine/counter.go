package machine

// leastSkip is the fewest cycles that repay another proof of a wait.
const leastSkip = 256

// AwaitCounter is for a device that answers a load from a little-endian register of 64 bits, at an offset in its
// window, which counts up as a function of time alone. The device must Nudge every core when that
// function changes. If the core waits in a loop on the register, it may skip turns, with exact
// counts. It then starts the load again, and the device returns Park.
func (c *Core) AwaitCounter(a *Access, offset uint64, count func(Time) uint64) (skipped bool) {
	m, base := c.machine, c.core.State.Exit.Address-a.Offset
	isAlias := c.window.Offset(base) != 0
	known, soon := m.scheduler.HasPromised(&c.task), m.Now()+c.Clock().Time(leastSkip)
	if isAlias || known && m.scheduler.QuietUntil(soon) < soon {
		return false
	}
	wait, found := m.runner().ProveWait(&c.core, known, base+offset, count)
	if !found {
		return false
	}
	m.scheduler.Promise(&c.task, c.Clock().Time(wait.End())) // so cores that all wait let each other skip
	instructions := c.core.SkipWait(wait, c.Clock().Cycles(m.scheduler.QuietUntil(m.Now())))
	if instructions > 0 {
		c.Restart()
	}
	return instructions > 0
}
