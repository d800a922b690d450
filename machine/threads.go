package machine

import (
	"github.com/coremesh/coremesh/machine/internal/core"
	"github.com/coremesh/coremesh/machine/internal/schedule"
	"github.com/coremesh/coremesh/machine/internal/threads"
	"github.com/coremesh/coremesh/translate/cpu"
)

// MaxCoresPerRank bounds Group.CoresPerRank.
const MaxCoresPerRank = threads.MaxCores

// CoresPerRank returns how many processors share the rank's RAM. To a device they are one, which makes one access at a time.
func (c *Core) CoresPerRank() int { return c.core.Group.Start.Cores }

// AwaitNudge answers a store as Done does, but only after the rank's next Nudge, unless there has been one since the
// thread last did so. Meanwhile the rank's other threads may make accesses. It answers at once unless they share MPI.
func (c *Core) AwaitNudge() Reply {
	if c.threaded && c.core.Process.SharesLibrary() {
		blocks := c.core.Threads().AwaitNudge()
		if blocks {
			return Park()
		}
	}
	return Done(0)
}

// AwaitsNudge tells an Explainer the value of the store in which the thread does so, or returns 0.
func (c *Core) AwaitsNudge() (stored uint64) {
	if c.threaded && c.core.Threads().Listens() {
		return c.core.State.Exit.Value
	}
	return 0
}

// runOtherThreads ends the commit of a rank with threads, which goes on though one of them may wait.
func (c *Core) runOtherThreads(ts *core.Threads, action core.Action) {
	c.threaded = true
	ts.EndCommit()
	if !c.parked() || c.machine.ending != nil || action == core.Idle {
		return
	}
	ts.Park()
	c.machine.scheduler.Wake(&c.task)
}

// unpark is Wake for a thread beside which others may have run on.
func (c *Core) unpark(at Time, answer func(*cpu.State)) {
	ts := c.core.Threads()
	c.synchronize()
	answer(ts.ParkedState())
	ts.Unpark(max(at, c.earliestWake()))
	c.reconsider(ts)
}

// nudgeThreads is the part of Nudge that concerns threads.
func (c *Core) nudgeThreads(ts *core.Threads) {
	if !c.core.Process.SharesLibrary() || c.Finished() {
		return
	}
	c.synchronize()
	woke := ts.Nudge(c.earliestWake())
	if woke {
		c.reconsider(ts)
	}
}

// interruptThreads is the part of Drive that concerns them.
func (c *Core) interruptThreads(ts *core.Threads) {
	if ts.HasSleepers() && !c.Finished() {
		c.synchronize()
		ts.Interrupt(c.machine.Now())
		c.reconsider(ts)
	}
}

// reconsider has a rank choose again, now, which of its threads goes next. The interaction at which it stands is put off.
func (c *Core) reconsider(ts *core.Threads) {
	if state := c.task.State(); !ts.Committing() && (state == schedule.Ready || state == schedule.Blocked) {
		c.core.Time = c.machine.Now()
		c.takeLag()
		c.machine.scheduler.Wake(&c.task)
	}
}
