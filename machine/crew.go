package machine

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// sharedWork is the least expected work, in cycles, that repays a round.
	sharedWork = 200_000
	// A round has about slicesPerThread slices on each thread, of minSlice cycles
	// or more: the last one is what the other threads wait for.
	slicesPerThread = 32
	minSlice        = 10_000
	// roundCycles bounds a round, and coreCycles a core's least share of it.
	roundCycles = 64 << 20
	coreCycles  = 1 << 20

	// spinTime is how long a helper waits for the next round before it sleeps.
	spinTime = 200 * time.Microsecond
	// stallTime is a wait for a helper that shows that the host has taken its
	// processor away. The committing thread then works alone, for soloFactor times as long.
	stallTime  = time.Millisecond
	soloFactor = 4

	cacheLine = 64
	gateOpen  = 1 << 30
)

// crew runs open cores on several threads, in rounds. The committing thread
// takes part, and never waits for a helper that has not joined.
type crew struct {
	leader    *runner
	watch     *watch
	helpers   []*helper
	done      sync.WaitGroup
	soloUntil time.Time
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

type helper struct {
	asleep atomic.Bool
	bell   chan struct{}
}

func (m *Machine) newCrew(threads int) *crew {
	c := &crew{leader: m.runner, watch: &m.watch, longStretch: longStretch(len(m.cores))}
	for range threads - 1 {
		h := &helper{bell: make(chan struct{}, 1)}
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

func (c *crew) worthwhile(cores *openCores) bool {
	if len(cores.list) < 2 || cores.work < sharedWork {
		return false
	}
	if !c.soloUntil.IsZero() && time.Now().Before(c.soloUntil) {
		return false
	}
	c.soloUntil = time.Time{}
	return true
}

// run is one round. Its first core is sure to make progress.
func (c *crew) run(cores openCores) {
	threads := min(len(c.helpers)+1, len(cores.list))
	c.cores = cores.list
	c.budget = max(roundCycles/uint64(len(cores.list)), coreCycles)
	c.slice = max(min(cores.work, roundCycles)/uint64(threads*slicesPerThread), minSlice)
	c.claimed.Store(0)
	c.gate.Store(gateOpen)
	c.call(threads - 1)

	started := time.Now()
	c.work(c.leader)
	if c.gate.Add(-gateOpen) == 0 {
		return
	}
	worked := time.Since(started)
	for spins := 1; c.gate.Load() != 0; spins++ {
		relax(spins)
	}
	if waited := time.Since(started) - worked; waited > max(stallTime, worked) {
		c.soloUntil = time.Now().Add(soloFactor * waited)
	}
}

// call announces a round, and wakes the first helpers if they sleep.
func (c *crew) call(helpers int) {
	c.rounds.Add(1)
	for _, h := range c.helpers[:helpers] {
		if h.asleep.Load() && h.asleep.Swap(false) {
			h.bell <- struct{}{}
		}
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

func (c *crew) help(h *helper, r *runner) {
	defer r.engine.Close()
	for seen := uint64(0); !c.dismissed.Load(); {
		if seen = c.awaitRound(h, seen); c.join() {
			c.work(r)
			c.gate.Add(-1)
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

// awaitRound returns the number of a round after the one seen.
func (c *crew) awaitRound(h *helper, seen uint64) uint64 {
	idleSince := time.Now()
	for spins := 1; c.rounds.Load() == seen; spins++ {
		if !relax(spins) || time.Since(idleSince) < spinTime {
			continue
		}
		h.asleep.Store(true)
		// Whoever clears asleep decides: if the leader did, its bell is on the way.
		if c.rounds.Load() == seen || !h.asleep.Swap(false) {
			<-h.bell
		}
	}
	return c.rounds.Load()
}

// relax lets other goroutines run now and then in a spin, and reports whether it did.
func relax(spins int) bool {
	const spinsPerYield = 1 << 14
	if spins%spinsPerYield != 0 {
		return false
	}
	runtime.Gosched()
	return true
}
