package blockcache

import (
	"math/bits"
	"sync/atomic"

	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/native"
	"github.com/coremesh/coremesh/translate/region"
	"github.com/coremesh/coremesh/translate/region/ssa"
)

const (
	// After loneHotAfter runs a block has cost about as much as compiling it does. With a spare thread, that pays sooner.
	defaultHotAfter, loneHotAfter = 200, 600
	// More blocks than this miss the host's caches, the more the more there are, so compiling pays
	// sooner. A profile still needs some runs.
	manyBlocks, leastHotAfter = 1 << 14, 24
	// A region is compiled again when more of its function turns hot, once closures have done the work of
	// HotAfter runs of all its units. So compiling never costs much more than they have. A block costs them as
	// much as leastBlockWork units, however short it is, and rounding a float as much as roundingWork.
	leastBlockWork, roundingWork = 8, 12
	// maxRegrowth is how often one block may be the cause of that.
	maxRegrowth = 3
	// maxReshaping is how often all of its compiled blocks together may be.
	maxReshaping = 2
	// A region that misspeculates this often is compiled again without speculation.
	maxMisspeculation = 100
)

// nativeTier decides what is compiled to machine code. Its fields are guarded by the cache's lock.
type nativeTier struct {
	cache *Cache
	// hotAfter needs no lock. It is firstHotAfter until there are many blocks.
	hotAfter              atomic.Uint32
	firstHotAfter, blocks uint32
	compiler
	assumptions
	// histories holds those of trusted code, by the block at which a region starts. All mutable code shares
	// one, since every change of it makes new blocks.
	histories map[*block]*history
	mutable   history
}

// history is what has become of the regions that start at one block.
type history struct {
	// units is the size of the latest, and work sums that of the blocks that have turned hot since.
	units, work                  uint32
	misspeculations, overreaches uint32
	reshaped                     uint8
	pending                      *job // or nil
}

// countFailure counts that of a speculative check, and reports whether the region is to be compiled again. For
// cramped loops that happens at ever longer intervals, since each may turn out so at another time.
func (h *history) countFailure(cause ssa.Cause) (due bool) {
	if cause == ssa.Overreached {
		h.overreaches++
		return h.overreaches >= maxMisspeculation && bits.OnesCount32(h.overreaches) == 1
	}
	h.misspeculations = min(h.misspeculations, maxMisspeculation) + 1
	return h.misspeculations == maxMisspeculation
}

// newNativeTier returns nil if the host cannot run generated code.
func newNativeTier(c *Cache) *nativeTier {
	t := &nativeTier{cache: c, histories: map[*block]*history{}}
	t.initCompiler()
	t.hotAfter.Store(t.firstHotAfter)
	if t.code == nil {
		return nil
	}
	return t
}

// countBlocks counts new trusted blocks. The caller holds the cache's lock.
func (t *nativeTier) countBlocks(count uint32) {
	t.blocks += count
	if fitting := uint64(t.firstHotAfter) * manyBlocks / uint64(t.blocks); t.blocks > manyBlocks {
		t.hotAfter.Store(min(t.firstHotAfter, max(leastHotAfter, uint32(fitting))))
	}
}

func (t *nativeTier) historyOf(b *block) *history {
	if !b.trusted {
		return &t.mutable
	}
	h := t.histories[b]
	if h == nil {
		h = new(history)
		t.histories[b] = h
	}
	return h
}

// want hears that a core has come to b and found no native code that admits it, and
// makes some if that has happened often. If linked, other native code is to reach it directly.
func (t *nativeTier) want(b *block, s *cpu.State, linked bool) {
	hot := b.countWanted(t.hotAfter.Load())
	if !hot || b.inMode {
		return
	}
	led := b.trusted && !linked && b.isCovered() && b.entry.Load() == nil && t.cache.findLead(b)
	if !led {
		t.supply(b, s, linked)
	}
}

func (t *nativeTier) supply(b *block, s *cpu.State, linked bool) {
	t.cache.translating.Lock()
	t.checkAssumptions(s)
	pending := t.pendingFor(b)
	askedBefore, due := b.asked, pending == nil && t.isDue(b, s, linked)
	b.asked = pending != nil || due
	// A return misses its gate where the call was inlined. Compiled anew, the function may never leave its copy.
	linked = linked && !b.followsCall
	t.cache.translating.Unlock()
	switch {
	case due && b.trusted:
		t.submit(&job{block: b, linked: linked})
	case due:
		t.submitMutable(b, s)
	case pending != nil && askedBefore: // all blocks of a function may turn hot at once
		t.hurry(pending)
	}
}

// pendingFor returns the job that may bring a block its code, or nil.
func (t *nativeTier) pendingFor(b *block) *job {
	if h := t.histories[b]; h != nil && h.pending != nil {
		return h.pending
	}
	return t.historyOf(b.start()).pending
}

// isDue counts a time that a block has turned hot, and reports whether it is to be compiled now.
func (t *nativeTier) isDue(b *block, s *cpu.State, linked bool) bool {
	h, entry := t.historyOf(b.start()), b.entry.Load()
	h.work += b.work()
	if entry != nil && entry.Admits(s) && (entry.Linked || !linked) || h.work <= h.units {
		return false
	}
	h.work = 0
	b.markEntered()
	return true
}

// work estimates what a run of the block costs closures, in units on integers.
func (b *block) work() uint32 {
	work := max(uint32(b.edges[ir.Next].instructions), leastBlockWork)
	if source := b.source.Load(); source != nil {
		for i := range source.Insts {
			work += roundingWork * uint32(ir.Bit(source.Insts[i].Op.Rounds()))
		}
	}
	return work
}

// submitMutable gathers a region at once, while the core's memory holds still.
func (t *nativeTier) submitMutable(b *block, s *cpu.State) {
	source := &mutableSource{t.cache, s, map[uint64]*block{}}
	if r := region.Build(source, b.pc); r != nil {
		r.Checked = true
		t.submit(&job{block: b, region: r, blocks: source.blocks})
	}
}

// hearOf learns from an exit that has led to a block.
func (t *nativeTier) hearOf(exit *native.Exit, next *block) {
	switch exit.Cause {
	case ssa.Misspeculated:
		t.misspeculated(exit)
	case ssa.Overreached:
		next.markCramped()
		t.misspeculated(exit)
	}
	if next.trusted && exit.Inside && next.function.Load() == nil {
		if from := t.cache.findTrusted(exit.Region); from != nil {
			next.joinFunction(from)
		}
	}
}

// misspeculated hears that a speculative check failed in a region, which is trusted code.
func (t *nativeTier) misspeculated(exit *native.Exit) {
	b := t.cache.findTrusted(exit.Region)
	t.cache.translating.Lock()
	h := t.historyOf(b)
	due := h.countFailure(exit.Cause)
	t.cache.translating.Unlock()
	if due {
		j := &job{block: b, linked: true}
		t.submit(j)
		t.hurry(j)
	}
}
