package machine

import (
	"github.com/coremesh/coremesh/trace"
	"github.com/coremesh/coremesh/translate/cpu"
)

// recordInteraction begins the commit of a traced core, which is the origin of all that follows from it.
func (c *Core) recordInteraction() {
	if c.state.Exit.Reason == cpu.Access && c.window != nil {
		c.noteAccess()
	}
	c.recordStretch()
	recorder, now := c.machine.recorder, trace.Time(c.time)
	j := c.traced
	if j.news.At != 0 {
		recorder.Add(&trace.Event{Kind: trace.Wait, Core: c.id, Time: now, Peer: j.news.Core, Since: j.news.Time, Cause: j.news.Event}, c.TraceAddress())
	}
	j.polled, j.news.At = false, 0
	recorder.Origin = trace.Origin{Core: c.id, Time: now, At: now, Event: recorder.Span(c.id)}
}

// noteNudge keeps what a core that polls, but does not nap, may have been waiting for.
func (c *Core) noteNudge() {
	if j := c.traced; j.polled && j.news.At == 0 {
		j.news = c.machine.recorder.OriginAt(trace.Time(c.machine.now))
	}
}

// recordStretch records all that the core has done so far.
func (c *Core) recordStretch() {
	if len(c.traced.entries) > 0 {
		c.recordJournal()
	}
	if slots := &c.state.Reg; slots[cpu.CallEnd]|slots[cpu.CallEntry] != 0 {
		c.takeCalls(c.recordCall)
	}
}

// spill empties the full journal of the earliest core. It is no interaction.
func (m *Machine) spill(c *Core) {
	c.recordJournal()
	c.phase = open
	m.opened.add(c)
}

func (c *Core) recordJournal() {
	j, recorder, clock := c.traced, c.machine.recorder, c.Clock()
	for i := range j.entries {
		e := &j.entries[i]
		at := trace.Time(clock.Time(e.cycles))
		switch j.reached = max(j.reached, Time(at)); e.kind {
		case trace.Call:
			c.recordCall(*e)
		case trace.Sample:
			recorder.Add(&trace.Event{Kind: e.kind, Core: c.id, Time: at, Duration: trace.Time(clock.Time(e.number))}, e.address)
		case trace.Region:
			if name := recorder.Name(e.region.name); e.closes {
				recorder.Close(c.id, at, e.kind, name)
			} else {
				recorder.Open(c.id, at, e.kind, name, 0)
			}
		case trace.Task, trace.Adopt, trace.StealRequest, trace.Steal, trace.StealFailure:
			c.recordStealing(e, at)
		case trace.Interrupt:
			recorder.Add(&trace.Event{Kind: e.kind, Core: c.id, Time: at, Cause: trace.ID(e.number)}, e.address)
		case trace.Load, trace.Store:
			device := c.machine.bus.at(e.address)
			recorder.Add(&trace.Event{
				Kind: e.kind, Core: c.id, Time: at, Cause: recorder.Span(c.id),
				Name: recorder.Name(device.name), Value: int64(e.address), Size: e.number,
			}, 0)
		}
	}
	j.entries = j.entries[:0]
}

// recordCall also ends a call that longjmp has left, when the next begins.
func (c *Core) recordCall(e entry) {
	j, recorder, program := c.traced, c.machine.recorder, &c.group.traced
	at := trace.Time(c.Clock().Time(e.cycles))
	if j.call != 0 {
		recorder.Close(c.id, at, trace.Call, j.call)
	}
	if j.call = 0; e.closes {
		return
	}
	if program.names[e.number] == 0 {
		program.names[e.number] = recorder.Name(program.calls[e.number].Name)
	}
	j.call = program.names[e.number]
	recorder.Open(c.id, at, trace.Call, j.call, e.address)
}

// recordWait records that the core's clock moves on to some cycle while it does not run.
func (c *Core) recordWait(until uint64) {
	recorder, clock := c.machine.recorder, c.Clock()
	start, end := clock.Time(c.state.Cycles), clock.Time(until)
	origin := recorder.OriginAt(trace.Time(c.machine.now))
	c.traced.reached = end
	recorder.Add(&trace.Event{
		Kind: trace.Wait, Core: c.id, Time: trace.Time(start), Duration: trace.Time(end - start),
		Peer: origin.Core, Since: origin.Time, Cause: origin.Event,
	}, c.TraceAddress())
}

// TraceAddress returns the address for an event of a traced core that is stopped: that of its
// instruction, or 0 within a library's call, whose site the event then shares.
func (c *Core) TraceAddress() uint64 {
	if c.traced.call != 0 {
		return 0
	}
	return c.state.PC
}
