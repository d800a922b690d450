package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/tools/internal/account"
	"github.com/coremesh/coremesh/tools/internal/sheet"
	"github.com/coremesh/coremesh/tools/internal/words"
	"github.com/coremesh/coremesh/trace"
	"github.com/coremesh/coremesh/trace/profile"
)

// section is a table for the terminal and for the page.
type section struct {
	Title, Note string
	sheet.Table
	// Weights are what the rows are ranked by, as parts of the largest.
	Weights []float64
	// Omitted counts the rows that did not fit.
	Omitted int
}

// negligible is how much lighter than the first a row must be, not to be worth lengthening a table.
const negligible = 1000

// ranked lists the items that have any weight, from the heaviest, up to a number of rows.
func ranked[Item any](s section, items []Item, rows int, weight func(Item) sim.Time, row func(Item) []string) section {
	items = slices.DeleteFunc(slices.Clone(items), func(item Item) bool { return weight(item) <= 0 })
	slices.SortStableFunc(items, func(a, b Item) int { return cmp.Compare(weight(b), weight(a)) })
	for _, item := range items[:min(rows, len(items))] {
		if weight(item) < weight(items[0])/negligible && len(s.Rows) >= textRows {
			break
		}
		s.Add(row(item)...)
		s.Weights = append(s.Weights, words.Ratio(weight(item), weight(items[0])))
	}
	s.Omitted = len(items) - len(s.Rows)
	return s
}

func newSection(title, note string, headings ...string) section {
	return section{Title: title, Note: note, Table: sheet.Table{Headings: headings}}
}

// perRank spreads a total over the recorded ranks.
func (r *Report) perRank(total sim.Time) string {
	return words.Duration(total / sim.Time(len(r.Ranks)))
}

func (r *Report) coreTable(rows int) section {
	s := newSection("Ranks", "Those that ran longest come first.", "rank", "computing", "library", "waiting", "total")
	return ranked(s, r.Ranks, rows, func(id int32) sim.Time { return r.Cores[id].Busy() + 1 }, func(id int32) []string {
		c, library := r.Cores[id], "unknown"
		if r.KnowsLibrary() {
			library = words.Duration(c.Split[profile.Library])
		}
		return []string{strconv.Itoa(int(id)), words.Duration(c.Split[profile.Computing]), library, words.Duration(c.Split[profile.Waiting]), words.Duration(c.Total())}
	})
}

func (r *Report) pathTable(rows int) section {
	s := newSection("Critical path by source line", "Computing is that which leads up to the call, if ranks meet there.", "call", "of "+r.Whole(), "computing", "library", "network")
	return ranked(s, r.Calls, rows, func(c *profile.CallSite) sim.Time { return c.Critical.Total() }, func(c *profile.CallSite) []string {
		on := c.Critical
		return []string{c.String(), r.Share(on.Total()), words.Duration(on[profile.Computing]), words.Duration(on[profile.Library]), words.Duration(on[profile.Waiting])}
	})
}

func (r *Report) lateTable(rows int) section {
	s := newSection("Late senders", "Waiting for another rank to act, on the mean rank.", "waits in", "waiting", "most for", "until it comes to")
	return ranked(s, r.Calls, rows, func(c *profile.CallSite) sim.Time { return c.Late }, func(c *profile.CallSite) []string {
		culprit, blame := profile.Largest(c.LateBy, cmp.Less)
		place := ""
		if at, _ := profile.Largest(c.LateAt, func(a, b *profile.CallSite) bool { return a.String() < b.String() }); at != nil {
			place = at.String()
		}
		return []string{c.String(), r.perRank(c.Late), fmt.Sprintf("%s (%s)", words.Rank(culprit), words.Percent(blame, c.Late)), place}
	})
}

func (r *Report) imbalanceTable(rows int) section {
	s := newSection("Imbalance", "The computing that leads up to a call, on the ranks that make it.", "up to", "costs", "mean", "most", "on")
	return ranked(s, r.UnevenPhases, rows, func(p account.UnevenPhase) sim.Time { return p.Loss }, func(p account.UnevenPhase) []string {
		return []string{p.Call.String(), words.Duration(p.Loss), words.Duration(p.Mean), words.Duration(p.Most), words.Rank(p.Top)}
	})
}

