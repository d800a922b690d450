package blockcache

import (
	"sync/atomic"

	"github.com/coremesh/coremesh/translate/amd64"
	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/region"
)

// heat is a trusted block's profile, and its way into native code. Threads race to
// update it, which affects only what is compiled and when.
type heat struct {
	entry atomic.Pointer[amd64.Entry]
	// function is the block at which the function that holds this one was entered.
	function atomic.Pointer[block]

	// wanted counts the runs, since the last compilation, that native code for this
	// block would have saved.
	wanted atomic.Uint32
	ways   [2]atomic.Uint32
	// target is where the block last went, and changes how often that differed.
	target  atomic.Uint64
	changes atomic.Uint32
	entered atomic.Bool
	regrown uint8 // guarded by the cache's lock

	// These belong to the region that starts here, and are guarded by the cache's lock
	// where they are not atomic.
	units          atomic.Uint32
	careful        bool
	misspeculation atomic.Uint32
}

// record notes a run by closures that has left PC at target.
func (b *block) record(way ir.Way, target uint64) {
	b.ways[way&1].Add(1)
	if b.indirect && b.target.Load() != target {
		b.target.Store(target)
		b.changes.Add(1)
	}
}

// noteEntered marks a block that has run, but never to its end.
func (b *block) noteEntered() {
	if !b.entered.Load() {
		b.entered.Store(true)
	}
}

// steadyRuns is how many runs there must be for each change of a steady target.
const steadyRuns = 16

func (b *block) profile() region.Profile {
	p := region.Profile{Ways: [2]uint32{b.ways[ir.Next].Load(), b.ways[ir.Taken].Load()}, Target: b.target.Load()}
	p.Runs = max(p.Ways[ir.Next]+p.Ways[ir.Taken], uint32(ir.Bit(b.entered.Load())))
	p.Steady = p.Runs > b.changes.Load()*steadyRuns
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
