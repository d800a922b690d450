// Package threads shares the cores of one rank among its threads. It is the scheduler of the guest's
// kernel, and knows neither system calls nor devices.
//
// The threads take turns in the rank's one cpu.State, so translated code needs no second way to its RAM.
// Each has its own clock, and the earliest goes next. It runs ahead of the others by at most a quantum,
// but whatever ends a run, such as an atomic instruction, takes effect only once it is the earliest again.
// So threads synchronise in order of virtual time. Times are in cycles, and all choices follow from the seed.
package threads

import (
	"math/rand/v2"

	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/translate/cpu"
)

// Each of these is drawn anew for each use, from half of it up to all of it. They are powers of two.
const (
	// quantum bounds how far a thread runs ahead of the earliest other. A switch costs the host about 1,000 instructions.
	quantum = 1 << 14
	// timeSlice is how long a thread keeps a core that another waits for.
	timeSlice = 1 << 17
	// startLatency and wakeLatency stand for the kernel's work.
	startLatency = 1 << 12
	wakeLatency  = 1 << 7
)

// Cluster is the cores of a rank, and its threads.
type Cluster struct {
	live   *cpu.State
	timed  bool
	loaded *Thread
	all    []*Thread
	cores  []core
	// order holds for each core the cycle from which its thread goes on. That of the loaded thread may lag.
	order sim.Tournament
	// ready is a queue, and sleepers holds the blocked threads that have a time-out, the latest first.
	ready, sleepers []*Thread
	// now is the cycle of the latest choice.
	now    uint64
	random rand.PCG
}

type core struct {
	thread *Thread // or nil
	// freeAt is when its last thread left it, and sliceEnd when the present one must make way.
	freeAt, sliceEnd uint64
}

// New makes what has run in a State so far the first thread, on the first core.
func New(live *cpu.State, cores int, seed, rank uint64) *Cluster {
	first := &Thread{saved: new(cpu.State), affinity: FirstCores(cores)}
	c := &Cluster{live: live, loaded: first, all: []*Thread{first}, cores: make([]core, cores), order: sim.NewTournament(cores), now: live.Cycles}
	c.timed = live.Events != cpu.Events{} // a model would have counted something by now
	c.random.Seed(seed, rank)
	for i := range cores {
		c.order.Set(i, Never)
	}
	c.cores[0] = core{thread: first, sliceEnd: c.now + c.draw(timeSlice)}
	return c
}

func (c *Cluster) draw(most uint64) uint64 { return most - c.random.Uint64()&(most/2-1) }

// Threads returns all that there have been, by number.
func (c *Cluster) Threads() []*Thread { return c.all }

// Loaded returns the thread whose registers are in the rank's State.
func (c *Cluster) Loaded() *Thread { return c.loaded }

// State returns where a thread's registers are now. One that has exited may have none.
func (c *Cluster) State(t *Thread) *cpu.State {
	if t == c.loaded {
		return c.live
	}
	return t.saved
}

// Load brings a thread's registers into the rank's State. That changes nothing that a guest can see.
func (c *Cluster) Load(t *Thread) {
	old := c.loaded
	if t == old {
		return
	}
	c.enter(old)
	if old.status == Exited {
		old.saved = nil
	} else {
		old.saved.Become(c.live, c.timed)
	}
	c.loaded = t
	c.live.Become(t.saved, c.timed)
}

// due returns the cycle from which a thread that is not blocked can go on.
func (c *Cluster) due(t *Thread) uint64 { return max(c.State(t).Cycles, t.notBefore) }

// enter brings a thread's place in the order up to date.
func (c *Cluster) enter(t *Thread) {
	if t.status == Running {
		c.order.Set(t.core, sim.Time(c.due(t)))
	}
}

func (c *Cluster) nextTimeOut() uint64 {
	if len(c.sleepers) == 0 {
		return Never
	}
	return c.sleepers[len(c.sleepers)-1].notBefore
}

// Earliest returns the cycle before which no thread does anything more by itself.
func (c *Cluster) Earliest() uint64 {
	c.enter(c.loaded)
	return min(uint64(c.order.Winner().Time), c.nextTimeOut())
}

// Next returns the thread that goes next, with its cycle. Nothing begins at or after a limit, by which the
// rank must hear from its devices: there is then no thread, but for one that is Pending.
func (c *Cluster) Next(limit uint64) (next *Thread, at uint64) {
	for {
		at = c.Earliest()
		first := &c.cores[c.order.Winner().ID]
		timesOut := c.nextTimeOut() == at
		if at >= limit && (timesOut || !first.thread.Pending) {
			return nil, at
		}
		c.now = at
		switch {
		case timesOut:
			c.WakeAt(c.sleepers[len(c.sleepers)-1], at)
		case first.thread.Pending || at < first.sliceEnd:
			return first.thread, at
		default:
			c.rotate(first.thread)
		}
	}
}

// TakeWait returns the cycle up to which the loaded thread has waited, or 0 if the caller has heard that before.
func (c *Cluster) TakeWait() (until uint64) {
	until, c.loaded.waitedUntil = c.loaded.waitedUntil, 0
	return until
}

// BeginTurn returns the cycle up to which the thread that Next has chosen may run, once it is loaded.
func (c *Cluster) BeginTurn() (end uint64) {
	t := c.loaded
	c.order.Set(t.core, Never)
	others := min(uint64(c.order.Winner().Time), c.nextTimeOut())
	c.live.Thread.FirstUntil = others
	end = others + c.draw(quantum)
	if len(c.ready) > 0 {
		end = min(end, c.cores[t.core].sliceEnd)
	}
	return end
}

// Alone reports whether no thread but the loaded one can do anything by itself.
func (c *Cluster) Alone() bool {
	c.order.Set(c.loaded.core, Never)
	return c.order.Winner().Time == Never && len(c.ready)+len(c.sleepers) == 0
}

// Ran returns the cycles in which a thread has had a core.
func (c *Cluster) Ran(t *Thread) uint64 {
	if t.status != Running {
		return t.leftAt - t.Started - t.offCore
	}
	return max(min(c.due(t), c.live.Cycles), t.Started+t.offCore) - t.Started - t.offCore
}
