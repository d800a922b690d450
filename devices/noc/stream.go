package noc

import (
	"math"
	"slices"

	"github.com/coremesh/coremesh/devices/noc/internal/fluid"
)

// stream is a long message that moves as a whole, at a rate.
type stream struct {
	fluid.Flow
	packet *fastPacket // blank, but for its addressing
	routes []route     // of equal length: packets would take each as often
	links  []streamedLink
	journey
}

// journey is how far a stream has got.
type journey struct {
	flits       uint64
	counted     uint64 // in the links' figures
	began, ends cycle  // on its first link

	// At the cycle since, it had so many flits left, and this pace in flits a cycle.
	since      cycle
	left, pace float64
	solved     bool    // its pace is no first guess
	rivals     int32   // on its fullest link, when it got that pace
	lost       float64 // cycles that packets have taken from it
}

// streamedLink is one of a stream's links.
type streamedLink struct {
	*streamLink
	lostBefore float64 // its lost cycles when the stream began
	flits      cycle   // that the stream sends this way, at one a cycle
}

// findRoutes fills in the routes and their channels.
func (s *stream) findRoutes(f *fabric) {
	s.routes = s.routes[:0]
	for coins := range uint32(coinTosses) {
		var r route
		f.route(&r, s.packet.rank, int32(s.packet.transfer.To), coins)
		if !slices.Contains(s.routes, r) {
			s.routes = append(s.routes, r)
		}
	}
	s.Paths = slices.Grow(s.Paths[:0], len(s.routes))[:len(s.routes)]
	for i, r := range s.routes {
		path := s.Paths[i][:0]
		for leg, run := range r.runs[:r.count] {
			first, end := f.laneRange(r.classes[leg])
			for link := run.first; link < run.end(); link++ {
				path = append(path, fluid.Channel{ID: 2*link + int32(r.classes[leg]/highLanes), Lanes: end - first})
			}
		}
		s.Paths[i] = path
	}
}

// begin takes all that is left of the packet's message.
func (s *stream) begin(now cycle, rivals int32) {
	t := s.packet.transfer
	s.journey = journey{flits: t.uncut, began: now, since: now, left: float64(t.uncut), rivals: rivals}
	t.uncut, s.packet.last = 0, true
	s.advance(now, 1/float64(rivals+1))
}

// countRivals returns the most other streams on one of its links.
func (s *stream) countRivals() (rivals int32) {
	for _, l := range s.links {
		rivals = max(rivals, l.streams-1)
	}
	return rivals
}

// earliestEnd keeps rates that were stale for a while from overfilling a link.
func (s *stream) earliestEnd() (at cycle) {
	for _, l := range s.links {
		at = max(at, l.usedUntil+l.flits-1)
	}
	return at
}

// lastChange returns when a stream last joined or left one of its links.
func (s *stream) lastChange() (at cycle) {
	for _, l := range s.links {
		at = max(at, l.changed)
	}
	return at
}

// advance moves it on to a cycle at its old pace, and from there at a new one.
func (s *journey) advance(to cycle, pace float64) {
	s.left -= float64(s.pace * float64(to-s.since))
	s.since, s.pace = to, pace
	s.ends = to + cycle(math.Ceil(s.left/pace)) - 1
}

// makeUp puts the end off by the time that packets have taken from its worst link. They cannot stop it altogether.
func (s *stream) makeUp(now cycle) {
	const mostLost = 7.0 / 8
	lost := 0.0
	for _, l := range s.links {
		lost = max(lost, l.lost-l.lostBefore)
	}
	lost = min(lost, float64(mostLost*float64(now-s.began)))
	s.left += float64(s.pace * (lost - s.lost))
	s.lost = lost
	s.advance(now, s.pace)
}

// count makes its part of the links' figures a total, which a revised pace may have lowered.
// The figures must not depend on how often that is done, as a trace does it too.
func (s *stream) count(f *fabric, total uint64) {
	routes := uint64(len(s.routes))
	for i := range routes {
		f.load(&s.routes[i], (total+i)/routes-(s.counted+i)/routes)
	}
	s.counted = total
}

// moved returns how many flits have set out by a cycle.
func (s *journey) moved(now cycle) uint64 {
	left := s.left - float64(s.pace*float64(now-s.since))
	return s.flits - min(uint64(max(left, 0)), s.flits)
}

// byEnd is a heap of streams.
type byEnd []*stream

func (h byEnd) Len() int           { return len(h) }
func (h byEnd) Less(i, j int) bool { return h[i].ends < h[j].ends }
func (h byEnd) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *byEnd) Push(s any)        { *h = append(*h, s.(*stream)) }

func (h *byEnd) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
