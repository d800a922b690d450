package noc

import "math"

// Under load the fast model treats a packet as the flit model treats a head
// flit: it waits to reach the front of its buffer, then for a lane of the next
// link, then for room in that lane's buffer. Then it reserves the link for all
// its flits, which also tells when it frees what it holds. That takes one event
// for each hop.

type fastPacket struct {
	packet
	rank       int32             // its sender
	lane       *fastLane         // that it is buffered in; nil at its sender
	link       int32             // of that lane
	head, tail cycle             // of its flits on that lane's link
	owed       cycle             // there
	awaited    *fastLane         // that it holds, and sleeps in the wheel for
	due        cycle             // when it can take its next step
	inBuffer   chain[fastPacket] // of its lane
	waiting    chain[fastPacket] // in the wheel, or among a link's applicants
}

type fastLink struct {
	applicants [2]queue[fastPacket] // for the other lanes, and for the high ones
	turn       int32                // the lane that its sender tries first, if that is a core
}

type fastLane struct {
	holder   *fastPacket // has the lane, and waits for room in its buffer
	freeFrom cycle       // after the last holder's tail
	source   *fastLane   // that the last holder came from

	buffer   queue[fastPacket] // packets that have not reserved their next link
	flits    int32             // of these
	turn     int32             // the lane that the front packet tries first
	drained  cycle             // when the last of the others has left
	draining cycle             // when it would have, had its flits followed its head closely
}

func (l *fastLink) applicantsFor(class laneClass) *queue[fastPacket] {
	return &l.applicants[class/highLanes]
}

func (m *fastModel) lanesOf(link int32) []fastLane {
	return m.lanes[link*m.lanesPerLink:][:m.lanesPerLink]
}

// freeSoon keeps a long queue from reserving beyond the calendar's horizon.
func (l *fastLane) freeSoon(now cycle) bool { return l.freeFrom <= now+pageCycles }

// step continues a packet whose cycle has come.
func (m *fastModel) step(p *fastPacket, now cycle) {
	switch lane := p.awaited; {
	case lane != nil:
		p.awaited = nil
		m.serve(lane, now)
	case p.lane == nil:
		m.launch(p, now)
	default:
		m.requestLane(p, now, now+m.allocation)
	}
}

// requestLane gives the packet the lane that is free first, taking turns among
// those that are free now. due is when it could use one that is.
func (m *fastModel) requestLane(p *fastPacket, now, due cycle) {
	id, class := p.nextLink()
	var lane *fastLane
	if p.lane == nil {
		lane = m.sendersLane(id, now)
	} else {
		lane = m.routersLane(id, class, &p.lane.turn, now)
	}
	p.due = due
	if lane == nil {
		m.links[id].applicantsFor(class).push(p, &p.waiting)
		m.block(id)
		return
	}
	if m.hasRoom(lane, p) && lane.freeSoon(now) {
		m.cross(p, id, lane, now)
		return
	}
	lane.holder = p
	m.block(id)
	m.serve(lane, now)
}

// routersLane returns nil if all lanes have holders. As in iSLIP the turn is the
// applicant's, so two often choose the same lane.
func (m *fastModel) routersLane(link int32, class laneClass, turn *int32, now cycle) (best *fastLane) {
	first, end := m.laneRange(class)
	first, end = link*m.lanesPerLink+first, link*m.lanesPerLink+end
	i, bestFrom := *turn, cycle(math.MaxInt64)
	if i < first || i >= end {
		i = first
	}
	for range end - first {
		lane := &m.lanes[i]
		i++
		if lane.holder == nil && lane.freeFrom < bestFrom {
			best, bestFrom, *turn = lane, lane.freeFrom, i
			if bestFrom <= now {
				break
			}
		}
		if i == end {
			i = first
		}
	}
	return best
}

// sendersLane picks for a core, which has no rival. Unlike a router, it passes over full lanes.
func (m *fastModel) sendersLane(link int32, now cycle) *fastLane {
	lanes, turn := m.lanesOf(link), &m.links[link].turn
	best, bestFrom := *turn, cycle(math.MaxInt64)
	for i, tried := *turn, 0; tried < len(lanes) && bestFrom > now; tried++ {
		if room := m.bufferFlits - lanes[i].flits; room > 0 && m.firstCredit(&lanes[i], room) < bestFrom {
			best, bestFrom = i, m.firstCredit(&lanes[i], room)
		}
		i = m.laneAfter(i)
	}
	*turn = m.laneAfter(best)
	return &lanes[best]
}

func (m *fastModel) laneAfter(lane int32) int32 {
	if lane+1 == m.lanesPerLink {
		return 0
	}
	return lane + 1
}

// block claims a link against all ranks, until the next packet crosses it.
func (m *fastModel) block(link int32) {
	m.blocked++
	m.claims[link] = claim{until: math.MaxInt64, rank: -1}
}

func (m *fastModel) hasRoom(lane *fastLane, p *fastPacket) bool {
	return lane.flits+p.flits <= m.bufferFlits
}

// cross moves a packet over its next link, into a lane that has room.
func (m *fastModel) cross(p *fastPacket, link int32, to *fastLane, now cycle) {
	p.passLink()
	from := p.lane
	pass := m.reserve(p, link, to, now)
	tail := pass.tail
	if from != nil {
		from.buffer.pop()
		from.flits -= p.flits
		from.drained, from.draining = tail, pass.first+cycle(p.flits-1)
	}
	p.link, p.lane, p.head, p.tail = link, to, pass.head, tail
	to.freeFrom, to.source = tail+1, from
	m.claims[link], m.queueingUntil = claim{tail + 1, p.rank}, max(m.queueingUntil, tail+1)

	if from == nil {
		m.left(p.rank, &p.packet, now, tail)
	}
	if link < m.firstEjection {
		to.flits, p.owed = to.flits+p.flits, pass.owed
		if to.buffer.empty() {
			m.wheel.add(p, now, m.routed(to, p))
		}
		to.buffer.push(p, &p.inBuffer)
	} else {
		m.ejected(p.transfer, uint64(p.flits), tail+pass.owed+p.owed)
		m.packets.put(p)
	}
	if from != nil {
		if !from.buffer.empty() {
			next := from.buffer.front()
			m.wheel.add(next, now, m.routed(from, next))
		}
		if from.holder != nil {
			m.serve(from, now)
		}
	}
}

// routed returns when the front packet of a lane knows its next link.
func (m *fastModel) routed(lane *fastLane, p *fastPacket) cycle {
	return max(p.head+m.traversal, lane.drained+1) + m.routing
}

// serve lets the packets that wait for a lane cross, as far as they can.
func (m *fastModel) serve(lane *fastLane, now cycle) {
	for p := lane.holder; p != nil && p.awaited == nil && m.hasRoom(lane, p); p = lane.holder {
		if !lane.freeSoon(now) {
			p.awaited = lane
			m.wheel.add(p, now, lane.freeFrom)
			return
		}
		link, class := p.nextLink()
		lane.holder = nil
		if applicants := m.links[link].applicantsFor(class); !applicants.empty() {
			lane.holder = applicants.pop()
		}
		m.blocked--
		m.cross(p, link, lane, now)
	}
}
