package core

import (
	"slices"

	"github.com/coremesh/coremesh/machine/internal/threads"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/translate/cpu"
)

// deviceWaits is how a rank's threads wait for devices, and for the library that drives one.
type deviceWaits struct {
	*Threads
	// port is the rank's way to the devices, which see one access at a time.
	port   threads.Lock
	parked *Member // or nil
	// listeners wait for a nudge, of which there have been so many.
	listeners []*Member
	nudges    uint64
	// sleepers wait for an interrupt.
	sleepers []*Member
	library  threads.Lock
	// committing is set during the rank's own interaction.
	committing bool
}

func (w *deviceWaits) hasWaiters() bool {
	return w.parked != nil || len(w.listeners)+len(w.sleepers) > 0
}

// takePort reports whether the loaded thread may make its access now.
func (w *deviceWaits) takePort(m *Member) bool { return w.acquire(m, &w.port, AwaitsPort) }

func (w *deviceWaits) acquire(m *Member, l *threads.Lock, what Awaited) (held bool) {
	held = w.cluster.Acquire(l)
	if !held {
		m.Awaits = what
	}
	return held
}

// goesOn reports whether the loaded thread, whose exit has been served, can run.
func (w *deviceWaits) goesOn(m *Member) bool {
	exit := &w.core.State.Exit
	if exit.Reason != cpu.Access || exit.Kind != cpu.AtomicLoad && exit.Kind != cpu.LoadReserved {
		w.cluster.Release(&w.port)
	}
	if m.reenters {
		m.reenters = !w.acquire(m, &w.library, AwaitsLibrary)
	}
	return !m.reenters
}

// serveLibrary serves the loaded thread's entry or return.
func (w *deviceWaits) serveLibrary() {
	s, m := w.core.State, w.current
	if s.Exit.Reason == cpu.LibraryReturn {
		s.Thread.LibraryFrame = 0
		w.cluster.Release(&w.library)
		w.nudge(w.now) // the call may have done what another waits for
		return
	}
	s.Thread.LibraryFrame = w.core.StackPointer()
	w.acquire(m, &w.library, AwaitsLibrary)
}

// Holder returns the thread that is in the way of one that awaits the port or the library.
func (ts *Threads) Holder(what Awaited) *threads.Thread {
	if what == AwaitsPort {
		return ts.waits.port.Holder()
	}
	return ts.waits.library.Holder()
}

// Park leaves the loaded thread in its access until Unpark, unless that has been answered.
func (ts *Threads) Park() {
	if m := ts.current; m.Status() == threads.Running {
		ts.waits.parked, m.Awaits = m, AwaitsDevice
		ts.cluster.Block(threads.Never)
	}
}

// HasParked reports whether a thread is parked.
func (ts *Threads) HasParked() bool { return ts.waits.parked != nil }

// ParkedState returns that thread's registers.
func (ts *Threads) ParkedState() *cpu.State { return ts.State(ts.waits.parked) }

// LoadParked gives them to the Core, for the report of the run's end.
func (ts *Threads) LoadParked() { ts.cluster.Load(ts.waits.parked.Thread) }

// Unpark lets that thread go on at some time. The rank must be at an interaction, or wait.
func (ts *Threads) Unpark(at sim.Time) {
	ts.waits.wake(ts.waits.parked, at)
	ts.waits.parked = nil
}

func (w *deviceWaits) wake(m *Member, at sim.Time) {
	w.cluster.WakeAt(m.Thread, w.core.Group.Clock.Cycles(min(at, sim.Horizon+1)))
	m.wokenByDevice = true
	if observer := w.core.Observer; observer != nil {
		observer.Waking(m.Number)
	}
}

// AwaitNudge answers the loaded thread's access, and blocks the thread unless there has been a nudge since
// it last did so. It reports whether it has. The thread leaves the port and the library to others meanwhile.
func (ts *Threads) AwaitNudge() (blocks bool) {
	w, m := &ts.waits, ts.current
	if m.nudges != w.nudges {
		m.nudges = w.nudges
		return false
	}
	ts.core.State.Answer(0)
	ts.cluster.Release(&w.port)
	m.reenters, m.Awaits, w.listeners = ts.cluster.Release(&w.library), AwaitsDevice, append(w.listeners, m)
	ts.cluster.Block(threads.Never)
	return true
}

// Listens reports whether the loaded thread waits for a nudge.
func (ts *Threads) Listens() bool { return slices.Contains(ts.waits.listeners, ts.Loaded()) }

// Nudge wakes the threads that await one, and reports whether there were any. The rank must be at an interaction, or wait.
func (ts *Threads) Nudge(now sim.Time) (woke bool) {
	for _, m := range ts.waits.listeners {
		ts.waits.wake(m, now)
	}
	return ts.waits.nudge(ts.core.Group.Clock.Cycles(now))
}

func (w *deviceWaits) nudge(at uint64) (woke bool) {
	w.nudges++
	for _, m := range w.listeners {
		m.nudges = w.nudges
		w.cluster.WakeAt(m.Thread, at)
	}
	woke, w.listeners = len(w.listeners) > 0, w.listeners[:0]
	return woke
}

func (w *deviceWaits) sleep(m *Member) {
	m.Awaits, w.sleepers = AwaitsDevice, append(w.sleepers, m)
	w.cluster.Block(threads.Never)
}

// HasSleepers reports whether any thread waits for an interrupt.
func (ts *Threads) HasSleepers() bool { return len(ts.waits.sleepers) > 0 }

// Interrupt lets those go on. The rank must be at an interaction, or wait.
func (ts *Threads) Interrupt(now sim.Time) {
	for _, m := range ts.waits.sleepers {
		ts.waits.wake(m, now)
	}
	ts.waits.sleepers = nil
}

// Committing reports whether the rank's own interaction is under way.
func (ts *Threads) Committing() bool { return ts.waits.committing }

// EndCommit says that it is over.
func (ts *Threads) EndCommit() { ts.waits.committing = false }
