package core

import (
	"math"

	"github.com/coremesh/coremesh/machine/internal/meter"
	"github.com/coremesh/coremesh/machine/internal/spin"
	"github.com/coremesh/coremesh/machine/internal/threads"
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/timing"
)

// waitingPeriod is the SamplingPeriod of a rank while some of its threads wait for a device.
const waitingPeriod = 1 << 13

// Threads runs the threads of a rank in its Core, turn by turn. To the machine the rank stays one
// core: its clock is that of its earliest thread, and its interaction that of the loaded one.
type Threads struct {
	core    *Core
	cluster *threads.Cluster
	// members are by number. Current is the one whose counts the Core has in hand.
	members []*Member
	current *Member
	changed []*Member       // since the last commit
	counted int             // the members that there were then
	tables  *timing.Cluster // nil without a timing model
	drams   []*dram         // by core, or nil

	// now is the rank's cycle as of the last choice of a thread, and limit that of its next sampling point.
	now, limit uint64
	exposed    bool
	// turnEnd is 0 between turns.
	turnEnd uint64
	// worked adds up the cycles that threads have run.
	worked uint64
	// ran is the part of that which has committed, and library a part of ran.
	ran     uint64
	library LibraryCycles
	// stop says why the rank stands at an interaction.
	stop stop

	spins spinWaits
	waits deviceWaits
}

// Member is what the machine keeps for a thread.
type Member struct {
	*threads.Thread
	account Account
	// Awaits says why it is blocked.
	Awaits Awaited

	waited  uint64
	meter   *meter.Meter // nil until its first marker
	changed bool
	// final is nil until it has exited.
	final *finalCounts
	// probe is the distance of its next try for a spin, and watch what it spins on.
	probe uint64
	watch spin.Watch
	// nudges counts those of the rank that it has heard of.
	nudges uint64
	// reenters says that it has left the library only to wait.
	reenters      bool
	wokenByDevice bool
}

// Awaited is what a thread may be blocked for.
type Awaited uint8

const (
	AwaitsKernel Awaited = iota
	AwaitsStore
	// AwaitsDevice: it is parked in an access, or waits for a nudge or an interrupt.
	AwaitsDevice
	// AwaitsPort: another thread's access is not over.
	AwaitsPort
	AwaitsLibrary
)

type stop uint8

const (
	atExit stop = iota
	// atSample concerns no thread, and nor does idle, which only a device can end.
	atSample
	idle
)

// Threads returns the rank's, or nil if it has only ever had one.
func (c *Core) Threads() *Threads { return c.threads }

func newThreads(c *Core, cluster *threads.Cluster) *Threads {
	ts := &Threads{core: c, cluster: cluster, worked: c.State.Cycles, ran: c.Committed.Cycles - c.Committed.Waited}
	ts.spins = spinWaits{core: c, cluster: cluster, watcher: spin.NewWatcher(c.Group.Arch, &c.Memory)}
	ts.current = &Member{Thread: cluster.Threads()[0], account: Account{Committed: c.Committed, Meter: c.meter}, probe: firstProbe}
	ts.members, ts.counted = []*Member{ts.current}, 1
	if c.Group.Timer != nil {
		ts.current.account.CommittedEvents = new(*c.CommittedEvents)
		ts.tables = c.Group.Timer.NewCluster(c.State, c.Group.Start.Cores)
	}
	if c.dram != nil {
		ts.drams = c.dram.split()
	}
	ts.waits.Threads = ts
	return ts
}

// Members returns all threads that there have been, by number.
func (ts *Threads) Members() []*Member {
	for _, t := range ts.cluster.Threads()[len(ts.members):] {
		m := &Member{Thread: t, waited: t.Started, probe: firstProbe}
		ts.members = append(ts.members, m)
	}
	return ts.members
}

// Loaded returns the thread whose registers the Core has.
func (ts *Threads) Loaded() *Member { return ts.Members()[ts.cluster.Loaded().Number] }

