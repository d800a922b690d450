// Package fluid finds the rates at which endless flows settle in a network of wormhole routers.
//
// Routers do not share links fairly among flows. An output serves in turn the virtual channels,
// called lanes here, that wait for it. So a flow's share halves at each merge, and a packet
// that waits blocks those behind it, wherever they go. Three equations say so, in cycles a flit:
//
//	wait    = service × contenders
//	service = the mean wait for the next channels, over the lanes that can wait at once; at least 1
//	rate    = 1 / the service of the flow's first channel
//
// Contenders are the lanes that wait for a channel. They grow while it is offered more than it
// serves, and else fall. A fixed number of rounds comes near that balance.
//
// Every product is rounded before it is added, so that all hosts find the same rates.
package fluid

import "math"

// These were fitted to the flit model, on a mesh of 64 routers.
const (
	rounds = 16
	// gain is how strongly contenders follow an excess. More makes long routes oscillate.
	gain = 0.5
	// fewestContenders is a part of a channel's lanes: under load, packets also queue for links that are not quite full.
	fewestContenders = 0.75
	// routing is what a lane loses between two packets, spread over their flits.
	routing = 0.25
)

// Channel is some of a link's lanes. IDs 2n and 2n+1 share link n.
type Channel struct {
	ID    int32
	Lanes int32
}

// Flow is an endless supply of flits, which are spread evenly over some paths. These begin with
// one channel that no other flow uses. The paths of all flows together must form no cycle.
type Flow struct {
	Paths [][]Channel
	// Rate is the answer, in flits a cycle.
	Rate float64
}

// Solver keeps its memory from one question to the next.
type Solver struct {
	graph
	// lockStep is, by number of lanes, the service of a channel whose inputs take turns.
	lockStep func(lanes int32) float64
}

// NewSolver is for links that are numbered from 0. Where inputs merge, a channel of so many lanes
// takes at least lockStep cycles for a flit.
func NewSolver(links int32, lockStep func(lanes int32) float64) *Solver {
	return &Solver{graph{places: make([]int32, 2*links)}, lockStep}
}

// Solve sets the rate of each flow.
func (s *Solver) Solve(flows []*Flow) {
	s.build(flows)
	s.guess(flows)
	for round := range rounds {
		s.tally(flows)
		for _, place := range s.downstreamFirst {
			s.balance(&s.channels[place], round > 0)
		}
		for _, p := range s.paths {
			flows[p.flow].Rate = 1 / s.channels[p.source].service
		}
	}
	s.tally(flows)
	s.limit(flows)
}

// guess starts from the most contention, and from equal shares of each flow's busiest channel.
func (s *Solver) guess(flows []*Flow) {
	for _, f := range flows {
		f.Rate = 1
	}
	s.tally(flows)
	for _, p := range s.paths {
		f := flows[p.flow]
		for _, t := range s.turnsOf(p) {
			f.Rate = min(f.Rate, 1/s.channels[s.turns[t].to].load)
		}
	}
	for _, place := range s.downstreamFirst {
		c := &s.channels[place]
		c.contenders, c.leastService = c.inputLanes, 1
		if c.inputs > 1 {
			c.leastService = s.lockStep(int32(c.lanes))
		}
	}
}

// tally adds up the flows on each turn and channel.
func (s *Solver) tally(flows []*Flow) {
	for i := range s.turns {
		s.turns[i].rate = 0
	}
	for i := range s.channels {
		s.channels[i].load = 0
	}
	for _, p := range s.paths {
		rate := float64(flows[p.flow].Rate * p.share)
		s.channels[p.source].load += rate
		for _, t := range s.turnsOf(p) {
			s.turns[t].rate += rate
		}
	}
	for _, t := range s.turns {
		s.channels[t.to].load += t.rate
	}
}

// balance renews a channel from those that follow it.
func (s *Solver) balance(c *channel, adapt bool) {
	waiting := 0.0 // lanes, by Little's law
	for i := c.firstTurn; i != none; i = s.turns[i].next {
		t := &s.turns[i]
		waiting += float64(t.rate * (s.channels[t.to].wait + routing))
	}
	c.service = clamp(waiting/(c.load*(c.lanes+routing)), s.unblockedService(c), slowestService)
	if adapt {
		offered := float64(c.load * c.service)
		c.contenders = clamp(c.contenders*(1+gain*(offered-1)/(offered+1)), fewestContenders*c.lanes, c.inputLanes)
	}
	c.wait = float64(c.service * c.contenders)
}

// clamp is for positive numbers, which are in the order of their bits. That spares the care of min and max for NaNs.
func clamp(x, low, high float64) float64 {
	return math.Float64frombits(min(max(math.Float64bits(x), math.Float64bits(low)), math.Float64bits(high)))
}

// slowestService keeps a rate from vanishing, after hundreds of merges.
const slowestService = 1 << 24

// unblockedService leaves the link's other channel what it carries, up to a half.
func (s *Solver) unblockedService(c *channel) float64 {
	if c.sibling == none {
		return c.leastService
	}
	return max(c.leastService, 1/max(1-s.channels[c.sibling].load, 0.5))
}

// limit slows the flows on a link that the last round has left with more than it can carry.
func (s *Solver) limit(flows []*Flow) {
	for _, p := range s.paths {
		f, rate := flows[p.flow], 1/s.channels[p.source].service
		for _, t := range s.turnsOf(p) {
			c := &s.channels[s.turns[t].to]
			f.Rate = min(f.Rate, rate/(c.load*s.unblockedService(c)))
		}
	}
}

// State returns the flits that a channel carries in a cycle, and the cycles that it needs for
// one. The flows of the last question must have used it.
func (s *Solver) State(id int32) (load, service float64) {
	c := &s.channels[s.places[id]]
	return c.load, c.service
}
