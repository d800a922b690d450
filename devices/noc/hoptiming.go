package noc

// reserve returns the cycles of a packet's head and tail on a link.
func (m *fastModel) reserve(p *fastPacket, link int32, to *fastLane, now cycle) (head, tail cycle) {
	// Each flit needs the credit of the one that went a buffer's length before it.
	room := m.bufferFlits - to.flits
	if p.flits > m.packetFlits {
		room = room * p.flits / m.packetFlits
	}
	start := max(now, p.due, to.draining-cycle(room-1)+m.signal)
	credited := to.drained - cycle(room-p.flits) + m.signal
	m.calendar.begin(now)
	if p.lane == nil {
		head, tail = m.calendar.reserve(link, noInput, start, p.flits)
	} else {
		// A router's input sends one flit in a cycle, whichever link it is for.
		start = max(start, to.freeFrom+m.allocation)
		head, tail = m.calendar.reserve(link, m.inputRow(p.link), start, p.flits)
		// Packets that meet take turns flit by flit, which delays both tails by
		// their overlap. The other's times are settled, so this one bears both.
		body := cycle(p.flits - 1)
		tail = max(tail+min(tail-body-start, body), p.tail+m.traversal)
	}
	return head, max(tail, credited, head+m.stretch(p.flits, link))
}

// inputRow returns the calendar's row for the router input at the end of a link.
func (m *fastModel) inputRow(link int32) int32 { return m.fabric.links + link }

// stretch returns the least cycles from head to tail. A packet that is longer
// than a buffer waits for credits, the first of which comes when its head has
// passed the next router.
func (m *fastModel) stretch(flits, link int32) cycle {
	if flits <= m.bufferFlits || m.packetFlits <= m.bufferFlits {
		return cycle(flits - 1)
	}
	buffer, body := cycle(m.bufferFlits), cycle(flits-1)
	stall := max(m.traversal+m.signal-buffer, 0)
	firstStall := max(m.hop()+m.signal-buffer, 0)
	if link >= m.firstEjection {
		firstStall = stall
	}
	return body + firstStall + (body/buffer-1)*stall
}
