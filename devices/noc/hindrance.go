package noc

// Streams are in no calendar and no queue. A packet on their links is held up by what their
// rates imply, and they make up for its flits.

const (
	// backedUp is how many links' buffers a queue fills for each link that is slowed. It is fitted to the flit model.
	backedUp = 2
	// foresight is for how many cycles a hindrance is trusted. Rates may have changed after that.
	foresight = 1024
)

// hindrance is what streams do to the packets on a route, in cycles.
type hindrance struct {
	pace float64 // for each flit; 0 if there are no streams
	wait float64 // in the buffers that they have filled
}

// crossed calls visit for each link of a route that has streams.
func (all *streams) crossed(r *route, visit func(*streamLink)) {
	for _, run := range r.runs[:r.count] {
		for link := run.first; link < run.end(); link++ {
			if l := &all.links[link]; l.streams > 0 {
				visit(l)
			}
		}
	}
}

// hindranceOn takes a newcomer to share a link equally with all of its streams together.
func (all *streams) hindranceOn(r *route) (h hindrance) {
	queue, packet := float64(all.model.flitsToFill(backedUp)), float64(all.model.packetFlits)
	all.crossed(r, func(l *streamLink) {
		busy := l.busy()
		h.pace = max(h.pace, l.service*(1+busy))
		h.wait += float64(busy * (packet + float64(busy*queue*(l.service-1))))
	})
	return h
}

// busy returns the part of the time in which streams use the link, or wait in its buffers.
func (l *streamLink) busy() float64 { return min(float64(l.load*l.service), 1) }

// admit accounts for the next packet of a message that streams hinder. It returns a later
// cycle instead, if the packet must stay with its sender until then.
func (all *streams) admit(p *fastPacket, h hindrance, now cycle) (from cycle) {
	m, t, backlog := all.model, p.transfer, &all.backlogs[p.rank]
	if t.ready+cycle(h.wait) > now+foresight {
		return now + foresight
	}
	if room := *backlog - min(cycle(h.pace*float64(m.flitsToFill(backedUp))), foresight); room > now {
		return room
	}
	flits := float64(p.nextFlits(m.packetFlits))
	*backlog = max(*backlog, now) + min(cycle(flits*h.pace), foresight)
	t.arrival = max(t.arrival, *backlog-1+min(cycle(h.wait), foresight)+m.along(&p.route)+m.signal)
	all.crossed(&p.route, func(l *streamLink) { l.lost += min(float64(flits*l.service*l.busy()), foresight) })
	return now
}
