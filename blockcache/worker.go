package blockcache

import (
	hostcpu "golang.org/x/sys/cpu"

	"github.com/coremesh/coremesh/translate/closure"
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/native"
	"github.com/coremesh/coremesh/translate/region"
	"github.com/coremesh/coremesh/translate/region/ssa"
)

// Worker runs guest code on one host thread at a time.
type Worker struct {
	stack *native.Stack // nil where the host gives none: closures then run
	// streak counts the compiled blocks that closures have run in a row, less those that native code has earned.
	streak int
	// pauseAt is the cycle from which native code may end a run before its deadline.
	pauseAt uint64
	_       hostcpu.CacheLinePad
}

// NewWorker returns a worker.
func NewWorker() *Worker {
	stack, _ := native.NewStack()
	return &Worker{stack: stack}
}

// Close frees the worker's memory.
func (w *Worker) Close() {
	if w.stack != nil {
		w.stack.Close()
		w.stack = nil
	}
}

// Run executes from s.PC until s.Exit gives a reason. Deadline is a value of
// s.Cycles; see cpu.Deadline.
func (w *Worker) Run(c *Cache, s *cpu.State, deadline uint64) { w.RunSlice(c, s, deadline, deadline) }

// RunSlice is Run that also gives cpu.Deadline at some checkpoint soon after the cycle pauseAt. That
// spares closures the search for the first one.
func (w *Worker) RunSlice(c *Cache, s *cpu.State, pauseAt, deadline uint64) {
	for w.runToExit(c, s, pauseAt, deadline); s.Exit.Reason == cpu.Inspect; w.runToExit(c, s, pauseAt, deadline) {
		c.config.Inspect(s)
	}
}

func (w *Worker) runToExit(c *Cache, s *cpu.State, pauseAt, deadline uint64) {
	if pauseAt < deadline {
		deadline = pauseAt + min(deadline-pauseAt, region.Margin)
	}
	s.Exit, w.pauseAt = cpu.Exit{}, min(pauseAt, deadline)
	tier := c.tier
	if w.stack == nil {
		tier = nil
	}
	var b *block
	declined := tier == nil
	if tier != nil && s.Replaying() {
		b, declined = c.finishAccess(s)
	} else {
		b = c.blockAt(s)
	}
	w.streak = min(w.streak, 0)
	if b != nil && !declined {
		b = w.runNative(tier, b, s, deadline)
	}
	for b != nil {
		var way ir.Way
		if b.chain != nil { // which spares the closure engine a call
			way = b.chain(s)
		} else {
			way = c.run(b, s)
		}
		if way == closure.Stopped {
			b.markEntered()
			return
		}
		e := b.retire(s, way)
		if tier != nil {
			b.record(way, s.PC)
		}
		expired := expires(s, e.checkpoint, deadline)
		if expired {
			return
		}
		if next := e.link.Load(); next != nil {
			b = next
		} else {
			b = c.follow(s, b, e)
		}
		if tier != nil && b != nil && !b.staysCold(tier.hotAfter.Load()) {
			b = w.runNative(tier, b, s, deadline)
		}
	}
	if s.Exit.Reason == cpu.Running {
		s.Exit = badFetch(s)
	}
}

func badFetch(s *cpu.State) cpu.Exit { return cpu.Exit{Reason: cpu.BadFetch, Address: s.PC} }

const (
	// wayToEntry is how many blocks of compiled code closures may run, on their way to an entry, before those blocks want entries
	// of their own. Native code earns one more for every cyclesPerBlock that it runs, up to mostEarned.
	wayToEntry, cyclesPerBlock, mostEarned = 12, 4096, 256
	// missingGate is what it costs of those to come back to Go for want of a gate. Most slices end in a few such trips, and a
	// region that started there would keep its core in loops that are entered in their middle.
	missingGate = 8
)

// shortStay is the number of cycles that closures run in the time of a trip into native code and out.
const shortStay = 24

// runNative runs what native code there is from a block on. It returns the block that closures
// must run, or nil if the run is over or there is no code.
func (w *Worker) runNative(t *nativeTier, b *block, s *cpu.State, deadline uint64) *block {
	for native.Usable(s, deadline) {
		entry := b.entry.Load()
		if entry == nil && b.isCovered() {
			return w.approach(t, b, s)
		}
		if entry == nil || !entry.Admits(s) {
			t.want(b, s, false)
			w.streak = min(w.streak, 0)
			break
		}
		shunned := b.shunsEntry()
		if shunned {
			w.streak = min(w.streak, 0)
			break
		}
		from, before := b, s.Cycles
		exit, spent := entry.Run(w.stack, s, deadline)
		w.streak = max(min(w.streak, 0)-int((s.Cycles-before)/cyclesPerBlock), -mostEarned)
		expired := expires(s, exit.Checkpoint, w.pauseAt)
		if expired {
			return nil
		}
		if at := t.cache.recentSite(s); at != nil && exit.Cause == ssa.Declined && at.access.Stops(s) {
			return nil
		}
		b = t.cache.blockAt(s)
		if b == nil {
			return nil
		}
		t.hearOf(exit, b)
		switch {
		case exit.Cause != ssa.Arrived:
			return b
		case spent:
		case b.isCovered() && w.streak <= -missingGate:
			w.streak += missingGate
		case b.isCovered():
			t.want(b, s, true)
		case s.Cycles-before < shortStay:
			from.shunEntry(t.hotAfter.Load())
		}
	}
	return b
}

// approach returns what closures must run of a block that is compiled, but has no entry.
func (w *Worker) approach(t *nativeTier, b *block, s *cpu.State) *block {
	if lead := b.lead.Load(); lead != nil {
		return lead
	}
	w.streak++
	if w.streak > wayToEntry {
		t.want(b, s, false)
	}
	return b
}

// expires ends the run if its deadline acts here.
func expires(s *cpu.State, checkpoint bool, deadline uint64) bool {
	if s.Cycles < deadline || !checkpoint {
		return false
	}
	s.Exit.Reason = cpu.Deadline
	return true
}
