package blockcache

import (
	"math"
	"sync/atomic"

	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/native"
	"github.com/coremesh/coremesh/translate/region"
)

// heat is a block's profile, and its way into native code.
type heat struct {
	entry atomic.Pointer[native.Entry]
	// lead, if there is one, stands in for a block that has no entry.
	lead atomic.Pointer[block]
	// function is the block at which the function that holds this one was entered.
	function atomic.Pointer[block]
	tally
	// These are guarded by the cache's lock. asked says that the block has turned hot and waits for code.
	regrown            uint8
	asked, followsCall bool
}

// tally counts a block's runs by closures. Threads race to update it: a lost count
// affects only what is compiled and when, and atomic ones would halve the speed of cold code.
type tally struct {
	// target is where the block last went, and changes how often that differed.
	target  uint64
	changes uint32
	// wanted counts the runs that native code for this block would have saved.
	wanted uint32
	ways   [2]uint32
	// entered marks a block that has run, if perhaps never to its end.
	entered bool
	// covered marks a block that some region holds, though perhaps with no entry.
	covered bool
	// These are as in region.Profile.
	cramped, sought bool
	// shunned is the number of runs for which the entry is not worth taking.
	shunned uint8
}

// ampleRuns make a profile. Closures also run compiled blocks, at the end of each slice, and more
// counts would only pass the block's cache line from thread to thread.
const ampleRuns = 1 << 12

// record counts a run that has left PC at target.
//
//go:norace
func (b *block) record(way ir.Way, target uint64) {
	if b.covered && b.ways[way&1] > 0 && b.ways[0]+b.ways[1] >= ampleRuns {
		return
	}
	b.ways[way&1]++
	if b.indirect && b.target != target {
		b.target = target
		b.changes++
	}
}

//go:norace
func (t *tally) markEntered() {
	if !t.entered {
		t.entered = true
	}
}

// countWanted counts a run, and is true once in every so many.
//
//go:norace
func (t *tally) countWanted(every uint32) bool {
	t.wanted++
	if t.wanted < every {
		return false
	}
	t.wanted = 0
	return true
}

// staysCold counts a run, if the block has nothing to do with native code yet and that run changes nothing.
//
//go:norace
func (t *tally) staysCold(hotAfter uint32) bool {
	if t.covered || t.wanted+1 >= hotAfter {
		return false
	}
	t.wanted++
	return true
}

// shunEntry hears that the native code at a block has left at once for cold code, as a loop of calls does.
//
//go:norace
func (t *tally) shunEntry(hotAfter uint32) { t.shunned = uint8(min(hotAfter/8, math.MaxUint8)) }

// shunsEntry counts a run, and reports whether that is better left to closures.
//
//go:norace
func (t *tally) shunsEntry() bool {
	if t.shunned == 0 {
		return false
	}
	t.shunned--
	return true
}

//go:norace
func (t *tally) markSought() { t.sought = true }

//go:norace
func (t *tally) markCramped() { t.cramped = true }

//go:norace
func (t *tally) isCovered() bool { return t.covered }

//go:norace
func (h *heat) setCovered(covered bool) { h.covered, h.wanted, h.asked = covered, 0, false }

// steadyRuns is how many runs there must be for each change of a steady target.
const steadyRuns = 16

//go:norace
func (t *tally) profile() region.Profile {
	p := region.Profile{Ways: t.ways, Target: t.target, Cramped: t.cramped, Sought: t.sought}
	p.Runs = max(p.Ways[ir.Next]+p.Ways[ir.Taken], uint32(ir.Bit(t.entered)))
	p.Steady = p.Runs > t.changes*steadyRuns
	return p
}

// start returns the block at which b's function was entered, as far as is known.
func (b *block) start() *block {
	if f := b.function.Load(); f != nil {
		return f
	}
	return b
}

// joinFunction makes b a part of from's function, unless it has one already.
func (b *block) joinFunction(from *block) {
	if b.function.Load() == nil {
		b.function.Store(from.start())
	}
}
