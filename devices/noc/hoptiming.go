package noc

import "math/bits"

// passage is when a packet crosses a link. Packets that meet take turns flit by
// flit, but the calendar serves them whole, in order. Both keep the link busy alike.
type passage struct {
	first      cycle // in the calendar
	head, tail cycle
	// owed is what it adds to the tails of packets that have gone on. Their times
	// are told already, so near its receiver it arrives that much later itself.
	owed cycle
}

// reserve finds a packet's passage over a link, into a lane that has room.
func (m *fastModel) reserve(p *fastPacket, link int32, to *fastLane, now cycle) (pass passage) {
	// Each flit needs the credit of the one that went a buffer's length before it.
	room := m.bufferFlits - to.flits
	start := max(now, p.due, m.firstCredit(to, room))
	credited := to.drained - cycle(room-p.flits) + m.signal
	m.calendar.begin(now)
	if p.lane == nil {
		pass.first, pass.tail = m.calendar.reserve(link, noInput, start, p.flits)
		pass.head = pass.first
	} else {
		start = max(start, to.freeFrom+m.allocation)
		pass.first, pass.tail = m.calendar.reserve(link, p.link, start, p.flits)
		pass.head = pass.first
		if body := cycle(p.flits - 1); pass.tail > start+body {
			// The head waits for one flit of each packet before it.
			pass.head = start + cycle(uint32(pass.first-start+body)/uint32(p.flits))
			pass.owed = m.interleave(link, start, pass.tail, body)
		}
		pass.tail = max(pass.tail, p.tail+m.traversal)
	}
	pass.tail = max(pass.tail, credited)
	return pass
}

// firstCredit returns when a head can enter a lane, given the room that is left in it.
func (m *fastModel) firstCredit(lane *fastLane, room int32) cycle {
	return lane.draining - cycle(room-1) + m.signal
}

// interleave delays the tails of the packets that a newcomer meets on a link, by
// one cycle for each flit that they have left. So they keep longer the lane that they
// go to, and block longer the one that they come from. It returns what the newcomer owes.
func (m *fastModel) interleave(link int32, start, tail, body cycle) (owed cycle) {
	lanes, met, sharers := m.lanesOf(link), uint32(0), uint32(0)
	for i := range lanes {
		if lanes[i].freeFrom > start {
			met, sharers = met|1<<(i&31), sharers+1
		}
	}
	for ; met != 0; met &= met - 1 {
		lane := &lanes[bits.TrailingZeros32(met)]
		flitsLeft := (uint32(lane.freeFrom-start) + sharers - 1) / sharers
		delay := min(cycle(flitsLeft), body, tail-lane.freeFrom)
		if delay > 0 {
			m.delayTail(lane, delay)
			if lane.buffer.empty() {
				owed += delay
			}
		}
	}
	return owed
}

// delayTail slows the packet that has entered a lane last.
func (m *fastModel) delayTail(lane *fastLane, delay cycle) {
	if source := lane.source; source.drained == lane.freeFrom-1 {
		source.drained += delay
		if !source.buffer.empty() {
			next := source.buffer.front()
			next.due = max(next.due, source.drained+1+m.routing)
		}
	}
	lane.freeFrom += delay
	if !lane.buffer.empty() {
		lane.buffer.back().tail += delay
	}
}
