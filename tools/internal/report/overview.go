package report

import (
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/tools/internal/words"
	"github.com/coremesh/coremesh/trace/profile"
)

const (
	// overviewCells bounds the averages on a page, but for the least that each rank has.
	overviewCells    = 1 << 20
	minBins, maxBins = 16, 1 << 14
	// activityBins is the resolution of the chart of all ranks.
	activityBins = 240
)

// overview is the whole run, in averages over bins of equal length.
type overview struct {
	bins  int
	width sim.Time
	// shares holds, for each rank and bin, the parts of 255 that it computes and that it runs the library.
	shares []byte
	// activity holds the time of all ranks, in coarser bins.
	activity      []profile.Split
	activityWidth sim.Time
}

func (r *Report) overview() overview {
	width := r.Span()/sim.Time(min(max(overviewCells/len(r.Ranks), minBins), maxBins)) + 1
	o := overview{bins: int((r.Span() + width - 1) / width), width: width, activityWidth: r.Span()/activityBins + 1}
	o.activity = make([]profile.Split, (r.Span()+o.activityWidth-1)/o.activityWidth)
	row := make([]profile.Split, o.bins)
	for _, id := range r.Ranks {
		clear(row)
		for s := range r.Cores[id].Stretches(r.Start, r.End) {
			r.spread(s, row, width)
			r.spread(s, o.activity, o.activityWidth)
		}
		for _, bin := range row {
			computing := byte(255*words.Ratio(bin[profile.Computing], bin.Total()) + 0.5)
			o.shares = append(o.shares, computing, byte(255*words.Ratio(bin.Busy(), bin.Total())+0.5)-computing)
		}
	}
	return o
}

// spread adds a stretch to bins that begin with the profile.
func (r *Report) spread(s profile.Stretch, bins []profile.Split, width sim.Time) {
	s.Start, s.End = s.Start-r.Start, s.End-r.Start
	for bin := s.Start / width; s.Start < s.End; bin++ {
		end := min(s.End, (bin+1)*width)
		bins[bin][s.State] += end - s.Start
		s.Start = end
	}
}
