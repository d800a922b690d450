package timing

import "github.com/coremesh/coremesh/translate/cpu"

// Caches is what a result says of a core's caches. Those that it lacks are nil.
type Caches struct {
	ICache *CacheCounts `json:"icache,omitempty"`
	DCache *CacheCounts `json:"dcache,omitempty"`
	L2     *CacheCounts `json:"l2,omitempty"`
	Memory Traffic      `json:"memory"`
}

// CacheCounts are those of one cache. Each instruction is an access to the instruction cache.
type CacheCounts struct {
	Accesses   uint64 `json:"accesses"`
	Misses     uint64 `json:"misses"`
	WriteBacks uint64 `json:"write_backs"`
}

// Traffic is what the last levels have asked of memory.
type Traffic struct {
	// Reads are of lines. Writes are of lines, or of the stores that a cache has written through.
	Reads  uint64 `json:"reads"`
	Writes uint64 `json:"writes"`
	// Bytes takes such a store for a beat of the bus.
	Bytes uint64 `json:"bytes"`
}

// HasCaches reports whether the core has any.
func (m *Model) HasCaches() bool { return m.ICache.Exists() || m.DCache.Exists() }

// Traffic describes the events of a core that has a cache.
func (m *Model) Traffic(e *cpu.Events) Traffic {
	read := e[cpu.ICacheMisses]*uint64(m.ICache.Line) + (e[cpu.LineReads]-e[cpu.ICacheMisses])*uint64(m.DCache.Line)
	written := m.DCache.Line
	if m.L2.Exists() {
		read = e[cpu.LineReads] * uint64(m.L2.Line)
	}
	if m.L2.Exists() && m.L2.Write == WriteBack {
		written = m.L2.Line
	}
	return Traffic{
		Reads: e[cpu.LineReads], Writes: e[cpu.LineWrites] + e[cpu.WordWrites],
		Bytes: read + e[cpu.LineWrites]*uint64(written) + e[cpu.WordWrites]*uint64(m.Bus.Width),
	}
}

// CachesOf describes the events of some instructions. It returns nil if there is no timer, or no cache.
func (t *Timer) CachesOf(instructions uint64, e *cpu.Events) *Caches {
	if t == nil || !t.model.HasCaches() {
		return nil
	}
	caches := &Caches{Memory: t.model.Traffic(e)}
	if t.model.ICache.Exists() {
		caches.ICache = &CacheCounts{Accesses: instructions, Misses: e[cpu.ICacheMisses]}
	}
	if t.model.DCache.Exists() {
		caches.DCache = &CacheCounts{e[cpu.Loads] + e[cpu.Stores] + e[cpu.FurtherAccesses], e[cpu.DCacheMisses], e[cpu.DCacheWriteBacks]}
	}
	if t.model.L2.Exists() {
		caches.L2 = &CacheCounts{e[cpu.L2Accesses], e[cpu.L2Misses], e[cpu.L2WriteBacks]}
	}
	return caches
}
