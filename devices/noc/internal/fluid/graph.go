package fluid

import "slices"

// graph holds the channels that some flows use, and the turns from one to the next.
// A place is an index into channels.
type graph struct {
	places          []int32 // by ID; stale unless that place has the ID
	channels        []channel
	turns           []turn
	paths           []path
	steps           []int32 // the turns of all paths
	downstreamFirst []int32 // places
}

const none = -1

type channel struct {
	id, sibling, firstTurn int32
	inputs, listedInputs   int16
	lanes, inputLanes      float64

	load, leastService, service, contenders, wait float64
}

type turn struct {
	to, next int32 // a place; the next turn from the same channel
	rate     float64
}

type path struct {
	flow, source       int32
	firstStep, endStep int32
	share              float64 // of its flow
}

func (g *graph) turnsOf(p path) []int32 { return g.steps[p.firstStep:p.endStep] }

func (g *graph) build(flows []*Flow) {
	g.channels, g.turns, g.paths, g.steps = g.channels[:0], g.turns[:0], g.paths[:0], g.steps[:0]
	for i, f := range flows {
		for _, channels := range f.Paths {
			g.addPath(int32(i), channels, 1/float64(len(f.Paths)))
		}
	}
	g.order()
}

func (g *graph) addPath(flow int32, channels []Channel, share float64) {
	p := path{flow: flow, source: g.add(channels[0]), firstStep: int32(len(g.steps)), share: share}
	from := p.source
	for _, c := range channels[1:] {
		to := g.add(c)
		g.steps, from = append(g.steps, g.join(from, to)), to
	}
	p.endStep = int32(len(g.steps))
	g.paths = append(g.paths, p)
}

func (g *graph) find(id int32) (place int32) {
	place = g.places[id]
	if int(place) < len(g.channels) && g.channels[place].id == id {
		return place
	}
	return none
}

// add returns a channel's place, which is new unless it has one.
func (g *graph) add(c Channel) int32 {
	if place := g.find(c.ID); place != none {
		return place
	}
	place, sibling := int32(len(g.channels)), g.find(c.ID^1)
	if sibling != none {
		g.channels[sibling].sibling = place
	}
	g.places[c.ID] = place
	g.channels = append(g.channels, channel{id: c.ID, sibling: sibling, firstTurn: none, lanes: float64(c.Lanes)})
	return place
}

// join returns the turn between two places, likewise.
func (g *graph) join(from, to int32) int32 {
	input, output := &g.channels[from], &g.channels[to]
	for i := input.firstTurn; i != none; i = g.turns[i].next {
		if g.turns[i].to == to {
			return i
		}
	}
	g.turns = append(g.turns, turn{to: to, next: input.firstTurn})
	input.firstTurn = int32(len(g.turns) - 1)
	output.inputs++
	output.inputLanes += input.lanes
	return input.firstTurn
}

// order lists each channel before all that lead to it. It goes by breadth, so that neighbours in
// the list seldom depend on each other, and the host can work on several at once.
func (g *graph) order() {
	listed := g.downstreamFirst[:0]
	for place, c := range g.channels {
		if c.inputs == 0 {
			listed = append(listed, int32(place))
		}
	}
	for done := 0; done < len(listed); done++ {
		for i := g.channels[listed[done]].firstTurn; i != none; i = g.turns[i].next {
			to := &g.channels[g.turns[i].to]
			to.listedInputs++
			if to.listedInputs == to.inputs {
				listed = append(listed, g.turns[i].to)
			}
		}
	}
	slices.Reverse(listed)
	g.downstreamFirst = listed
}
