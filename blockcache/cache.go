// Package blockcache shares translations among all cores that run one program,
// and among all host threads. It looks blocks up, links them, hands hot code to
// the native tier, and checks code that may change against its bytes.
package blockcache

import (
	"io"
	"slices"
	"sync"

	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/closure"
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// Segment is executable bytes at a guest address.
type Segment struct {
	Address uint64
	Bytes   []byte
}

// Config is all that a translation depends on. Cores with equal ones share a Cache.
type Config struct {
	Arch   *translate.Arch
	Layout cpu.Layout
	// Code cannot change for any core that uses the cache, and is shared on trust.
	Code []Segment
	// Mutable lists the executable memory that may change. It is read from the running
	// core's own.
	Mutable []cpu.Bank
	Costs   cpu.Costs
	Board   ir.Board
	Passes  []ir.Pass
	// Timing makes the last pass, which alone may count events. It may be nil.
	Timing func() ir.Pass
	// Inspect serves the exit of that name, on any thread. Then the run goes on, so nothing else can tell.
	Inspect func(s *cpu.State)

	// Native compiles hot code to machine code, where the host allows it.
	Native bool
	// HotAfter is how often a block runs before that; 0 means the default.
	HotAfter uint32
	// CodeSpace bounds the bytes of machine code; 0 means the default.
	CodeSpace int
	// Slice bounds the cycles for which that code runs at a time; 0 means the default.
	Slice int64
	// Listing, if set, gets the IR and machine code of all that is compiled.
	Listing io.Writer
}

// Cache holds the translations for one Config. It is safe for concurrent use.
type Cache struct {
	config   Config
	target   ir.Target
	tapes    *closure.Tapes
	segments []segment
	tier     *nativeTier // nil if only closures run
	hasModes bool
	sites    sites
	// units holds those of Step.
	mutable, units checkedBlocks

	// translating guards the rest, and every change to the blocks.
	translating sync.Mutex
	builder     *ir.Builder
	spareBlocks []block
}

// New returns an empty cache.
func New(config Config) *Cache {
	arch := config.Arch
	c := &Cache{
		config:   config,
		hasModes: arch.HasModes,
		target:   ir.Target{Layout: config.Layout, BigEndian: arch.BigEndian, Float: arch.Float, CountsEvents: config.Timing != nil},
		builder:  ir.NewBuilder(arch.Word(), config.Costs),
	}
	c.tapes, c.sites.byBlock = closure.NewTapes(&c.target), map[*block]*site{}
	c.builder.Passes, c.builder.Board = config.Passes, config.Board
	if config.Timing != nil {
		c.builder.Passes = append(slices.Clip(config.Passes), config.Timing())
	}
	for _, code := range config.Code {
		c.segments = append(c.segments, newSegment(code))
	}
	if config.Native {
		c.tier = newNativeTier(c)
	}
	return c
}

// With returns a new cache for the same code, in which a pass comes before the others.
func (c *Cache) With(pass ir.Pass) *Cache {
	config := c.config
	config.Passes = append([]ir.Pass{pass}, config.Passes...)
	return New(config)
}

// Native reports whether hot code runs as machine code.
func (c *Cache) Native() bool { return c.tier != nil }

// Close frees the machine code. No worker may use the cache afterwards. A nil Cache has none.
func (c *Cache) Close() {
	if c != nil && c.tier != nil {
		c.tier.close()
	}
}

// inMode spares most guests a look at one more cache line of the core.
func (c *Cache) inMode(s *cpu.State) bool { return c.hasModes && s.Reg[cpu.Mode] != 0 }

// blockAt returns the block at s.PC, or nil if that is not executable.
func (c *Cache) blockAt(s *cpu.State) *block {
	// A core is in a mode here only after it has stopped in one, which is rare.
	plain := !c.inMode(s)
	if b := c.findTrusted(s.PC); b != nil && plain {
		return b
	}
	if plain && c.trusts(s.PC) {
		c.translating.Lock()
		defer c.translating.Unlock()
		return c.trustedBlock(s.PC)
	}
	if b := c.checkedBlockAt(&c.mutable, s, placeOf(s), translate.ToStore); b != nil {
		return &b.block
	}
	return nil
}
