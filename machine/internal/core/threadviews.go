package core

import (
	"cmp"

	"github.com/coremesh/coremesh/machine/internal/threads"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/translate/cpu"
)

// This is what a debugger or a report sees of a rank's threads. No result depends on looking.

// ThreadView describes a thread that has not exited.
type ThreadView struct {
	Number int
	// Name is what the program has called it, if anything.
	Name  string
	Waits bool
}

// Views returns those of the threads, and the number of the loaded one unless that has exited.
func (ts *Threads) Views() (views []ThreadView, loaded int) {
	for _, m := range ts.Members() {
		if m.Status() != threads.Exited {
			waits := m.Status() != threads.Running || ts.core.Spinning()
			views = append(views, ThreadView{m.Number, ts.core.Process.NameOf(m.Thread), waits})
		}
	}
	if m := ts.Loaded(); m.Status() != threads.Exited {
		return views, m.Number
	}
	return views, views[0].Number
}

// LoadedThread returns the number of the thread whose registers the Core has.
func (c *Core) LoadedThread() int {
	if c.threads == nil {
		return 0
	}
	return c.threads.Loaded().Number
}

// HasExited reports whether a thread has, while its rank goes on.
func (c *Core) HasExited(thread int) bool {
	return c.threads != nil && c.threads.Members()[thread].Status() == threads.Exited
}

// StateOf returns a thread's registers. They may be zeros if it has exited.
func (c *Core) StateOf(thread int) *cpu.State {
	if c.threads == nil {
		return c.State
	}
	return cmp.Or(c.threads.State(c.threads.Members()[thread]), new(cpu.State))
}

// IsHeld reports whether a thread is within a system call or an access.
func (ts *Threads) IsHeld(thread int) bool {
	m := ts.Members()[thread]
	return m.Pending && ts.State(m).Exit.Reason != cpu.Atomic || m.Status() == threads.Blocked && m.Awaits != AwaitsStore
}

// BreakSpins follows a debugger's change. If the rank was idle, it now stands at a sampling point.
func (ts *Threads) BreakSpins(now sim.Time) (wasIdle bool) {
	c := ts.core
	wasIdle = ts.stop == idle && ts.spins.hasWaiters()
	for _, m := range ts.spins.spinners {
		ts.cluster.WakeAt(m.Thread, max(ts.now, c.Group.Clock.Cycles(now)))
	}
	ts.spins.spinners = nil
	if wasIdle {
		ts.stop, c.Time = atSample, now
	}
	return wasIdle
}

// Visit gives the Core the registers of a thread that has not exited, for the time of a call. No result depends on it.
func (ts *Threads) Visit(m *Member, look func()) {
	loaded := ts.cluster.Loaded()
	ts.cluster.Load(m.Thread)
	look()
	if loaded.Status() != threads.Exited {
		ts.cluster.Load(loaded)
	}
}