// State returns the registers of a thread that has not exited.
func (ts *Threads) State(m *Member) *cpu.State { return ts.cluster.State(m.Thread) }

// AtExit reports whether the interaction at which the rank stands is the loaded thread's.
func (ts *Threads) AtExit() bool { return ts.stop == atExit }

// resume plans the rank's next sampling point.
func (ts *Threads) resume() {
	c := ts.core
	ts.now, ts.exposed = c.Group.Clock.Cycles(c.Time), c.exposures > 0
	c.sampleAt = math.MaxUint64
	if c.pins != nil {
		c.samplePins()
	}
	ts.limit = min(max(c.sampleAt, ts.now+1), c.Group.CycleLimit)
	if ts.waits.hasWaiters() {
		ts.limit = min(ts.limit, ts.now+waitingPeriod)
	} else if ts.exposed {
		ts.limit = min(ts.limit, (ts.now/SamplingPeriod+1)*SamplingPeriod)
	}
	ts.limit = ts.beforeAlarm(ts.limit)
}

func (ts *Threads) beforeAlarm(cycle uint64) uint64 {
	if alarm := ts.core.alarm; alarm != 0 {
		return min(cycle, max(alarm, ts.now))
	}
	return cycle
}

// advance is Runner.Advance.
func (ts *Threads) advance(r *Runner, slice uint64) Progress {
	c, s := ts.core, ts.core.State
	for sliceEnd := ts.worked + slice; ; {
		if ts.turnEnd == 0 {
			runs := ts.beginTurn(r)
			if !runs {
				c.Time = c.Group.Clock.Time(ts.now)
				return Exited
			}
		}
		start := s.Cycles
		progress := r.run(c, sliceEnd-ts.worked)
		ts.worked += s.Cycles - start
		if c.dram != nil {
			c.dram.listed.Follow(&c.dram.requests)
		}
		if progress == Exited {
			ts.stopped()
			progress = Paused
			if ts.worked < sliceEnd {
				continue
			}
		}
		at, _ := ts.nextStop(ts.cluster.Earliest())
		c.Time = c.Group.Clock.Time(at)
		return progress
	}
}

// beginTurn serves the threads' exits in order, until one can run. It returns false at an interaction.
func (ts *Threads) beginTurn(r *Runner) (runs bool) {
	c, s := ts.core, ts.core.State
	for ts.stop = atExit; ; {
		ts.spins.free(ts.now)
		t, at := ts.cluster.Next(ts.limit)
		if t == nil {
			ts.now, ts.stop = ts.nextStop(at)
			return false
		}
		ts.now = at
		m := ts.switchTo(t)
		switch {
		case t.Pending:
			served := ts.serve(r, m)
			if !served {
				return false
			}
		case !ts.waits.goesOn(m):
		case c.Process.HasSignal() && !s.Replaying():
			s.Exit, t.Pending = cpu.Exit{Reason: cpu.Deadline}, true
			return false
		default:
			ts.prepare(m)
			return true
		}
	}
}

// nextStop returns where the rank stops if no thread does anything before some cycle. No later interaction is earlier.
func (ts *Threads) nextStop(at uint64) (cycle uint64, why stop) {
	reached := max(ts.now, ts.spins.latest)
	if ts.spins.hasWaiters() && ts.exposed { // a device may store to their words
		at = min(at, max(ts.limit, reached))
	}
	at = ts.beforeAlarm(at)
	if at == threads.Never {
		return reached, idle
	}
	return min(at, ts.core.Group.CycleLimit), atSample
}

