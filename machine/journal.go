package machine

import (
	"math"
	"math/rand/v2"

	"github.com/coremesh/coremesh/trace"
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

const (
	// journalSize bounds what a core notes before it must wait for its turn to record it.
	journalSize = 512

	// A core leaves native code this many cycles before a sample, to find the very instruction.
	sampleApproach = 48
	// The default period starts at so many cycles for each core of the chip, and is at
	// most a part of the time that the core has run.
	periodPerCore = 500
	periodDivisor = 16
	longestPeriod = 500_000
)

// journal holds what a traced core has done while it ran ahead. It is recorded when the
// core's turn comes, so the trace does not depend on the host.
type journal struct {
	entries []entry
	levels  trace.Levels
	// reached is the time of the last event recorded.
	reached Time
	// call is the library's that is open in the trace, if any.
	call trace.Name
	// polled says that the core's last interaction found nothing new, and news is the first since.
	polled bool
	news   trace.Origin
	thief  thief
	sampler
}

// entry is an event in the making.
type entry struct {
	cycles uint64
	// address is in the code, or for an access on the bus.
	address uint64
	number  uint64 // a sample's cycles, a call's index, a victim, an access's size or an interrupt's cause
	region  *region
	kind    trace.Kind
	closes  bool
}

// sampler cuts a core's running time into periods and draws one cycle from each, so
// that no loop can fall in step with it. Its cycles leave out waiting.
type sampler struct {
	next, periodEnd, period uint64
	shortest, longest       uint64
	random                  rand.PCG
}

func (s *sampler) draw() {
	s.period = min(max(s.periodEnd/periodDivisor, s.shortest), s.longest)
	s.next = s.periodEnd + s.random.Uint64()%s.period
	s.periodEnd += s.period
}

func (c *Core) startTrace() {
	m := c.machine
	j := &journal{sampler: sampler{next: math.MaxInt64}}
	if c.traced = j; m.recorder.Selects(c.ID()) {
		j.levels = m.config.Tracing.Levels
	}
	if j.levels&trace.Application == 0 {
		return
	}
	j.shortest, j.longest = periodPerCore*uint64(len(m.cores)), longestPeriod
	if period := m.config.Tracing.Period; period != 0 {
		j.shortest = c.Clock().Cycles(period)
		j.longest = j.shortest
	}
	j.random.Seed(uint64(c.id), 0)
	j.draw()
}

// runObserved is Worker.Run for a trace or else a probe. For a sample it may end early, with a
// Deadline. It returns false if the core must wait for its turn.
func (r *runner) runObserved(c *Core, deadline uint64) bool {
	s, j := c.state, c.traced
	if j == nil {
		return r.probe.execute(c, deadline)
	}
	if len(j.entries) >= journalSize {
		c.phase = spilling
		return false
	}
	var pc uint64
	if due := j.next + c.waited; s.Cycles+sampleApproach < due {
		r.engine.Run(c.cache, s, min(deadline, due-sampleApproach))
		pc = s.PC
	} else {
		pc = r.engine.Sample(c.cache, s, min(deadline, due+1), due)
	}
	for ; j.next+c.waited < s.Cycles; j.draw() {
		j.entries = append(j.entries, entry{kind: trace.Sample, cycles: j.next + c.waited, address: pc, number: j.period})
	}
	return true
}

// note adds an entry at the core's present cycle, if its level is selected.
func (c *Core) note(e entry) {
	if c.noteCalls(); c.traced.levels&e.kind.Level() != 0 {
		e.cycles = c.state.Cycles
		c.traced.entries = append(c.traced.entries, e)
	}
}

func (c *Core) noteCalls() {
	c.takeCalls(func(e entry) { c.traced.entries = append(c.traced.entries, e) })
}

// takeCalls takes what translated code has left in the slots: the return from a call that
// is known already, and then the entry of the next.
func (c *Core) takeCalls(take func(entry)) {
	slots := &c.state.Reg
	if end := slots[cpu.CallEnd]; end != 0 {
		take(entry{kind: trace.Call, closes: true, cycles: end})
	}
	if number := slots[cpu.CallEntry]; number != 0 {
		take(entry{kind: trace.Call, cycles: slots[cpu.CallStart], address: slots[cpu.CallSite]&^1 - 1, number: number - 1})
	}
	slots[cpu.CallEnd], slots[cpu.CallEntry], slots[cpu.CallSite], slots[cpu.CallStart] = 0, 0, 0, 0
}

// servesLibraryHook reports whether the core's Hook is tracing's own, and serves it if so.
func (c *Core) servesLibraryHook() bool {
	if c.traced == nil || c.state.Exit.Address != ir.LibraryHook || c.state.Reg[cpu.CallEntry] == 0 {
		return false
	}
	c.noteCalls()
	return true
}

// noteAccess notes the access to a device at which the core has stopped.
func (c *Core) noteAccess() {
	if c.traced.levels&trace.Hardware == 0 {
		return
	}
	exit, kind := &c.state.Exit, trace.Load
	if exit.Kind.Writes() {
		kind = trace.Store
	}
	c.note(entry{kind: kind, address: exit.Address, number: uint64(exit.Size)})
}
