package noc

import (
	"cmp"
	"slices"

	"github.com/coremesh/coremesh/sim"
)

// Stats is the network's part of a result file.
type Stats struct {
	Columns int     `json:"columns"` // 0 on the ideal network
	Rows    int     `json:"rows"`
	Latency Latency `json:"latency"`
	// Links lists the links that were used. A packet counts on its whole route once it sets out.
	Links []LinkLoad `json:"links"`
	// Traffic lists the pairs of ranks that exchanged messages, by sender and
	// then receiver. Unlisted sums those that came after the list was full.
	Traffic  []PairTraffic `json:"traffic"`
	Unlisted Volume        `json:"unlisted_traffic"`
}

// Latency describes the time from Send to delivery, over all delivered messages.
type Latency struct {
	Messages uint64 `json:"messages"`
	Min      int64  `json:"min_ps"`
	Mean     int64  `json:"mean_ps"`
	Max      int64  `json:"max_ps"`
}

// LinkKind says what a link joins.
type LinkKind string

const (
	RouterLink    LinkKind = "router" // from a router to a router
	InjectionLink LinkKind = "inject" // from a rank to its tile
	EjectionLink  LinkKind = "eject"  // from a tile to its rank
)

// LinkLoad is the use of one link, which is busy for one cycle with each flit.
type LinkLoad struct {
	Kind  LinkKind `json:"kind"`
	From  int      `json:"from"`
	To    int      `json:"to"`
	Flits uint64   `json:"flits"`
}

// Volume is an amount of traffic.
type Volume struct {
	Messages uint64 `json:"messages"`
	Bytes    uint64 `json:"bytes"`
}

// PairTraffic is what one rank sent to another.
type PairTraffic struct {
	From int `json:"from"`
	To   int `json:"to"`
	Volume
}

// Stats returns the figures so far.
func (n *Network) Stats() Stats {
	pairs := n.pairs.all()
	stats := Stats{Latency: n.latency.summary(), Links: []LinkLoad{}, Traffic: make([]PairTraffic, 0, len(pairs)), Unlisted: n.pairs.unlisted}
	slices.SortFunc(pairs, func(a, b *pair) int { return cmp.Compare(a.key, b.key) })
	for _, p := range pairs {
		if from, to := p.ranks(); p.listed {
			stats.Traffic = append(stats.Traffic, PairTraffic{from, to, Volume{p.messages, p.bytes}})
		}
	}
	if f := n.fabric; f != nil {
		f.model.count(cycle(n.clock.Cycles(n.events.Now)))
		shape := f.topology.shape()
		stats.Columns, stats.Rows = int(shape.columns), int(shape.rows)
		stats.Links = make([]LinkLoad, 0, f.links)
		var flits uint64
		for link := range f.links {
			flits += f.loadSteps[link]
			if flits != 0 {
				kind, from, to := f.describe(link)
				stats.Links = append(stats.Links, LinkLoad{kind, int(from), int(to), flits})
			}
		}
	}
	return stats
}

func (f *fabric) describe(link int32) (kind LinkKind, from, to int32) {
	if rank := link - f.firstEjection; rank >= 0 {
		return EjectionLink, f.tiles[rank], rank
	}
	if rank := link - f.firstInjection; rank >= 0 {
		return InjectionLink, rank, f.tiles[rank]
	}
	from, to = f.topology.ends(link)
	return RouterLink, from, to
}

type latencyTally struct {
	count       uint64
	least, most sim.Time
	sum         float64 // an integer could overflow
}

func (l *latencyTally) add(latency sim.Time) {
	if l.count == 0 || latency < l.least {
		l.least = latency
	}
	l.most = max(l.most, latency)
	l.sum += float64(latency)
	l.count++
}

func (l *latencyTally) summary() Latency {
	return Latency{l.count, int64(l.least), int64(l.sum / float64(max(l.count, 1))), int64(l.most)}
}