// switchTo loads a thread, and brings its clock up to now.
func (ts *Threads) switchTo(t *threads.Thread) *Member {
	c, s, m := ts.core, ts.core.State, ts.Members()[t.Number]
	if m != ts.current {
		ts.note()
		ts.cluster.Load(t)
		ts.current, c.waited, c.meter = m, m.waited, m.meter
		if s.Exit.Reason != cpu.Access { // a device keeps its own reservations
			s.Reg[c.Group.Arch.Threads.Reservation] = 0
		}
	}
	ts.cluster.Load(t)
	if ts.drams != nil {
		c.switchDRAM(ts.drams[t.Core()])
	}
	start := ts.cluster.TakeWait()
	if c.Observer != nil {
		c.Observer.Switched(t.Number, start, m.wokenByDevice)
	}
	if start > s.Cycles {
		c.passCycles(start - s.Cycles)
	}
	m.Awaits, m.wokenByDevice, c.Time = AwaitsKernel, false, c.Group.Clock.Time(s.Cycles)
	return m
}

// serve reports whether the loaded thread's exit needs no interaction.
func (ts *Threads) serve(r *Runner, m *Member) (served bool) {
	c, exit := ts.core, &ts.core.State.Exit
	m.Pending = false
	if exit.Reason != cpu.Access {
		ts.cluster.Release(&ts.waits.port)
	}
	served = r.servePrivately(c, 0)
	switch {
	case served:
		ts.followExit()
		return true
	case exit.Reason == cpu.Access && !c.PausedForDRAM() && r.bus.Maps(exit.Address, uint64(exit.Size)):
		served = !ts.waits.takePort(m)
	}
	m.Pending = true
	return served
}

// prepare begins the turn of the loaded thread.
func (ts *Threads) prepare(m *Member) {
	s := ts.core.State
	ts.turnEnd = min(ts.cluster.BeginTurn(), ts.limit)
	if ts.waits.port.Holder() == m.Thread { // for the second half of an atomic operation, and no longer
		ts.turnEnd = s.Cycles
	}
	ts.turnEnd = max(ts.turnEnd, 1)
	if ts.spins.hasWaiters() {
		s.Thread.FirstUntil = s.Cycles
	}
	if ts.tables != nil {
		ts.tables.Load(m.Core())
	}
	ts.planProbe(m)
}

func (ts *Threads) planProbe(m *Member) {
	c := ts.core
	c.sampleAt = min(ts.turnEnd, ts.spins.nextProbe(m))
	if c.pins != nil {
		c.sense()
	}
}

// stopped hears that the loaded thread has come to an exit. Its turn is over, unless that was only for a probe.
func (ts *Threads) stopped() {
	c, s, m := ts.core, ts.core.State, ts.current
	sampled := s.Exit.Reason == cpu.Deadline && !c.OverLimit() && !c.PausedForDRAM()
	turnEnd, freed := ts.turnEnd, ts.spins.free(s.Cycles)
	ts.turnEnd = 0
	if (sampled || s.Exit.Reason == cpu.Atomic) && ts.waits.port.Holder() != m.Thread {
		spins := ts.spins.find(m)
		if spins {
			return
		}
	}
	switch {
	case !sampled:
		m.Pending = true
		if s.Exit.Reason != cpu.Deadline {
			ts.spins.restartProbes(m)
		}
	case s.Cycles < turnEnd && !freed:
		ts.turnEnd = turnEnd
		ts.spins.widenProbes(m)
		ts.planProbe(m)
	}
}

// interact is Runner.Interact for a stop that concerns no thread, and for a wait for an interrupt. Otherwise it returns false.
func (ts *Threads) interact() (request Request, served bool) {
	c := ts.core
	ts.waits.committing = true
	switch ts.stop {
	case idle:
		return Request{Action: Idle}, true
	case atSample:
		c.Process.ExpireTimers(c.now())
		c.planAlarm()
		return Request{Action: GoOn}, true
	}
	ts.current.Pending = false
	sleeps := c.State.Exit.Reason == cpu.Sleep
	if sleeps && !c.WakesAtOnce() {
		ts.waits.sleep(ts.current)
	}
	return Request{Action: GoOn}, sleeps
}

// alone reports whether only a device can affect the loaded thread.
func (ts *Threads) alone() bool {
	return !ts.spins.hasWaiters() && !ts.waits.hasWaiters() && ts.cluster.Alone()
}
