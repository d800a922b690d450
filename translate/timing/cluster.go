package timing

import (
	"slices"

	"github.com/coremesh/coremesh/translate/cpu"
)

// longestLog bounds the changes that some core has yet to hear of.
const longestLog = 1 << 14

// Cluster times cores that take turns in one State. They share its L2, and the rest of the tables is swapped.
//
// Their data caches are kept coherent between turns: a line that a core has made dirty leaves the others, and one
// that it has read is no longer dirty in any other.
type Cluster struct {
	timer  *Timer
	state  *cpu.State
	cores  []*ownTables // nil for a core that has not run
	loaded int
	// levels are the first ones, in the order of their tables.
	levels []*level
	// parts are the tables that are swapped as they are.
	parts [2][]byte
	// log holds the tags of the lines that cores have got, or made dirty. A device's writes count as dirty.
	log []uint32
}

// ownTables are a core's, as of the end of its last turn.
type ownTables struct {
	parts [2][]byte
	// cells holds, for each slot of each first level, its line's cell of the directory.
	cells [2][]uint16
	// dataTags are those of the data cache at the start of its present turn.
	dataTags []uint32
	heard    int // changes
}

// NewCluster makes the tables in a State those of the first core.
func (t *Timer) NewCluster(s *cpu.State, cores int) *Cluster {
	c := &Cluster{timer: t, state: s, cores: make([]*ownTables, cores)}
	c.parts[0] = t.State(s)[0]
	c.levels = slices.DeleteFunc([]*level{t.caches.icache, t.caches.dcache}, func(l *level) bool { return l == nil })
	if len(c.levels) > 0 {
		start, end := t.caches.delay.from(1).offset, c.levels[0].tags.from(c.levels[0].lines()).offset
		c.parts[1] = s.Header(uint64(start), uint64(end-start))
	}
	c.cores[0] = c.newTables()
	c.beginTurn()
	return c
}

func (c *Cluster) newTables() *ownTables {
	own := &ownTables{heard: len(c.log)}
	for i, part := range c.parts {
		own.parts[i] = make([]byte, len(part))
	}
	for i, l := range c.levels {
		own.cells[i] = make([]uint16, l.lines())
	}
	return own
}

// Load brings in a core's tables.
func (c *Cluster) Load(core int) {
	if core == c.loaded {
		return
	}
	c.publish()
	c.swap(core)
	if len(c.log) > longestLog {
		c.catchUp()
	}
}

// Invalidate is Timer.Invalidate for all cores.
func (c *Cluster) Invalidate(span cpu.Range) {
	c.publish()
	c.timer.Invalidate(c.state, span)
	if dcache := c.timer.caches.dcache; dcache != nil {
		for line := int(span.Start) / dcache.Line; line*dcache.Line < int(span.End); line++ {
			c.log = append(c.log, uint32(2*line+3))
		}
	}
	c.cores[c.loaded].heard = len(c.log)
	c.beginTurn()
	if len(c.log) > longestLog {
		c.catchUp()
	}
}

func (c *Cluster) swap(core int) {
	if c.cores[core] == nil {
		c.cores[core] = c.newTables()
	}
	out, in := c.cores[c.loaded], c.cores[core]
	for i, l := range c.levels {
		l.takeCells(c.state, out.cells[i])
	}
	for i, part := range c.parts {
		copy(out.parts[i], part)
		copy(part, in.parts[i])
	}
	for i, l := range c.levels {
		l.putCells(c.state, in.cells[i])
	}
	if dcache := c.timer.caches.dcache; dcache != nil {
		dcache.hear(c.state, c.log[in.heard:])
	}
	c.loaded, in.heard = core, len(c.log)
	c.beginTurn()
}

func (c *Cluster) beginTurn() {
	if own, dcache := c.cores[c.loaded], c.timer.caches.dcache; dcache != nil {
		own.dataTags = append(own.dataTags[:0], dcache.allTags(c.state)...)
	}
}

// publish logs the lines that the loaded core has got, or made dirty, in its turn.
func (c *Cluster) publish() {
	own, dcache := c.cores[c.loaded], c.timer.caches.dcache
	if dcache == nil {
		return
	}
	tags := dcache.allTags(c.state)
	for slot, before := range own.dataTags {
		if tag := tags[slot]; tag != before && tag != 0 {
			c.log = append(c.log, tag)
		}
	}
	own.heard = len(c.log)
}

// catchUp lets all cores hear the log, and empties it.
func (c *Cluster) catchUp() {
	loaded := c.loaded
	for core, own := range c.cores {
		if own != nil && own.heard < len(c.log) {
			c.swap(core)
		}
	}
	if c.loaded != loaded {
		c.swap(loaded)
	}
	c.log = c.log[:0]
	for _, own := range c.cores {
		if own != nil {
			own.heard = 0
		}
	}
}

func (c *cache) lines() int { return c.sets * c.Ways }

func (c *cache) allTags(s *cpu.State) []uint32 { return view[uint32](s, c.tags, c.lines()) }

// cellsByTag is the directory, to be indexed by half a tag. An empty slot has a cell too, which stays 0.
func (c *cache) cellsByTag(s *cpu.State) []uint16 {
	return view[uint16](s, c.directory.from(-1), c.directorySize)
}

// takeCells empties the directory.
func (c *cache) takeCells(s *cpu.State, cells []uint16) {
	directory := c.cellsByTag(s)
	for slot, tag := range c.allTags(s) {
		cells[slot], directory[tag>>1] = directory[tag>>1], 0
	}
}

func (c *cache) putCells(s *cpu.State, cells []uint16) {
	directory := c.cellsByTag(s)
	for slot, tag := range c.allTags(s) {
		directory[tag>>1] = cells[slot]
	}
}

// hear drops the lines that are dirty in other caches' tags, and cleans the rest of theirs.
func (c *cache) hear(s *cpu.State, tags []uint32) {
	directory := c.cellsByTag(s)
	for _, tag := range tags {
		cell, line := directory[tag>>1], int(tag>>1)-1
		switch {
		case cell == 0:
		case tag&1 != 0:
			start := uint64(line * c.Line)
			c.invalidate(s, cpu.Range{Start: start, End: start + 1})
		default:
			directory[tag>>1] &^= quickWrite
			c.tags.set(s, line&(c.sets-1)*c.Ways+int(cell&wayMask), int(tag))
		}
	}
}
