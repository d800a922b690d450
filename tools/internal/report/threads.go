package report

import (
	"fmt"

	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/tools/internal/words"
	"github.com/coremesh/coremesh/trace/profile"
)

const shownThreads, threadBins = 128, 960

func threadName(t profile.Thread) string { return fmt.Sprintf("%d of rank %d", t.Number, t.Core) }

// threadStrip is a thread's time over the whole run.
type threadStrip struct {
	Name string `json:"name"`
	// Shares holds, for each bin of time, the parts of 255 that it spends in each state.
	Shares []byte `json:"shares"`
}

// threadStrips returns those of the first threads.
func (r *Report) threadStrips() (strips []threadStrip) {
	width := r.Span()/threadBins + 1
	for _, t := range r.Threads[:min(len(r.Threads), shownThreads)] {
		bins := make([]profile.Split, r.Span()/width+1)
		for s := range t.Stretches(r.Start, r.End) {
			r.spread(s, bins, width)
		}
		strip := threadStrip{Name: threadName(t)}
		for _, bin := range bins {
			for _, time := range bin {
				strip.Shares = append(strip.Shares, byte(255*words.Ratio(time, width)+0.5))
			}
		}
		strips = append(strips, strip)
	}
	return strips
}

func (r *Report) threadTable(rows int) section {
	s := newSection("Threads", "Those that ran longest come first.", "thread", "computing", "library", "waiting", "total")
	return ranked(s, r.Threads, rows, func(t profile.Thread) sim.Time { return t.Busy() + 1 }, func(t profile.Thread) []string {
		row := []string{threadName(t)}
		for _, time := range append(t.Split[:], t.Total()) {
			row = append(row, words.Duration(time))
		}
		return row
	})
}
