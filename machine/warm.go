package machine

import "github.com/coremesh/coremesh/translate/cpu"

// On a large chip, a core's memory leaves the host's TLB and caches between its turns.
// Misses that start together cost little more than one. So a commit first reads a byte from
// each cache line that the core is likely to need, and where cores take their turns in a steady
// order, from the next few cores too. This affects only speed.
const (
	// warmTurns is how many other cores' turns a core's memory outlasts.
	warmTurns = 200
	lookAhead = 7
)

// warmth is a core's part in this.
type warmth struct {
	// stack and record are offsets in RAM, each of two cache lines that the core uses.
	stack, record uint32
	warmedAt      uint32 // in turns
	// follower had the next turn the last time, and if steady, also the time before.
	follower int32
	steady   bool
	early    bool // it was warmed ahead of its turn
}

// warmer is the machine's part.
type warmer struct {
	turns uint32
	last  int32 // the core that had the last
	sum   byte  // keeps the compiler from dropping the loads
}

// Warm says that a device is about to write a record into the core's RAM, and that the
// core will go on with it and with what lies just before.
func (c *Core) Warm(record uint64) {
	if c.needsTurn() {
		c.locate(&c.warmth.record, record-cacheLine)
		c.machine.takeTurn(c)
	}
}

func (c *Core) needsTurn() bool {
	return len(c.machine.cores) > warmTurns && (c.warmth.early || c.isCold())
}

func (c *Core) isCold() bool { return c.machine.warmer.turns-c.warmth.warmedAt >= warmTurns }

func (m *Machine) takeTurn(c *Core) {
	w := &m.warmer
	last := &m.cores[w.last].warmth
	last.follower, last.steady = c.id, last.follower == c.id
	w.last, c.warmth.early = c.id, false
	if w.turns++; !c.isCold() {
		return
	}
	c.warm()
	for i := 0; i < lookAhead && c.warmth.steady; i++ {
		c = &m.cores[c.warmth.follower]
		c.warmth.early = true
		c.warm()
	}
}

func (c *Core) warm() {
	const line = cacheLine / 8 // in registers
	s, ram, at, last := c.state, c.ram, &c.warmth, uint32(len(c.ram)-1)
	w := &c.machine.warmer
	at.warmedAt = w.turns
	w.sum += ram[at.stack] + ram[at.record] + byte(s.PC+s.Reg[0]) +
		ram[min(at.stack+cacheLine, last)] + ram[min(at.record+cacheLine, last)] +
		byte(s.Reg[line]+s.Reg[2*line]+s.Reg[3*line]+s.Reg[cpu.Mode]+s.Reg[cpu.FirstTemp])
}

// noteStack lets warm find the stack without waiting for the state.
func (c *Core) noteStack() { c.locate(&c.warmth.stack, c.state.Reg[c.group.image.Arch.Stack]) }

func (c *Core) locate(spot *uint32, address uint64) {
	if offset := address - c.group.Readable.Start; offset < uint64(len(c.ram)) {
		*spot = uint32(offset)
	}
}
