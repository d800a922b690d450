package machine

import (
	"cmp"
	"fmt"

	"github.com/coremesh/coremesh/machine/internal/core"
	"github.com/coremesh/coremesh/machine/internal/explain"
	"github.com/coremesh/coremesh/machine/internal/prefetch"
	"github.com/coremesh/coremesh/machine/internal/schedule"
	"github.com/coremesh/coremesh/sim"
)

const (
	signalAbort = 6
	// signalExitBase plus a signal's number is the exit code that a shell gives.
	signalExitBase = 128
)

// work is a core as the scheduler sees it: a schedule.Work.
type work struct{ *Core }

func (w work) Resume() Time {
	w.core.Resume()
	w.burstStart = w.core.Worked()
	if w.threaded {
		return w.core.Time
	}
	return w.Clock().Time(w.burstStart)
}

func (w work) Prefetch() {
	prefetch.Record(&w.core)
	w.target.Fetch()
}

func (w work) Report() { w.core.ReportRequests() }

func (w work) Advance(thread int, slice uint64) schedule.Progress {
	c := &w.core
	progress := w.machine.threads[thread].runner.Advance(c, slice)
	w.backlogged = progress == core.Backlogged
	w.target.SetStack(c.StackPointer() - c.Group.Readable.Start)
	w.target.SetRequest(c.State.Exit.Value - c.Group.Readable.Start)
	return schedule.Progress{Time: c.Time, Cycles: c.Worked() - w.burstStart, Running: progress == core.Paused, Reports: c.HasDRAM()}
}

func (w work) Commit(at Time) {
	m := w.machine
	if w.backlogged {
		w.drain()
		return
	}
	m.events.Now = at
	m.prefetcher.Turn(&w.target)
	if w.core.Spinning() { // and near a limit
		w.endSpin()
		return
	}
	interacts := !w.core.HasDRAM() || w.settle()
	if interacts {
		m.commit(w.Core)
	}
}

// drain lets a core whose observer has fallen behind run on. It is no interaction.
func (c *Core) drain() {
	c.core.Observer.Drain()
	c.backlogged = false
	c.machine.scheduler.Continue(&c.task)
}

// commit makes the interaction at which c has stopped take effect.
func (m *Machine) commit(c *Core) {
	if observer := c.core.Observer; observer != nil {
		observer.Interacting()
	}
	c.commitCounts()
	c.heedNudge()
	m.events.Lag = c.lag
	if c.core.OverLimit() {
		m.endAtInstructionLimit(c)
		return
	}
	request := m.runner().Interact(&c.core, c.window != nil)
	c.takeWarnings()
	switch request.Action {
	case core.AccessDevice:
		c.answer(c.window.Device.Access(m.access.describe(c)))
	case core.AccessBit:
		c.answer(c.accessBit())
	case core.GoOn:
		c.resumeAt(m.Now())
		m.heedHalt() // a read that was abandoned must not pass for the end of the input
	case core.Sleep:
		m.Post(m.Now()+min(Time(request.Value), sim.Horizon/Nanosecond+1)*Nanosecond, sleepEnd{c})
	case core.AwaitInterrupt:
		c.awaitInterrupt()
	case core.Exit:
		c.Exit(int(request.Value))
	case core.Kill:
		c.kill(int(request.Value))
	case core.Arrive:
		m.endAtSymbol(c)
	case core.Fault:
		m.end(&ending{outcome: OutcomeFault, exitCode: ExitFault, report: explain.Fault(&c.core), faulted: c})
	}
	if ts := c.core.Threads(); ts != nil {
		c.runOtherThreads(ts, request.Action)
	}
}

func (c *Core) answer(reply Reply) {
	if reply.at != Never && c.machine.ending == nil {
		c.Wake(reply.at, reply.value)
	}
}

func (c *Core) kill(signal int) {
	what := fmt.Sprintf("killed itself with signal %d", signal)
	if signal == signalAbort {
		what = cmp.Or(explain.LanguageError(&c.core), "aborted")
	}
	c.Abort(signalExitBase+signal, 0, what)
}

// sleepEnd wakes a core that has asked to sleep. Until then devices find the core at rest.
type sleepEnd struct{ core *Core }

func (e sleepEnd) Fire(now Time) {
	if !e.core.lost {
		e.core.resumeAt(now)
	}
}

// synchronize brings a core that runs or spins to its next interaction, the nearest point that
// does not depend on the host.
func (c *Core) synchronize() {
	if !c.parked() {
		c.runToInteraction()
	}
}

// hold precedes any look at a core that may be running.
func (c *Core) hold() { c.machine.scheduler.Hold(&c.task) }

func (c *Core) runToInteraction() {
	m := c.machine
	c.hold()
	m.scheduler.Disturb(&c.task)
	switch {
	case m.frozen, m.surveying && c.core.Spinning():
		return
	case m.threads == nil: // a device is preparing the RAM before the run
		c.core.Boot()
		return
	case c.core.Spinning():
		c.endSpin()
	}
	for (c.running() || c.backlogged) && !m.watchdog.Halted() {
		if c.backlogged {
			c.drain()
		}
		m.scheduler.RunAwaited(&c.task, m.watchdog.MaxSlice())
	}
}
