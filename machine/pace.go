package machine

// Slices and stretches are in cycles. A stretch is a run between two interactions.
const (
	// probeSlice is long enough to reach the next of a burst of interactions.
	probeSlice = 600
	// sharedWork is the least expected work that repays a round.
	sharedWork = 200_000
	// A larger round is cheaper. So the committing thread goes on alone, to open
	// more cores, until it has spent this part of the expected work.
	patience = 32
	// A stretch is left open for all threads if it is longer than shortStretch or,
	// where the cores together have work for several rounds, than tinyStretch.
	shortStretch = 20_000
	tinyStretch  = 4 * probeSlice
	amplyShared  = 2 * sharedWork
	// firstStretch stands for start-up, whose page faults outweigh its instructions.
	firstStretch = 100_000
)

// pace is what the scheduler remembers of a core, to predict its next stretch.
type pace struct {
	openIndex    int32 // in openCores.list
	warmth       warmth
	stretchStart uint64
	// usualStretch is a maximum that decays, so that a long stretch is remembered
	// across the short ones of a send and a receive.
	usualStretch uint64
	// ran is the length of the present stretch so far.
	ran uint64
}

func (c *Core) measure() {
	c.ran = c.state.Cycles - c.stretchStart
	if c.phase != open {
		c.usualStretch = max(c.ran, c.usualStretch-c.usualStretch/8)
	}
}

// expectedWork guesses what is left of the stretch. One that has outlasted the
// usual is taken to be half done.
func (p *pace) expectedWork() uint64 {
	if p.ran < p.usualStretch {
		return p.usualStretch - p.ran
	}
	return p.ran
}

// firstSlice leaves a long stretch open, for all threads to share.
func (m *Machine) firstSlice(c *Core) uint64 {
	switch {
	case m.crew != nil && c.usualStretch < m.crew.longStretch:
		return shortStretch
	case m.crew.available():
		return probeSlice
	}
	return m.watch.slice()
}

func longStretch(cores int) uint64 {
	return min(max(amplyShared/uint64(cores), tinyStretch), shortStretch)
}

// nextSlice doubles, so that later interactions soon commit and more cores open.
func (m *Machine) nextSlice(c *Core) uint64 {
	if len(m.cores)-m.finished < 2 || !m.crew.available() {
		return m.watch.slice()
	}
	return min(max(c.ran, probeSlice), m.watch.slice())
}

// roundIsDue reports whether all threads should now run the open cores.
func (m *Machine) roundIsDue() bool {
	o := &m.opened
	return len(o.list) > 1 && o.work >= sharedWork &&
		(o.spent >= min(o.work/patience, sharedWork) || len(o.list) == len(m.cores)-m.finished) && m.crew.available()
}

// openCores is the set of open cores, with the work expected of them.
type openCores struct {
	list []*Core
	work uint64
	// spent is what the committing thread has run of them since the last round.
	spent uint64
}

func (o *openCores) add(c *Core) {
	c.openIndex = int32(len(o.list))
	o.list = append(o.list, c)
	o.work += c.expectedWork()
}

func (o *openCores) remove(c *Core) {
	last := o.list[len(o.list)-1]
	o.list[c.openIndex], last.openIndex = last, c.openIndex
	o.list = o.list[:len(o.list)-1]
	o.work -= c.expectedWork()
}

// takeAll empties the set and returns it, with first in front. The two share
// their memory: the cores may be added again only in order.
func (o *openCores) takeAll(first *Core) openCores {
	all := *o
	all.list[0], all.list[first.openIndex] = first, all.list[0]
	*o = openCores{list: o.list[:0]}
	return all
}
