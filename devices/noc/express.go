package noc

// express books the whole route for the next flits of a message. It books
// nothing if they would meet queueing packets, or wait anywhere for longer than
// a buffer hides from the link before it.
func (m *fastModel) express(p *fastPacket, now cycle, flits int32) bool {
	if (m.blocked > 0 || m.queueingUntil > now) && m.meetsQueues(p, now) {
		return false
	}
	hop := m.hop()
	train, limit := cycle(flits-1), now+m.calendar.horizon-2*pageCycles
	at := now // when the flits, back to back, can start on the next link
	var departure cycle
	m.calendar.begin(now)
	for leg, r := range p.route.runs[:p.route.count] {
		for link, end := r.first, r.end(); link < end; link++ {
			if at+cycle(end-link)*hop > limit {
				m.calendar.cancel()
				return false
			}
			passed := m.calendar.reserveFree(link, end, at, hop, flits)
			at += cycle(passed) * hop
			if link += passed; link == end {
				break
			}
			_, tail := m.calendar.reserve(link, noInput, at, flits)
			if tail-train-at > cycle(m.bufferFlits) {
				m.calendar.cancel()
				return false
			}
			at = tail - train + hop
		}
		if leg == 0 {
			departure = at - hop + train
		}
	}
	m.cut(&p.packet, flits)
	m.left(p, now, departure)
	m.ejected(&p.packet, at-hop+train)
	m.packets.put(p)
	return true
}

// meetsQueues ignores the rank's own packets, or a long message could never
// return to express after one disturbance.
func (m *fastModel) meetsQueues(p *fastPacket, now cycle) bool {
	for _, r := range p.route.runs[:p.route.count] {
		for _, c := range m.claims[r.first:r.end()] {
			if c.until > now && c.rank != p.rank {
				return true
			}
		}
	}
	return false
}

// lanesFillLinks reports whether an undisturbed stream of packets can use every
// cycle of a link. If not, a calendar alone would promise too much.
func (m *fastModel) lanesFillLinks() bool {
	lanes := cycle(m.lanesPerLink)
	if m.topology.splitsLanes() {
		lanes /= 2
	}
	flits, buffer := cycle(m.packetFlits), cycle(m.bufferFlits)
	return flits <= buffer && lanes*buffer >= m.hop()+m.signal && lanes*flits >= flits+m.routing+m.allocation
}
