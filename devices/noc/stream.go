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
	lost       float64 // cycles that packets have taken from it
}

// streamedLink is one of a stream's links.
type streamedLink struct {
	*streamLink
	lostBefore float64 // its lost cycles when the stream began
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
func (s *stream) begin(now cycle, pace float64) {
	t := s.packet.transfer
	s.journey = journey{flits: t.uncut, began: now, since: now, left: float64(t.uncut)}
	t.uncut, s.packet.last = 0, true
	s.advance(now, pace)
}

// isShared reports whether another stream uses one of its links.
func (s *stream) isShared() bool {
	return slices.ContainsFunc(s.links, func(l streamedLink) bool { return l.streams > 1 })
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

// count enters flits into the links' figures, up to a total.
func (s *stream) count(f *fabric, total uint64) {
	for i := range s.routes {
		share := (max(total, s.counted) - s.counted) / uint64(len(s.routes)-i)
		f.load(&s.routes[i], share)
		s.counted += share
	}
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
