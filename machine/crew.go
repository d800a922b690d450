package machine

import (
	"math"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// sliceCost is what leaving and entering guest code costs, in guest cycles.
	sliceCost = 1000
	// roundCycles bounds a round, and coreCycles a core's least share of it.
	roundCycles = 64 << 20
	coreCycles  = 1 << 20

	// stallTime is a wait for a helper that shows that the host has taken its
	// processor away. The committing thread then works alone, for soloFactor times as long.
	stallTime  = time.Millisecond
	soloFactor = 16

	cacheLine = 64
	gateOpen  = 1 << 30
)

// crew runs open cores on several threads, in rounds. The committing thread
// takes part, and never waits for a helper that has not joined.
type crew struct {
	leader  *runner
	watch   *watch
	helpers []*waiter
	// roundEnd is where the committing thread waits for the helpers.
	roundEnd  *waiter
	done      sync.WaitGroup
	soloUntil time.Time
	// parallel is the committing thread's time at work in rounds.
	parallel time.Duration
	// longStretch is the shortest that is worth a round.
	longStretch uint64

	// The round's terms, which are constant while the gate is open or anyone is inside.
	cores         []*Core
	slice, budget uint64

	rounds    atomic.Uint64
	dismissed atomic.Bool
	_         [cacheLine]byte
	// gate counts the helpers in the round, plus gateOpen while more may join.
	gate atomic.Int32
	// claimed counts the cores taken. Past len(cores), a thread has run out, and
	// the others stop after their slice.
	claimed atomic.Int32
}

func (m *Machine) newCrew(threads int) *crew {
	c := &crew{leader: m.runner, watch: &m.watch, roundEnd: newWaiter(), longStretch: longStretch(len(m.cores))}
	for range threads - 1 {
		h := newWaiter()
		c.helpers = append(c.helpers, h)
		c.done.Go(func() { c.help(h, m.newRunner()) })
	}
	return c
}

func (c *crew) dismiss() {
	c.dismissed.Store(true)
	c.call(len(c.helpers))
	c.done.Wait()
}

// available reports whether there is a crew, and the host has processors for it.
func (c *crew) available() bool {
	if c == nil {
		return false
	}
	if !c.soloUntil.IsZero() && time.Until(c.soloUntil) < 0 {
		c.soloUntil = time.Time{}
	}
	return c.soloUntil.IsZero()
}

// run is one round. Its first core is sure to make progress.
func (c *crew) run(cores openCores) {
	threads := min(len(c.helpers)+1, len(cores.list))
	c.cores = cores.list
	c.budget = max(roundCycles/uint64(len(cores.list)), coreCycles)
	// Each slice has its cost, and the last one keeps the other threads waiting.
	c.slice = uint64(math.Sqrt(float64(4 * sliceCost * min(cores.work, roundCycles) / uint64(threads))))
	c.claimed.Store(0)
	c.gate.Store(gateOpen)
	c.call(threads - 1)

	started := time.Now()
	c.work(c.leader)
	worked := time.Since(started)
	c.parallel += worked
	if c.gate.Add(-gateOpen) == 0 {
		return
	}
	c.roundEnd.await(func() bool { return c.gate.Load() == 0 })
	if waited := time.Since(started) - worked; waited > max(stallTime, worked/2) {
		c.soloUntil = time.Now().Add(soloFactor * waited)
	}
}

// call announces a round, and wakes the first helpers if they sleep.
func (c *crew) call(helpers int) {
	c.rounds.Add(1)
	for _, h := range c.helpers[:helpers] {
		h.wake()
	}
}

func (c *crew) work(r *runner) {
	count := int32(len(c.cores))
	for next := c.claimed.Add(1); next <= count && c.watch.halt.Load() == nil; next = c.claimed.Add(1) {
		core := c.cores[next-1]
		for used := uint64(0); core.phase == open && used < c.budget; {
			slice := min(c.slice, c.watch.slice())
			r.advance(core, slice)
			if used += slice; c.claimed.Load() > count || c.watch.halt.Load() != nil {
				return
			}
		}
	}
}

func (c *crew) help(h *waiter, r *runner) {
	defer r.engine.Close()
	for seen := uint64(0); !c.dismissed.Load(); {
		h.await(func() bool { return c.rounds.Load() != seen })
		if seen = c.rounds.Load(); !c.join() {
			continue
		}
		if c.work(r); c.gate.Add(-1) == 0 {
			c.roundEnd.wake()
		}
	}
}

func (c *crew) join() bool {
	for gate := c.gate.Load(); gate >= gateOpen; gate = c.gate.Load() {
		if c.gate.CompareAndSwap(gate, gate+1) {
			return true
		}
	}
	return false
}
