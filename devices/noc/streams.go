package noc

import (
	"container/heap"
	"math"
	"slices"

	"github.com/coremesh/coremesh/devices/noc/internal/fluid"
	"github.com/coremesh/coremesh/sim"
)

// streams moves the fast model's long messages, at a cost that does not grow with their length.
// One that has its links to itself takes what its packets would. Others get the rates at which
// packets would settle. These are found again soon after streams have met or parted, for many such
// changes at once, and then count from the change on.
type streams struct {
	model    *fastModel
	solver   *fluid.Solver
	links    []streamLink
	underWay byEnd
	spare    pool[stream]
	shared   []*stream     // scratch
	flows    []*fluid.Flow // of those

	long int // of those under way

	lastChange cycle
	solveAt    cycle
	alarm      cycle // of the event that counts; others are stale

	backlogs []cycle // by rank: when the packets that it has sent among streams will have got through
}

// streamLink is what streams know of a link.
type streamLink struct {
	streams int32
	changed cycle
	// usedUntil is the end of its last pause, plus a cycle for each flit of the streams that have ended since.
	usedUntil cycle
	// load is in flits a cycle, and service in the cycles that a flit takes while the links ahead are busy.
	load, service float64
	lost          float64 // cycles that packets have taken from its streams, in all
	waiting       queue[fastPacket]
}

const (
	never = cycle(math.MaxInt64)
	// longFills is how often a long message fills a link's buffers. In a shorter one, the filling
	// and draining of queues matter too much.
	longFills = 32
	// While a long message is under way, shorter ones are streams too, down to companyFills.
	// Streams and packets share a link less truly than either do among themselves.
	companyFills = 2
	// maxLinkStreams bounds the work of finding rates. Further streams, which would hardly move, wait.
	maxLinkStreams = 128
	// patience is the part of a stream's duration for which those that it meets or leaves may keep their old rates.
	patience = 0.25
)

func newStreams(m *fastModel) *streams {
	return &streams{
		model: m, solver: fluid.NewSolver(m.fabric.links, m.lockStep), links: make([]streamLink, m.fabric.links),
		solveAt: never, alarm: never, backlogs: make([]cycle, len(m.tiles)),
	}
}

// start sends the message that a blank packet is addressed to.
func (all *streams) start(p *fastPacket, now cycle) {
	s := all.spare.get()
	s.packet = p
	s.findRoutes(all.model.fabric)
	all.findLinks(s)
	for _, l := range slices.Backward(s.links) {
		if l.streams == maxLinkStreams {
			l.waiting.push(p, &p.waiting)
			all.spare.put(s)
			return
		}
	}
	rivals := all.occupy(s, now, 1)
	s.begin(now, rivals)
	all.countLong(s, 1)
	heap.Push(&all.underWay, s)
	if rivals > 0 {
		all.change(now, float64(s.flits))
	}
	all.arm()
}

// countLong follows a stream's start, or with -1 its end.
func (all *streams) countLong(s *stream, change int) {
	m := all.model
	if s.flits >= m.flitsToFill(longFills) {
		all.long += change
	}
	m.streamFlits = m.flitsToFill(longFills)
	if all.long > 0 {
		m.streamFlits = m.flitsToFill(companyFills)
	}
}

// findLinks lists each link of a stream's paths once. Paths can meet only at the same step.
func (all *streams) findLinks(s *stream) {
	s.links = s.links[:0]
	share := cycle(s.packet.transfer.uncut) / cycle(len(s.Paths))
	for step := range s.Paths[0] {
		first := len(s.links)
		for _, path := range s.Paths {
			l := &all.links[path[step].ID/2]
			if i := slices.IndexFunc(s.links[first:], func(listed streamedLink) bool { return listed.streamLink == l }); i >= 0 {
				s.links[first+i].flits += share
			} else {
				s.links = append(s.links, streamedLink{l, l.lost, share})
			}
		}
	}
}

// occupy adds a stream to its links, or with -1 takes it off. It returns the most others on one.
func (all *streams) occupy(s *stream, now cycle, change int32) (rivals int32) {
	for _, l := range s.links {
		if l.streams == 0 {
			l.load, l.service, l.usedUntil = 1, 1, max(l.usedUntil, now)
		}
		rivals = max(rivals, min(l.streams, l.streams+change))
		l.streams += change
		l.changed = now
	}
	return rivals
}

// change notes that a stream of some duration has met or left others.
func (all *streams) change(now cycle, duration float64) {
	all.lastChange, all.solveAt = now, min(all.solveAt, now+cycle(duration*patience))
}

func (all *streams) arm() {
	if len(all.underWay) == 0 {
		all.solveAt = never
		return
	}
	if at := min(all.solveAt, all.underWay[0].ends); at < all.alarm {
		all.alarm = at
		all.model.network.events.Post(all.model.time(at), all)
	}
}

// Fire finds new rates, or ends streams.
func (all *streams) Fire(at sim.Time) {
	now := all.alarm
	if now == never || all.model.time(now) != at {
		return
	}
	if now >= all.solveAt {
		all.solve(now)
	}
	for len(all.underWay) > 0 && all.underWay[0].ends <= now {
		s := all.underWay[0]
		s.makeUp(now)
		s.ends = max(s.ends, s.earliestEnd())
		if s.ends > now {
			heap.Fix(&all.underWay, 0)
		} else {
			heap.Pop(&all.underWay)
			all.finish(s, now)
		}
	}
	all.alarm = never
	all.arm()
}

// finish takes the cycle in which a stream's tail leaves its sender.
func (all *streams) finish(s *stream, now cycle) {
	m, p := all.model, s.packet
	for _, l := range s.links {
		l.usedUntil += l.flits
	}
	rivals := all.occupy(s, now, -1)
	if rivals > 0 {
		// Those that are left speed up as their crowd thins.
		thinned := min(float64(rivals+1)/float64(s.rivals+1), 1)
		all.change(now, thinned*float64(s.flits)/s.pace)
	}
	all.countLong(s, -1)
	s.count(m.fabric, s.flits)
	m.left(p.rank, &p.packet, now, now)
	m.ejected(p.transfer, s.flits, now+m.along(&p.route))
	m.packets.put(p)
	for _, l := range s.links {
		for l.streams < maxLinkStreams && !l.waiting.empty() {
			all.start(l.waiting.pop(), now)
		}
	}
	all.spare.put(s)
}

func (all *streams) solve(now cycle) {
	all.solveAt, all.shared, all.flows = never, all.shared[:0], all.flows[:0]
	for _, s := range all.underWay {
		s.rivals = s.countRivals()
		if s.pace < 1 || s.rivals > 0 {
			all.shared, all.flows = append(all.shared, s), append(all.flows, &s.Flow)
		}
	}
	all.solver.Solve(all.flows)
	for _, s := range all.shared {
		// A change further off reaches it through the queues of others.
		from := s.lastChange()
		if s.solved && from <= s.since {
			from = all.lastChange
		}
		s.advance(max(from, s.since), s.Rate)
		s.makeUp(now)
		s.solved = true
		for _, path := range s.Paths {
			for _, c := range path {
				l := &all.links[c.ID/2]
				l.load, l.service = all.solver.State(c.ID)
			}
		}
	}
	heap.Init(&all.underWay)
}

// count brings the links' figures up to a cycle.
func (all *streams) count(now cycle) {
	for _, s := range all.underWay {
		s.count(all.model.fabric, s.moved(now))
	}
}
