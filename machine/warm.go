package machine

import (
	"math/bits"

	"github.com/coremesh/coremesh/translate/cpu"
)

// On a large chip, a core's memory leaves the host's TLB and caches between its turns.
// Misses that start together cost little more than one. So a commit first reads a byte from
// each cache line that the core is likely to need, and where cores take their turns in the same
// order as before, from the next few cores too. This affects only speed.
const (
	// warmTurns is how many other cores' turns a core's memory outlasts.
	warmTurns = 200
	lookAhead = 7
	// turnsRemembered is the length of the history, for each core.
	turnsRemembered = 8
)

const _ = uint16(MaxCores) // the history holds ids in 16 bits

// warmth is a core's part in this.
type warmth struct {
	// stack and record are offsets in RAM, each of two cache lines that the core uses.
	stack, record uint32
	warmedAt      uint32 // in turns
	early         bool   // it was warmed ahead of its turn
}

// warmer is the machine's part.
type warmer struct {
	turns uint32
	// history holds the core of each recent turn, and turnOf the last turn with which
	// two cores followed each other, by their hash.
	history []uint16
	turnOf  []uint32
	echo    uint32 // the earlier turn that the present one seems to repeat
	sum     byte   // keeps the compiler from dropping the loads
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
	if w.history == nil {
		size := 1 << bits.Len(uint(turnsRemembered*len(m.cores)))
		w.history, w.turnOf = make([]uint16, size), make([]uint32, size)
	}
	repeats := w.record(uint16(c.id))
	if c.warmth.early = false; !c.isCold() {
		return
	}
	c.warm()
	for i := uint32(1); repeats && i <= lookAhead; i++ {
		if next := &m.cores[*w.at(w.echo + i)]; next.isCold() {
			next.warmth.early = true
			next.warm()
		}
	}
}

func (w *warmer) at(turn uint32) *uint16 { return &w.history[turn&uint32(len(w.history)-1)] }

// record adds a turn, and reports whether it has come as the history foretold.
func (w *warmer) record(id uint16) (repeats bool) {
	const scatter = 0x9e3779b1
	pair := &w.turnOf[(uint32(*w.at(w.turns)-id)*scatter>>12+uint32(id))&uint32(len(w.turnOf)-1)]
	w.turns++
	w.echo++
	if repeats = *w.at(w.echo) == id; !repeats {
		w.echo = *pair
	}
	*w.at(w.turns), *pair = id, w.turns
	return repeats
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
