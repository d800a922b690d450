package noc

// express books the whole route for the next flits of a message. It books
// nothing if they would meet queueing packets, or wait anywhere for longer than
// a buffer hides from the link before it.
func (m *fastModel) express(p *fastPacket, now cycle, flits int32) bool {
	if (m.blocked > 0 || m.queueingUntil > now) && m.meetsQueues(p, now) {
		return false
	}
	if m.routers != nil && m.routers.inTheWayOf(p) {
		return false
	}
	hop, train := m.hop(), cycle(flits-1)
	latest := now + m.calendar.horizon - 2*pageCycles - cycle(p.route.length)*hop
	if latest < now {
		return false
	}
	departure, delay, trail := now+train, cycle(0), cycle(0)
	w := m.calendar.try(&p.route, now, hop, flits)
	for m.calendar.reserveFree(); w.linksLeft > 0; m.calendar.reserveFree() {
		_, tail := m.calendar.reserve(w.link, w.input, w.at, flits)
		wait := tail - train - w.at
		delay += wait
		if wait > cycle(m.bufferFlits) || now+delay > latest {
			m.calendar.cancel()
			return false
		}
		if w.input == noInput {
			departure = tail
		}
		w.pass(wait)
		// Packets that meet take turns, so a tail trails by as much as it has waited.
		// It makes up some of that in each router, while the head is routed.
		trail = max(trail, min(wait, cycle(m.packetFlits-1))-cycle(w.linksLeft)*(m.routing+m.allocation))
	}
	m.cut(&p.packet, flits)
	m.left(p.rank, &p.packet, now, departure)
	m.ejected(p.transfer, uint64(flits), now+m.along(&p.route)+delay+train+trail)
	m.packets.put(p)
	return true
}

// meetsQueues ignores the rank's own packets within a message, or a long one could
// never return to express after one disturbance.
func (m *fastModel) meetsQueues(p *fastPacket, now cycle) bool {
	for _, r := range p.route.runs[:p.route.count] {
		for _, c := range m.claims[r.first:r.end()] {
			if c.until > now && c.rank != p.rank {
				return true
			}
		}
	}
	if p.followsOwn() {
		return false
	}
	lanes := m.lanesOf(m.firstInjection + p.rank)
	for i := range lanes {
		if lanes[i].flits > 0 || lanes[i].drained > now+m.hop() {
			return true
		}
	}
	return false
}

// lanesFillLinks reports whether an undisturbed stream of packets can use every
// cycle of a link. If not, a calendar alone would promise too much.
func (f *fabric) lanesFillLinks() bool {
	lanes, flits := f.fewestLanes(), cycle(f.packetFlits)
	return lanes*cycle(f.bufferFlits) >= f.hop()+f.signal && lanes*flits >= flits+f.routing+f.allocation
}