func (r *Report) callTable(rows int) section {
	s := newSection("Calls", "Times are the mean rank's.", "call", "calls", "library", "waiting for ranks", "other waiting")
	within := func(c *profile.CallSite) sim.Time { return c.Total() - c.Split[profile.Computing] }
	return ranked(s, r.Calls, rows, within, func(c *profile.CallSite) []string {
		return []string{c.String(), sheet.Count(c.Calls), r.perRank(c.Split[profile.Library]), r.perRank(c.Late), r.perRank(c.Split[profile.Waiting] - c.Late)}
	})
}

// hotSamples keeps chance out of the tables of what is hot.
const hotSamples = 5

func (r *Report) hotTable(title, first, second string, spots []*profile.Hotspot, rows int, cells func(*profile.Hotspot) []string) section {
	note := "From the times of the tasks."
	if r.Header.Clock != trace.HostClock {
		note = fmt.Sprintf("From samples of the running time, where there are at least %d.", hotSamples)
		spots = slices.DeleteFunc(slices.Clone(spots), func(h *profile.Hotspot) bool { return h.Samples < hotSamples })
	}
	s, total := newSection(title, note, first, second, "running", "of the critical path", "samples"), r.SampledTime()
	return ranked(s, spots, rows, func(h *profile.Hotspot) sim.Time { return h.Time }, func(h *profile.Hotspot) []string {
		return append(cells(h), words.Percent(h.Time, total), r.Share(min(h.Critical, r.Span())), sheet.Count(h.Samples))
	})
}

func functionName(h *profile.Hotspot) string {
	name := cmp.Or(profile.ShortName(h.Place.Function), "(no symbol)")
	if callee := h.MainCallee(); callee != "" {
		return name + ", mostly in " + callee
	} else if h.Place.Library && h.Place.Function != "" {
		return name + " (runtime)"
	}
	return name
}

func (r *Report) functionTable(rows int) section {
	return r.hotTable("Hot functions", "function", "hottest line", r.Functions, rows, func(h *profile.Hotspot) []string {
		return []string{functionName(h), profile.Line(h.Place)}
	})
}

func (r *Report) lineTable(rows int) section {
	lines := slices.DeleteFunc(slices.Clone(r.Lines), func(h *profile.Hotspot) bool { return h.Place.File == "" })
	return r.hotTable("Hot lines", "line", "function", lines, rows, func(h *profile.Hotspot) []string {
		return []string{profile.Line(h.Place), functionName(h)}
	})
}

func (r *Report) growthTable(rows int) section {
	s := newSection("Work that has grown", "Against the baseline, from the samples of both.", "function", "growth, of the run", "times the baseline's")
	return ranked(s, r.Growths(), rows, func(g account.Growth) sim.Time { return g.Loss }, func(g account.Growth) []string {
		return []string{g.Name, r.Share(g.Loss), g.Times()}
	})
}

func (r *Report) regionTable(rows int) section {
	s := newSection("Regions", "Waiting within a region counts.", "region", "calls", "mean", "most", "on")
	return ranked(s, r.Regions, rows, func(g *profile.Region) sim.Time { return g.Time + 1 }, func(g *profile.Region) []string {
		top, most := profile.Largest(g.ByCore, cmp.Less)
		return []string{g.Name, sheet.Count(g.Calls), r.perRank(g.Time), words.Duration(most), words.Rank(top)}
	})
}

func (r *Report) linkTable(rows int) section {
	s, links := newSection("Busiest links", "Over the whole run.", "link", "flits", "busy"), r.BusiestLinks()
	for _, link := range links[:min(rows, len(links))] {
		s.Add(r.LinkName(link), sheet.Count(link.Flits), fmt.Sprintf("%.1f%%", 100*r.Use(link)))
		s.Weights = append(s.Weights, words.Ratio(link.Flits, links[0].Flits))
	}
	s.Omitted = len(links) - len(s.Rows)
	return s
}

func (r *Report) stealTable(rows int) section {
	s := newSection("Steals by rank", "Those that asked most come first.", "rank", "requests", "steals", "stolen from", "tasks")
	return ranked(s, r.Ranks, rows, func(id int32) sim.Time {
		return sim.Time(r.Cores[id].Steals.Requests + min(r.Cores[id].Steals.Tasks, 1))
	}, func(id int32) []string {
		c := r.Cores[id].Steals
		return []string{strconv.Itoa(int(id)), sheet.Count(c.Requests), sheet.Count(c.Steals), sheet.Count(c.Robbed), sheet.Count(c.Tasks)}
	})
}
