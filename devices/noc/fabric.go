package noc

import (
	"math/rand/v2"

	"github.com/coremesh/coremesh/sim"
)

// cycle counts the network's clock.
type cycle int64

// A model moves packets over the fabric.
type model interface {
	// wake says that a rank, which had nothing to send, has a message from this cycle on.
	wake(rank int32, now cycle)
	// count loads the links with all that has set out by a cycle.
	count(now cycle)
}

// fabric is what the models share: links and routes, a router's timing, and
// the cutting of messages into packets.
type fabric struct {
	plan
	pipeline
	network *Network
	model   model

	firstInjection, firstEjection, links int32

	flitBytes    uint64
	packetFlits  int32
	bufferFlits  int32
	lanesPerLink int32

	outboxes []queue[transfer] // by rank
	// loadSteps holds each link's flits less the previous link's, so a run costs two additions.
	loadSteps []uint64
	coins     rand.PCG
}

// pipeline gives the cycles of a router's stages. Time is told by the cycles in
// which a flit is granted its links.
type pipeline struct {
	traversal  cycle // from a grant to the flit's arrival in the next buffer
	routing    cycle // from a head's reaching the front of its buffer to its request for a lane
	allocation cycle // from getting a lane to asking for the link
	// signal is the time along a link alone: for a credit, and from a route's last
	// grant to delivery, which makes up for the switch that the first link lacks.
	signal cycle
}

// newPipeline drops stages as faster routers do: first routing, by look-ahead,
// then lane allocation, by speculation, then the switch's own cycle.
func newPipeline(c Config) pipeline {
	router, link := cycle(c.RouterDelay), cycle(c.LinkDelay)
	return pipeline{
		traversal:  min(router, 2) + link,
		routing:    max(router-3, 0),
		allocation: min(max(router-2, 0), 1),
		signal:     1 + link,
	}
}

// hop returns the cycles from a head's grant to its next, on an idle network.
func (p *pipeline) hop() cycle { return p.traversal + p.routing + p.allocation }

// progress is how far a message has got.
type progress struct {
	inOutbox   chain[transfer]
	ready      cycle
	uncut      uint64 // flits that are in no packet yet
	unfinished uint64 // flits whose arrival is not known yet
	arrival    cycle  // the latest known
}

// packet is a piece of a message, with the route that is left to it.
type packet struct {
	transfer *transfer
	flits    int32
	last     bool // of its message
	leg      uint8
	route    route
}

func newFabric(n *Network, c Config, p plan) *fabric {
	cores, between := int32(len(p.tiles)), p.topology.links()
	f := &fabric{
		plan:           p,
		pipeline:       newPipeline(c),
		network:        n,
		firstInjection: between,
		firstEjection:  between + cores,
		links:          between + 2*cores,
		flitBytes:      uint64(c.LinkWidth / 8),
		packetFlits:    int32(c.PacketFlits),
		bufferFlits:    int32(c.BufferFlits),
		lanesPerLink:   int32(c.VirtualChannels),
		outboxes:       make([]queue[transfer], cores),
	}
	f.loadSteps = make([]uint64, f.links+1)
	f.model = p.newModel(f)
	return f
}

func (f *fabric) time(c cycle) sim.Time { return f.network.clock.Time(uint64(c)) }

func (f *fabric) crossing() cycle { return cycle(f.topology.diameter()+1)*f.hop() + f.signal }

// along returns the cycles from a flit's first link to its last, on the idle network.
func (f *fabric) along(r *route) cycle { return cycle(r.length-1) * f.hop() }

// laneRange returns the lanes of a class, counted within a link.
func (f *fabric) laneRange(class laneClass) (first, end int32) {
	switch class {
	case lowLanes:
		return 0, (f.lanesPerLink + 1) / 2
	case highLanes:
		return (f.lanesPerLink + 1) / 2, f.lanesPerLink
	}
	return 0, f.lanesPerLink
}

// fewestLanes returns how many of a link's lanes any packet can choose from.
func (f *fabric) fewestLanes() cycle {
	if f.topology.splitsLanes() {
		return cycle(f.lanesPerLink / 2)
	}
	return cycle(f.lanesPerLink)
}

func (f *fabric) flitsOf(bytes uint64) uint64 { return (max(bytes, 1)-1)/f.flitBytes + 1 }

func (f *fabric) send(t *transfer) {
	flits := f.flitsOf(t.Bytes)
	t.ready, t.uncut, t.unfinished, t.arrival = cycle(f.network.clock.Cycles(t.sentAt)), flits, flits, 0
	outbox := &f.outboxes[t.From]
	idle := outbox.empty()
	outbox.push(t, &t.inOutbox)
	if idle {
		f.model.wake(int32(t.From), t.ready)
	}
}

// address points p at the rank's oldest message, and routes it.
func (f *fabric) address(p *packet, rank int32) {
	t := f.outboxes[rank].front()
	p.transfer, p.leg = t, 0
	f.route(&p.route, rank, int32(t.To), uint32(f.coins.Uint64()))
}

// route makes r lead from one rank to another.
func (f *fabric) route(r *route, from, to int32, coins uint32) {
	r.count, r.length = 0, 0
	r.add(f.firstInjection+from, 1, allLanes)
	f.topology.extend(r, f.tiles[from], f.tiles[to], coins)
	r.add(f.firstEjection+to, 1, allLanes)
}

// nextFlits returns the size of the next piece of p's message.
func (p *packet) nextFlits(limit int32) int32 { return int32(min(p.transfer.uncut, uint64(limit))) }

// followsOwn reports whether an earlier packet of p's message is still on its way.
func (p *packet) followsOwn() bool { return p.transfer.uncut != p.transfer.unfinished }

// cut moves flits from the message into the addressed packet.
func (f *fabric) cut(p *packet, flits int32) {
	p.flits = flits
	p.transfer.uncut -= uint64(flits)
	p.last = p.transfer.uncut == 0
	f.load(&p.route, uint64(flits))
}

// load counts flits on each link of a route.
func (f *fabric) load(route *route, flits uint64) {
	for _, r := range route.runs[:route.count] {
		f.loadSteps[r.first] += flits
		f.loadSteps[r.end()] -= flits
	}
}

// injected takes the cycle of a packet's tail on its first link, and reports
// whether its sender has more to send.
func (f *fabric) injected(p *packet, tail cycle) (more bool) {
	if !p.last {
		return true
	}
	outbox := &f.outboxes[p.transfer.From]
	outbox.pop().departAt(f.time(tail + 1))
	return !outbox.empty()
}

// ejected takes the cycle in which the last of some flits of a message is on its last link.
func (f *fabric) ejected(t *transfer, flits uint64, tail cycle) {
	t.arrival = max(t.arrival, tail+f.signal)
	t.unfinished -= flits
	if t.unfinished == 0 {
		t.arriveAt(f.time(t.arrival))
	}
}

// nextLink returns the link that the packet's head needs now.
func (p *packet) nextLink() (int32, laneClass) {
	return p.route.runs[p.leg].first, p.route.classes[p.leg]
}

// passLink drops that link from the route.
func (p *packet) passLink() {
	r := &p.route.runs[p.leg]
	r.first++
	r.count--
	if r.count == 0 {
		p.leg++
	}
}
