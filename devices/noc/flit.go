package noc

import (
	"github.com/coremesh/coremesh/sim"
)

// flitModel steps wormhole routers with input buffers, virtual channels and
// credits through every cycle in which a flit is under way. It visits only the
// lanes that hold one.
type flitModel struct {
	*fabric
	links []flitLink
	lanes []flitLane

	now      cycle // the next to be stepped
	stepping bool
	underWay int // flits

	injectors []injector // ranks with something to send
	arrivals  delayLine[*flit]
	credits   delayLine[int32] // lanes
	routed    delayLine[int32] // lanes whose front packet knows its next link
	contested []int32          // links that packets want a lane of
	switching []int32          // lanes with a flit and a lane to send it to
	requests  []switchRequest  // scratch

	packets pool[packet]
	flits   pool[flit]

	handover *handover // nil unless the fast model has the rest of the traffic
}

type flit struct {
	inBuffer   chain[flit]
	packet     *packet
	lane       int32 // that it is in, or travels to
	head, tail bool
}

type flitLink struct {
	applicants []int32 // lanes whose front packets want a lane of this link
	output     arbiter // among the links that feed it
	input      arbiter // among the links that it feeds
	nextLane   int32   // whose turn it is
}

// flitLane is a virtual channel.
type flitLane struct {
	// At the link's start:
	held    bool    // by a packet whose tail is not sent
	unfreed int32   // flits sent and not yet credited
	grants  arbiter // among applicants

	// At its end:
	buffer  queue[flit]
	accepts arbiter // among the lanes granted to it
	link    int32   // its own
	onward  int32   // the lane that the front packet holds
	usable  cycle   // when onward can first be used
}

// injector is a rank's interface to its router. It sends one packet at a time.
type injector struct {
	rank       int32
	packet     *packet
	lane       int32
	from       cycle // before which it sends nothing
	lanePicked bool
	sent       int32 // of the packet's flits
}

func newFlitModel(f *fabric) model { return newRouters(f) }

func newRouters(f *fabric) *flitModel {
	return &flitModel{fabric: f, links: make([]flitLink, f.links), lanes: make([]flitLane, f.links*f.lanesPerLink)}
}

func (m *flitModel) wake(rank int32, now cycle) { m.start(injector{rank: rank, from: now}) }

// count has nothing to add: packets count as they are cut.
func (m *flitModel) count(cycle) {}

func (m *flitModel) start(in injector) {
	m.injectors = append(m.injectors, in)
	if !m.stepping {
		m.stepping, m.now = true, in.from
		m.network.events.Post(m.time(m.now+1), m)
	}
}

// Fire steps the cycle that has just ended, all of whose messages are known.
func (m *flitModel) Fire(sim.Time) {
	for m.credits.ready(m.now) {
		m.lanes[m.credits.take()].unfreed--
	}
	for m.arrivals.ready(m.now) {
		m.receive(m.arrivals.take())
	}
	for m.routed.ready(m.now) {
		m.apply(m.routed.take())
	}
	m.allocateLanes()
	m.allocateSwitches()
	m.injectors = keep(m.injectors, m.inject)
	m.now++
	if m.handover != nil {
		m.handover.resumeSenders()
	}
	m.stepping = m.underWay > 0 || len(m.injectors) > 0
	if m.stepping {
		m.network.events.Post(m.time(m.now+1), m)
	}
}

// keep calls step once for each item, and keeps in order those for which it is true.
func keep[T any](items []T, step func(*T) bool) []T {
	kept := items[:0]
	for i := range items {
		goesOn := step(&items[i])
		if goesOn {
			kept = append(kept, items[i])
		}
	}
	return kept
}

// inject sends a rank's next flit if it can, and reports whether there are more.
func (m *flitModel) inject(in *injector) bool {
	if !in.lanePicked {
		m.startPacket(in)
	}
	if !in.lanePicked || !m.hasCredit(in.lane) {
		return true
	}
	p, f := in.packet, m.flits.get()
	in.sent++
	f.packet, f.head, f.tail = p, in.sent == 1, in.sent == p.flits
	m.underWay++
	m.transmit(f, in.lane)
	if !f.tail {
		return true
	}
	in.packet, in.lanePicked = nil, false
	if m.handover != nil {
		m.handover.injected = append(m.handover.injected, sentPacket{in.rank, p})
		return false
	}
	return m.injected(p, m.now)
}

// startPacket picks a lane for the next packet, if one is ready and a lane has room.
func (m *flitModel) startPacket(in *injector) {
	if max(in.from, m.outboxes[in.rank].front().ready) > m.now {
		return
	}
	link := m.firstInjection + in.rank
	turn := &m.links[link].output.turn
	for range m.lanesPerLink {
		in.lane = link*m.lanesPerLink + *turn
		*turn = (*turn + 1) % m.lanesPerLink
		if m.hasCredit(in.lane) {
			if in.packet == nil {
				in.packet = m.packets.get()
				m.address(in.packet, in.rank)
				m.cut(in.packet, in.packet.nextFlits(m.packetFlits))
			}
			in.lanePicked, in.sent = true, 0
			m.take(in.lane, in.packet)
			return
		}
	}
}

// take gives a packet a lane of its next link.
func (m *flitModel) take(lane int32, p *packet) {
	m.lanes[lane].held = true
	m.lanes[lane].link, _ = p.nextLink()
	p.passLink()
}

func (m *flitModel) hasCredit(lane int32) bool { return m.lanes[lane].unfreed < m.bufferFlits }

func (m *flitModel) transmit(f *flit, to int32) {
	lane := &m.lanes[to]
	lane.unfreed++
	lane.held = !f.tail
	f.lane = to
	m.arrivals.put(m.now+m.traversal, f)
	if f.tail && lane.link >= m.firstEjection {
		m.ejected(f.packet.transfer, uint64(f.packet.flits), m.now)
		m.packets.put(f.packet)
	}
}

func (m *flitModel) receive(f *flit) {
	lane := &m.lanes[f.lane]
	if lane.link >= m.firstEjection {
		m.credits.put(m.now+m.signal, f.lane)
		m.flits.put(f)
		m.underWay--
		return
	}
	if lane.buffer.empty() {
		if f.head {
			m.routed.put(m.now+m.routing, f.lane)
		} else {
			m.switching = append(m.switching, f.lane)
		}
	}
	lane.buffer.push(f, &f.inBuffer)
}

// forward sends a lane's front flit on, and reports whether the same packet has another there.
func (m *flitModel) forward(from int32) bool {
	lane := &m.lanes[from]
	f := lane.buffer.pop()
	m.credits.put(m.now+m.signal, from)
	if f.tail && m.handover != nil {
		m.handover.passed(lane.link, m.lanes[lane.onward].link)
	}
	m.transmit(f, lane.onward)
	if lane.buffer.empty() {
		return false
	}
	if f.tail {
		m.routed.put(m.now+1+m.routing, from)
	}
	return !f.tail
}
