package profile

import (
	"cmp"
	"slices"

	"github.com/coremesh/coremesh/trace"
)

// hotspots is a list of them by place.
type hotspots struct {
	list    []*Hotspot
	byPlace map[trace.Frame]*Hotspot
}

func (h *hotspots) at(place trace.Frame) *Hotspot {
	if h.byPlace[place] == nil {
		h.byPlace[place] = &Hotspot{Place: place, ByCore: map[int32]Time{}}
		h.list = append(h.list, h.byPlace[place])
	}
	return h.byPlace[place]
}

func (h *hotspots) sorted() []*Hotspot {
	slices.SortStableFunc(h.list, func(a, b *Hotspot) int { return cmp.Compare(b.Time, a.Time) })
	return h.list
}

func (b *builder) findHotspots() {
	lines := hotspots{byPlace: map[trace.Frame]*Hotspot{}}
	bySite := make([]*Hotspot, len(b.reader.Sites))
	for id := range b.Cores {
		for _, s := range b.Cores[id].samples {
			if bySite[s.site] == nil {
				bySite[s.site] = lines.at(b.reader.Sites[s.site].Place())
			}
			line := bySite[s.site]
			line.Samples++
			line.Time += s.weight
			line.ByCore[int32(id)] += s.weight
			if b.Path.holds(int32(id), s.time) {
				line.Critical += s.weight
			}
		}
	}
	b.Lines = lines.sorted()

	functions := hotspots{byPlace: map[trace.Frame]*Hotspot{}}
	for _, line := range b.Lines {
		function := functions.at(trace.Frame{Function: line.Place.Function, Library: line.Place.Library})
		if function.Samples == 0 {
			function.Place = line.Place
		}
		function.Samples += line.Samples
		function.Time += line.Time
		function.Critical += line.Critical
		for core, time := range line.ByCore {
			function.ByCore[core] += time
		}
	}
	b.Functions = functions.sorted()
}
