package machine

import "github.com/coremesh/coremesh/trace"

// The work-stealing library marks its tasks with markerWork, which stops a core only in a
// traced run. Its value is the task's function, and 0 at the end.
const markerWork = 4

// thief is what a journal knows of its core's last request for work.
type thief struct {
	request trace.ID
	askedAt trace.Time
	// unsent holds until a device has taken the request.
	unsent bool
}

// noteWork must not count as an effect, or tracing would decide whether a core spins.
func (c *Core) noteWork() {
	function := c.state.Exit.Value
	c.note(entry{kind: trace.Task, address: c.Arch().CodeAddress(function), closes: function == 0})
}

func (c *Core) noteEvent(value uint64) {
	kind, victim := c.machine.config.Tracing.Events[value%eventKinds], value/eventKinds
	if kind != 0 && victim < uint64(len(c.machine.cores)) {
		c.note(entry{kind: kind, number: victim})
	}
}

func (c *Core) recordStealing(e *entry, at trace.Time) {
	t, recorder := &c.traced.thief, c.machine.recorder
	event := trace.Event{Kind: e.kind, Core: c.id, Peer: int32(e.number), Time: at}
	switch {
	case e.kind == trace.Task && e.closes:
		recorder.Close(c.id, at, trace.Task, 0)
	case e.kind == trace.Task:
		recorder.Open(c.id, at, trace.Task, 0, e.address)
	case e.kind == trace.StealRequest:
		*t = thief{recorder.Add(&event, 0), at, true}
	case e.kind == trace.Adopt:
		recorder.Add(&event, 0)
	default:
		event.Since, event.Cause = t.askedAt, t.request
		recorder.Add(&event, 0)
	}
}

// TakeStealRequest reports, once, that a traced core's next message asks for work. The
// request's event is 0 if it is not selected.
func (c *Core) TakeStealRequest() (request trace.ID, asks bool) {
	t := &c.traced.thief
	asks, t.unsent = t.unsent, false
	return t.request, asks
}
