package noc

import "math"

// fastModel moves whole packets, which reserve the cycles of each link in a
// calendar. Where traffic is light, a sender books a packet's whole route at
// once (see express.go). Where it is not, buffers and lanes decide, and the
// packet goes from queue to queue in the order of time (see hops.go), or
// flit by flit where whole packets cannot tell what happens (see handover.go).
// Long messages are not cut into packets at all (see streams.go).
type fastModel struct {
	*fabric
	calendar calendar
	wheel    wheel
	links    []fastLink
	lanes    []fastLane
	packets  pool[fastPacket]
	routers  *handover // nil until it is needed
	streams  *streams  // likewise

	idleFrom []cycle // by rank: when its last packet has left
	// claims tell express packets of queueing ones, which they must not overtake.
	claims        []claim // by link
	queueingUntil cycle   // no claim lasts longer, unless a packet is blocked
	blocked       int     // packets that wait for a lane or for room

	expressAllowed bool
	handsOver      bool
	trainFlits     int32
	streamFlits    uint64 // the least of a stream, for now
	singlesUntil   cycle  // no trains set out before
}

// claim says that a rank's packet queues on a link until a cycle.
type claim struct {
	until cycle
	rank  int32
}

const (
	// maxTrainFlits bounds the packets of a message that travel as one.
	maxTrainFlits = 32
	// maxExpressCycles bounds how far ahead routes are booked, and so the calendar's size.
	maxExpressCycles = 1536
)

// newFastModel leaves all to the flit model where no packet could move whole. One that
// is longer than a buffer lies in several routers at once.
func newFastModel(f *fabric) model {
	if f.packetFlits > f.bufferFlits || f.needsFlits() && !f.lanesFillLinks() {
		return newFlitModel(f)
	}
	queueing := 2 * cycle(f.lanesPerLink*max(f.packetFlits, maxTrainFlits)+pageCycles)
	m := &fastModel{
		fabric:   f,
		calendar: newCalendar(f.links, f.firstEjection, min(f.crossing(), maxExpressCycles)+queueing),
		links:    make([]fastLink, f.links),
		lanes:    make([]fastLane, f.links*f.lanesPerLink),
		idleFrom: make([]cycle, len(f.tiles)),
		claims:   make([]claim, f.links),

		handsOver: f.needsFlits(),
	}
	m.wheel = newWheel(m, m.calendar.horizon)
	m.queueingUntil, m.trainFlits, m.streamFlits = -m.calendar.horizon, f.packetFlits, math.MaxUint64
	m.expressAllowed = m.lanesFillLinks()
	if m.expressAllowed {
		m.trainFlits *= max(maxTrainFlits/f.packetFlits, 1)
		m.streamFlits = m.flitsToFill(longFills)
	}
	return m
}

// flitsToFill returns how many flits fill a link's buffers so many times.
func (m *fastModel) flitsToFill(times int32) uint64 {
	return uint64(times * m.lanesPerLink * m.bufferFlits)
}

func (m *fastModel) wake(rank int32, now cycle) {
	p := m.packets.get()
	p.rank, p.lane = rank, nil
	if at := m.idleFrom[rank]; at > now {
		m.wheel.add(p, now, at)
		return
	}
	m.launch(p, now)
}

// launch fills a blank packet from its rank's oldest message, and sends it. On a quiet
// network, several packets travel express as one train.
func (m *fastModel) launch(p *fastPacket, now cycle) {
	m.address(&p.packet, p.rank)
	if p.transfer.uncut >= m.streamFlits {
		if m.streams == nil {
			m.streams = newStreams(m)
		}
		m.streams.start(p, now)
		return
	}
	size := m.packetFlits
	if now >= m.singlesUntil && now >= m.queueingUntil+m.calendar.horizon {
		size = m.trainFlits
	}
	if m.streams != nil && len(m.streams.underWay) > 0 {
		if h := m.streams.hindranceOn(&p.route); h.pace > 0 {
			size = m.packetFlits
			from := m.streams.admit(p, h, now)
			if from > now {
				m.wheel.add(p, now, from)
				return
			}
		}
	}
	if m.expressAllowed {
		booked := m.express(p, now, p.nextFlits(size))
		if booked {
			return
		}
	}
	m.singlesUntil = now + m.calendar.horizon
	m.cut(&p.packet, p.nextFlits(m.packetFlits))
	if m.handsOver {
		if m.routers == nil {
			m.routers = newHandover(m)
		}
		m.routers.take(p, now)
		return
	}
	m.requestLane(p, now, now)
}

func (m *fastModel) count(now cycle) {
	if m.streams != nil {
		m.streams.count(now)
	}
}

// left lets a rank go on, once the cycle in which a packet's tail leaves it is known.
func (m *fastModel) left(rank int32, p *packet, now, tail cycle) {
	m.idleFrom[rank] = tail + 1
	more := m.injected(p, tail)
	if more {
		m.wake(rank, now)
	}
}
