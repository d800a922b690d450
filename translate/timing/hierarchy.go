package timing

import (
	"cmp"
	"slices"

	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// hierarchy is a core's caches and the memories behind them. Translated code only looks at a cell of a first
// level's directory, and calls a routine unless the access is quick.
type hierarchy struct {
	icache, dcache, l2 *level // nil if there is none
	bus                Bus
	memories           memories
	// delay holds what has been added to the bus's latency, which may be negative.
	delay    table
	requests *requestLog // nil without DRAM

	// Each routine takes the number of a line.
	fetch, load, store *ir.Routine
}

// level is a cache in its place.
type level struct {
	*cache
	next               *level // nil for memory
	misses, writeBacks cpu.Event
}

// addressSpace holds all that a load or store can reach.
const addressSpace = 1 << 32

// newHierarchy returns it with the size of its state, which comes first in the tables.
func newHierarchy(m *Model, memories memories, t *largeTables) (h *hierarchy, state int64) {
	h = &hierarchy{bus: m.Bus, memories: memories}
	h.l2 = newLevel(m.L2, nil, cpu.L2Misses, cpu.L2WriteBacks, t)
	h.icache = newLevel(m.ICache, h.l2, cpu.ICacheMisses, 0, t)
	h.dcache = newLevel(m.DCache, h.l2, cpu.DCacheMisses, cpu.DCacheWriteBacks, t)
	if h.icache != nil || h.dcache != nil {
		h.delay = t.add(1, 4)
	}
	state = t.size
	if m.Bus.DRAM {
		h.requests = newRequestLog(t)
	}
	if h.l2 != nil {
		h.l2.addDirectory(memories.end(), t)
	}
	if h.icache != nil {
		h.icache.addDirectory(memories.end(), t)
		h.fetch = lineRoutine("fetch", func(b *ir.Builder, line ir.Value) { walk{h, b, cpu.ICacheStalls}.read(h.icache, line) })
		h.fetch.Sets = h.icache.sets
	}
	if h.dcache != nil {
		h.dcache.addDirectory(addressSpace, t)
		h.load = lineRoutine("load", func(b *ir.Builder, line ir.Value) { h.serveData(b, line, false) })
		h.store = lineRoutine("store", func(b *ir.Builder, line ir.Value) { h.serveData(b, line, true) })
	}
	return h, state
}

func newLevel(config Cache, next *level, misses, writeBacks cpu.Event, t *largeTables) *level {
	if !config.Exists() {
		return nil
	}
	return &level{newCache(config, t), next, misses, writeBacks}
}

func lineRoutine(name string, body func(b *ir.Builder, line ir.Value)) *ir.Routine {
	return ir.NewRoutine(name, []ir.Type{ir.I32}, func(b *ir.Builder, arguments []ir.Value) { body(b, arguments[0]) })
}

// postsStores reports whether stores go straight through to a memory that never holds them up. A hit then needs no routine.
func (h *hierarchy) postsStores() bool {
	return h.dcache.Write == WriteThrough && h.l2 == nil && h.memories.mostWaitStates() == 0 && !h.bus.DRAM
}

// checkFetch emits the fetch of a line.
func (h *hierarchy) checkFetch(b *ir.Builder, line uint64) {
	number := ir.Const(ir.I32, line)
	b.CallIf(h.icache.changes(b, number, false), h.fetch, number)
}

// checkData emits a load or a store. It belongs to the line of its first byte.
func (h *hierarchy) checkData(b *ir.Builder, address ir.Value, store bool) {
	switch line := h.dcache.lineOf(b, address); {
	case !store:
		b.CallIf(h.dcache.changes(b, line, false), h.load, line)
	case h.dcache.Write == WriteBack:
		b.CallIf(h.dcache.changes(b, line, true), h.store, line)
	case h.postsStores():
		count(b, cpu.WordWrites, 1)
		b.CallIf(h.dcache.changes(b, line, false), h.store, line)
	default:
		b.CallIf(word(1), h.store, line)
	}
}

// serveData also gets the accesses of devices, whose lines are never present, and takes back their counts.
func (h *hierarchy) serveData(b *ir.Builder, line ir.Value, store bool) {
	w, cached := walk{h, b, cpu.DCacheStalls}, h.memories.holdLine(b, line, h.dcache.lineBits())
	b.If(b.Compare(ir.Equal, cached, ir.Const(cached.Type, 0)), func() {
		count(b, cpu.FurtherAccesses, -1)
		if store && h.postsStores() {
			count(b, cpu.WordWrites, -1)
		}
	})
	b.If(cached, func() {
		if store {
			w.write(h.dcache, line, 0)
		} else {
			w.read(h.dcache, line)
		}
	})
}

// walk makes the part of a routine that takes an access down the levels.
type walk struct {
	*hierarchy
	b *ir.Builder
	// cause is charged all the cycles.
	cause cpu.Event
}

// lookUp emits a hit, and what else a miss does.
func (w walk) lookUp(l *level, line ir.Value, dirties bool, miss func()) {
	b := w.b
	countedMiss := func() {
		count(b, l.misses, 1)
		miss()
	}
	b.Scoped(func() {
		cell := b.LoadTable(ir.I32, l.directory.at(line))
		if l.hitsChange(dirties) {
			b.If(cell, func() { l.hit(b, line, cell, dirties) })
		}
		b.If(b.Compare(ir.Equal, cell, word(0)), countedMiss)
	})
}

func (w walk) read(l *level, line ir.Value) {
	miss := func() {
		w.readBelow(l, line)
		w.allocate(l, line, false)
	}
	if l == w.l2 || l.ordersHits() {
		w.lookUp(l, line, false, miss)
		return
	}
	count(w.b, l.misses, 1) // or the access would have been quick
	miss()
}

// write takes a line of so many bytes from the level above, or a word if that is 0.
func (w walk) write(l *level, line ir.Value, bytes int) {
	if l.Write == WriteThrough {
		w.lookUp(l, line, false, func() {})
		w.writeBelow(l, line, bytes, 0)
		return
	}
	w.lookUp(l, line, true, func() {
		if bytes < l.Line {
			w.readBelow(l, line)
		}
		w.allocate(l, line, true)
	})
}

func (w walk) allocate(l *level, line ir.Value, dirty bool) {
	b, victim := w.b, l.fill(w.b, line, dirty)
	if l == w.icache || l.Write == WriteThrough {
		return
	}
	wasDirty := with(b, ir.And, victim, 1)
	b.CountEvent(l.writeBacks, wasDirty)
	if l.next == nil && w.requests == nil && w.memories.mostWaitStates() == 0 { // the host would often miss a branch
		b.CountEvent(cpu.LineWrites, wasDirty)
		w.stall(times(b, wasDirty, l.Eviction), l.Eviction)
		return
	}
	b.If(wasDirty, func() { w.writeBelow(l, with(b, ir.Sub, with(b, ir.ShiftRight, victim, 1), 1), l.Line, l.Eviction) })
}

// readBelow gets a line that a level lacks.
func (w walk) readBelow(l *level, line ir.Value) {
	b := w.b
	b.Scoped(func() {
		if l.next != nil {
			w.stall(word(l.Penalty+l.next.Latency), l.Penalty+l.next.Latency)
			w.read(l.next, w.enterNext(l, line))
			return
		}
		count(b, cpu.LineReads, 1)
		delay, beats := w.requestLine(l, line), w.bus.beats(l.Line)
		cycles := with(b, ir.Add, w.waitStates(l, line, beats), l.Penalty+w.bus.Latency+beats)
		w.stall(b.Binary(ir.Add, cycles, delay), l.Penalty+MaxBusLatency+beats*(1+w.memories.mostWaitStates()))
	})
}

// requestLine lists a read of DRAM, and returns what has been added to the bus's latency for it. Flash stays the core's own.
func (w walk) requestLine(l *level, line ir.Value) (delay ir.Value) {
	b, flash := w.b, slices.DeleteFunc(slices.Clone(w.memories), func(m Memory) bool { return !m.Flash })
	if w.requests == nil {
		return b.LoadTable(ir.I32, w.delay.only())
	}
	inFlash := flash.holdLine(b, line, l.lineBits())
	b.If(b.Compare(ir.Equal, inFlash, ir.Const(inFlash.Type, 0)), func() { w.requests.add(b, l.Line, false) })
	return b.Select(inFlash, word(0), b.LoadTable(ir.I32, w.delay.only()))
}

// writeBelow passes on some bytes of a line, or a word if that is 0. A buffer hides the time of that, but for wait states.
func (w walk) writeBelow(l *level, line ir.Value, bytes, cycles int) {
	b := w.b
	if l.next != nil {
		w.stall(word(cycles), cycles)
		w.write(l.next, w.enterNext(l, line), bytes)
		return
	}
	switch {
	case bytes > 0:
		count(b, cpu.LineWrites, 1)
	case !w.postsStores():
		count(b, cpu.WordWrites, 1)
	}
	if w.requests != nil {
		w.requests.add(b, cmp.Or(bytes, w.bus.Width), true)
	}
	beats := max(w.bus.beats(bytes), 1)
	w.stall(with(b, ir.Add, w.waitStates(l, line, beats), cycles), cycles+beats*w.memories.mostWaitStates())
}

// enterNext counts an access to the next level, and returns its line there.
func (w walk) enterNext(l *level, line ir.Value) ir.Value {
	count(w.b, cpu.L2Accesses, 1)
	return with(w.b, ir.ShiftRight, line, l.next.lineBits()-l.lineBits())
}

// waitStates returns those of some beats of a line that is in a memory.
func (w walk) waitStates(l *level, line ir.Value, beats int) ir.Value {
	if first := w.memories[0].WaitStates; !slices.ContainsFunc(w.memories, func(m Memory) bool { return m.WaitStates != first }) {
		return word(beats * first)
	}
	return times(w.b, w.memories.waitStatesAt(w.b, l.addressOf(w.b, line)), beats)
}

func (w walk) stall(cycles ir.Value, most int) { stall(w.b, w.cause, cycles, most) }

// Invalidate drops from the data cache and the L2 all lines that hold a part of a span of memory. The core must not be running.
func (t *Timer) Invalidate(s *cpu.State, span cpu.Range) {
	for _, l := range [...]*level{t.caches.dcache, t.caches.l2} {
		if l != nil && span.Size() > 0 {
			l.invalidate(s, span)
		}
	}
}

// SetBusLatency replaces Bus.Latency, up to MaxBusLatency, for a core that has a cache and is not running.
func (t *Timer) SetBusLatency(s *cpu.State, cycles int) {
	t.caches.delay.set(s, 0, min(cycles, MaxBusLatency)-t.model.Bus.Latency)
}
