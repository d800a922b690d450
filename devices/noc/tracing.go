package noc

import (
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/trace"
)

// Link use is recorded in periods of a part of the time so far, and no shorter than this.
const (
	shortestUsePeriod = 200 * sim.Nanosecond
	usePeriodDivisor  = 32
)

// tracer hands each message's origin on to its delivery, and records the hardware level.
type tracer struct {
	*trace.Recorder
	// flits holds what had set out over each link between routers by the start of the period.
	flits                  []uint64
	periodStart, periodEnd sim.Time
}

// RecordTo makes the network a part of a trace, unless the recorder is nil.
func (n *Network) RecordTo(recorder *trace.Recorder) {
	if recorder == nil {
		return
	}
	n.tracer = &tracer{Recorder: recorder, periodEnd: sim.Never}
	if n.fabric != nil && recorder.Records(trace.Hardware) {
		n.tracer.flits, n.tracer.periodEnd = make([]uint64, n.fabric.firstInjection), shortestUsePeriod
	}
}

// EndTrace records the last period's link use.
func (n *Network) EndTrace(now sim.Time) {
	if n.tracer != nil && n.tracer.flits != nil {
		n.recordLinkUse(now)
	}
}

func (n *Network) traceSend(t *transfer) {
	t.cause = n.tracer.OriginAt(t.sentAt)
	if t.sentAt >= n.tracer.periodEnd {
		n.recordLinkUse(t.sentAt)
	}
}

func (n *Network) recordLinkUse(now sim.Time) {
	r, f := n.tracer, n.fabric
	f.model.count(cycle(n.clock.Cycles(now)))
	var flits uint64
	for link := range f.firstInjection {
		flits += f.loadSteps[link]
		if flits > r.flits[link] { // a stream's count can fall
			from, to := f.topology.ends(link)
			r.Add(&trace.Event{
				Kind: trace.LinkUse, Time: r.periodStart, Duration: now - r.periodStart,
				Value: int64(from), Peer: to, Size: flits - r.flits[link],
			}, 0)
			r.flits[link] = flits
		}
	}
	r.periodStart, r.periodEnd = now, now+max(shortestUsePeriod, now/usePeriodDivisor)
}

// fireTraced fires one of a transfer's events, if it has it, with the transfer's origin.
func (r *tracer) fireTraced(event sim.Event, cause trace.Origin, now sim.Time) {
	if event != nil {
		interrupted := r.Origin // by a delivery ahead of its time
		cause.At = now
		r.Origin = cause
		event.Fire(now)
		r.Origin = interrupted
		if interrupted.At == now {
			r.Origin.At = -1
		}
	}
}

func (r *tracer) recordPacket(t *transfer, now sim.Time) {
	if r.Records(trace.Hardware) {
		r.Add(&trace.Event{
			Kind: trace.Packet, Core: int32(t.From), Peer: int32(t.To), Size: t.Bytes,
			Time: t.sentAt, Duration: now - t.sentAt, Cause: t.cause.Event,
		}, 0)
	}
}
