package noc

import (
	"math/rand/v2"
	"slices"

	"github.com/coremesh/coremesh/sim"
)

// Path is the route of a flow whose messages are timed by its owner, and never sent.
type Path struct {
	route route
	// Latency is that of one flit on the idle network.
	Latency sim.Time
	// Bottlenecks are the links at which the flow meets the most others. Any other of its links carries
	// a part of what one of these does. They are numbered from 0, among those of all paths.
	Bottlenecks []int32
}

// Paths routes some flows, given the ranks at the ends of each. It also counts their bottlenecks.
func (n *Network) Paths(flows int, ends func(flow int) (from, to int)) (paths []Path, bottlenecks int) {
	paths = slices.Repeat([]Path{{Latency: sim.Picosecond}}, flows)
	f := n.fabric
	if f == nil {
		return paths, 0
	}
	var coins rand.PCG
	entered, left := make([]bool, f.links), make([]bool, f.links)
	for flow := range paths {
		p := &paths[flow]
		from, to := ends(flow)
		f.route(&p.route, int32(from), int32(to), uint32(coins.Uint64()))
		p.Latency = f.time(f.along(&p.route) + f.signal)
		for _, r := range p.route.runs[:p.route.count] {
			entered[r.first], left[r.end()-1] = true, true
		}
	}
	// The flows on a line of links are the most where the first leaves after one has entered.
	var links []int32
	for link, grown := int32(0), false; link < f.links; link++ {
		grown = grown || entered[link]
		if grown && left[link] {
			links, grown = append(links, link), false
		}
	}
	for flow := range paths {
		p := &paths[flow]
		for _, r := range p.route.runs[:p.route.count] {
			first, _ := slices.BinarySearch(links, r.first)
			for i := first; i < len(links) && links[i] < r.end(); i++ {
				p.Bottlenecks = append(p.Bottlenecks, int32(i))
			}
		}
	}
	return paths, len(links)
}

// Hops returns the length of the route between two ranks.
func (n *Network) Hops(from, to int) int {
	var r route
	if n.fabric != nil {
		n.fabric.route(&r, int32(from), int32(to), 0)
	}
	return int(r.length)
}

// Transit returns how long a message takes on the idle network.
func (n *Network) Transit(from, to int, bytes uint64) sim.Time {
	f := n.fabric
	if f == nil {
		return sim.Picosecond
	}
	return f.time(cycle(n.Hops(from, to)-1)*f.hop() + f.signal + cycle(f.flitsOf(bytes)-1))
}

// Cargo is what a message of some size asks of each link.
type Cargo struct {
	Flits uint64
	// Tail is the time from its first flit to its last, and Occupancy that until the link can take the next message.
	Tail, Occupancy sim.Time
}

// Cargo describes a message.
func (n *Network) Cargo(bytes uint64) Cargo {
	f := n.fabric
	if f == nil {
		return Cargo{}
	}
	flits := f.flitsOf(bytes)
	return Cargo{flits, f.time(cycle(flits - 1)), f.time(cycle(flits))}
}

// FillsLinks reports whether buffers and virtual channels let messages move as a Path and a Cargo say.
func (n *Network) FillsLinks() bool {
	f := n.fabric
	return f == nil || f.packetFlits <= f.bufferFlits && f.lanesFillLinks()
}

// Count adds flits to the figures of a path's links.
func (n *Network) Count(p *Path, flits uint64) {
	if n.fabric != nil {
		n.fabric.load(&p.route, flits)
	}
}
