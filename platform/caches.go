package platform

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/coremesh/coremesh/machine/image"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/translate/timing"
)

// Cache describes one of a core's own. It is there if any key is set, unless its size is 0.
type Cache struct {
	Size        *sim.Size `toml:"size,omitempty" json:"size,omitempty" comment:"0 for no cache"`
	Ways        *int      `toml:"ways,omitempty" json:"ways,omitempty" comment:"lines in a set"`
	Line        *int      `toml:"line,omitempty" json:"line,omitempty" comment:"bytes in a line" unit:"bytes"`
	Replacement string    `toml:"replacement,omitempty" json:"replacement,omitempty" comment:"lru, fifo or random"`
	Write       string    `toml:"write,omitempty" json:"write,omitempty" comment:"back or through"`
	Latency     *int      `toml:"latency,omitempty" json:"latency,omitempty" comment:"cycles of a hit"`
	Penalty     *int      `toml:"penalty,omitempty" json:"penalty,omitempty" comment:"cycles lost by a miss, beside the next level's"`
	Eviction    *int      `toml:"eviction,omitempty" json:"eviction,omitempty" comment:"further cycles if its victim is dirty"`
}

// Bus joins a core to its memories.
type Bus struct {
	Latency    *int `toml:"latency,omitempty" json:"latency,omitempty" comment:"cycles before the first beat of a cache's line"`
	Width      *int `toml:"width,omitempty" json:"width,omitempty" comment:"bytes in a beat" unit:"bytes"`
	WaitStates *int `toml:"wait_states,omitempty" json:"wait_states,omitempty" comment:"further cycles of each beat, fetch, load and store that reaches memory"`
}

const maxMemoryCycles = 10_000

// caches reads the keys of a group's caches and memories into a model.
func (r *keyReader) caches(g CoreGroup, model *timing.Model) {
	first := timing.Cache{Size: 16 << 10, Ways: 4, Line: 64, Latency: 1}
	model.ICache, model.DCache = r.cache("icache", g.ICache, first), r.cache("dcache", g.DCache, first)
	longest := max(model.ICache.Line, model.DCache.Line)
	model.L2 = r.cache("l2", g.L2, timing.Cache{Size: 256 << 10, Ways: 8, Line: max(first.Line, longest), Latency: 10})
	switch {
	case g.ICache.Write != "":
		r.fail("icache.write", "nothing writes to an instruction cache: leave icache.write out")
	case g.ICache.Eviction != nil:
		r.fail("icache.eviction", "an instruction cache has no dirty lines: leave icache.eviction out")
	case model.L2.Exists() && !model.HasCaches():
		r.fail("l2.size", "an L2 lies behind an icache or a dcache: give one of them a size")
	case model.L2.Exists() && model.L2.Line < longest:
		r.fail("l2.line", "l2.line cannot be %d, less than a line of the first level: use %d or more", model.L2.Line, longest)
	}
	model.Bus = timing.Bus{
		Latency:    r.number("bus.latency", g.Bus.Latency, 20, 0, maxMemoryCycles),
		Width:      r.powerOfTwo("bus.width", g.Bus.Width, 8, 1, timing.MaxLine),
		WaitStates: r.number("bus.wait_states", g.Bus.WaitStates, 0, 0, maxCycles),
	}
	for i, m := range g.Memory {
		r.number(fmt.Sprintf("memory.%d.wait_states", i), m.WaitStates, 0, 0, maxCycles)
	}
}

func (r *keyReader) cache(table string, c Cache, standard timing.Cache) timing.Cache {
	size := *cmp.Or(c.Size, new(sim.Size(standard.Size)))
	cache := timing.Cache{
		Size:        int(min(size, timing.MaxCacheSize)),
		Ways:        r.number(table+".ways", c.Ways, standard.Ways, 1, timing.MaxWays),
		Line:        r.powerOfTwo(table+".line", c.Line, standard.Line, timing.MinLine, timing.MaxLine),
		Replacement: timing.Replacement(r.choice(table+".replacement", c.Replacement, timing.Replacements())),
		Write:       timing.WritePolicy(r.choice(table+".write", c.Write, timing.WritePolicies())),
		Latency:     r.number(table+".latency", c.Latency, standard.Latency, 1, maxCycles),
		Penalty:     r.number(table+".penalty", c.Penalty, 0, 0, maxCycles),
		Eviction:    r.number(table+".eviction", c.Eviction, 0, 0, maxCycles),
	}
	if c == (Cache{}) || size == 0 {
		return timing.Cache{}
	}
	if size > timing.MaxCacheSize {
		r.fail(table+".size", "%s.size cannot be %v: use at most %v", table, size, sim.Size(timing.MaxCacheSize))
	}
	r.checkGeometry(table, cache)
	return cache
}

// checkGeometry blames the ways if they are the odd figure, or too many for a size that is otherwise sound.
func (r *keyReader) checkGeometry(table string, c timing.Cache) {
	isPowerOfTwo := func(n int) bool { return n > 0 && n&(n-1) == 0 }
	if set := c.Ways * c.Line; c.Size%set == 0 && isPowerOfTwo(c.Size/set) {
		return
	}
	key := table + ".size"
	if isPowerOfTwo(c.Size) && c.Size >= c.Line {
		key = table + ".ways"
	}
	r.fail(key, "%[1]s.size of %[2]v cannot have %[1]s.ways = %[3]d and %[1]s.line = %[4]d: make it ways × line × a power of two",
		table, sim.Size(c.Size), c.Ways, c.Line)
}

// timesMemory reports whether the group, which has its model's keys, sets any of the keys here.
func (g CoreGroup) timesMemory() bool {
	return g.ICache != Cache{} || g.DCache != Cache{} || g.L2 != Cache{} || g.Bus != Bus{} ||
		slices.ContainsFunc(g.Memory, func(m Memory) bool { return m.WaitStates != nil })
}

// checkTimedRegions takes those that are listed or guessed.
func (g CoreGroup) checkTimedRegions(regions []image.Region) *KeyError {
	switch {
	case regions == nil || !g.withModel().timesMemory():
	case len(regions) > timing.MaxMemories:
		return badKey("memory", "a core with caches or wait states cannot have %d regions of flash and RAM: list at most %d", len(regions), timing.MaxMemories)
	case slices.ContainsFunc(regions, func(r image.Region) bool { return r.End > uint64(addressSpace) }):
		return badKey("memory", "caches and wait states cover only the addresses below %v: link the program there", sim.Address(addressSpace))
	}
	return nil
}
