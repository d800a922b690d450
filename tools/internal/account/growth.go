package account

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/tools/internal/sheet"
	"github.com/coremesh/coremesh/tools/internal/words"
	"github.com/coremesh/coremesh/trace/profile"
)

// Growth is a function that takes more of all cores' time than at the baseline.
type Growth struct {
	// Name has the function's hottest line.
	Name string
	// Factor is only a lower bound if the baseline has few samples of the function. In weak scaling, it is of the time on each core.
	Factor  float64
	AtLeast bool
	// Loss is the growth, as time of the mean core.
	Loss    sim.Time
	Library bool
}

// Growths lists them from the largest. It needs the samples of both runs, and leaves out what may be chance.
func (r *Run) Growths() (growths []Growth) {
	const leastShare = 0.01
	if r.Baseline == nil || r.Baseline.Result == nil || len(r.Baseline.Functions) == 0 {
		return nil
	}
	scale, times := r.Account.Growth(&r.Baseline.Account, r.Baseline.Weak), r.functionTimes()
	before, samples := map[string]float64{}, map[string]uint64{}
	var allSamples uint64
	for function, time := range r.Baseline.functionTimes() {
		before[function.Place.Function], samples[function.Place.Function] = scale*time, function.Samples
		allSamples += function.Samples
	}
	sampleTime := scale * r.Baseline.runningTime() / float64(allSamples)
	for _, function := range r.Functions {
		now, then, seen := times[function], before[function.Place.Function], samples[function.Place.Function]
		// A count of samples strays by up to twice its root, and a function with none may have deserved three.
		least, most := now*(1-2/math.Sqrt(float64(function.Samples))), then+sampleTime*(2*math.Sqrt(float64(seen))+3)
		if loss := (now - then) / r.Account.Capacity; function.Samples >= FewSamples && least > most && loss >= leastShare*float64(r.Span()) {
			g := Growth{Name: profile.Where(function.Place), Factor: least / most, AtLeast: seen < FewSamples, Loss: sim.Time(loss), Library: function.Place.Library}
			if !g.AtLeast {
				g.Factor = now / then
			}
			growths = append(growths, g)
		}
	}
	slices.SortStableFunc(growths, func(a, b Growth) int { return cmp.Compare(b.Loss, a.Loss) })
	return growths
}

// functionTimes shares out the running time of all cores as the samples do, in time of the first core.
func (r *Run) functionTimes() map[*profile.Hotspot]float64 {
	times, sampled := map[*profile.Hotspot]float64{}, 0.0
	for _, function := range r.Functions {
		for _, core := range slices.Sorted(maps.Keys(function.ByCore)) {
			times[function] += r.times[core].speed * float64(function.ByCore[core])
		}
		sampled += times[function]
	}
	for function := range times {
		times[function] *= r.runningTime() / max(sampled, 1)
	}
	return times
}

func (r *Run) runningTime() float64 {
	a := &r.Account
	return (a.computing + a.redone + a.library) * a.Capacity
}

// Times gives "3.1" or "at least 3.1".
func (g Growth) Times() string {
	if g.AtLeast {
		return fmt.Sprintf("at least %.1f", g.Factor)
	}
	return fmt.Sprintf("%.1f", g.Factor)
}

// ListGrowths gives "pack at halo.c:7 by 12% of the run (3.1 times the baseline's)" for the largest of some growths.
func (r *Run) ListGrowths(growths []Growth) string {
	const shown = 3
	var list []string
	for _, g := range growths[:min(len(growths), shown)] {
		list = append(list, fmt.Sprintf("%s by %s of the run (%s times the baseline's)", g.Name, r.Share(g.Loss), g.Times()))
	}
	return strings.Join(list, ", ")
}

// extraCause is the computing that a run on fewer cores would not need.
func (r *Run) extraCause() cause {
	a := &r.Account
	if r.Baseline == nil {
		return cause{"repeated work", a.repeated, r.repeatedFinding}
	}
	extra, _, _, _ := a.Extra()
	if a.repeated > extra/2 && extra > 0 {
		return cause{"repeated work", extra, r.repeatedFinding}
	}
	return cause{"extra computing", extra, func() Finding {
		f := Finding{
			Title: "More ranks compute more: extra work",
			Evidence: fmt.Sprintf("Together they compute %.2f times as much as the baseline's %s.",
				a.WorkGrowth(&r.Baseline.Account), sheet.Counted(uint64(r.Baseline.Account.Cores), "core")),
			Advice: "Look for work that every rank repeats, or that lies on the borders of its share, such as halos.",
		}
		if r.Baseline.Weak {
			f.Evidence = fmt.Sprintf("%s, and weak scaling allows for %.4g times.", strings.TrimSuffix(f.Evidence, "."), a.Growth(&r.Baseline.Account, true))
		}
		if growths := slices.DeleteFunc(r.Growths(), func(g Growth) bool { return g.Library }); len(growths) > 0 {
			f.Evidence += " It grows in " + r.ListGrowths(growths) + "."
		} else if !r.Traced {
			f.Advice += " With --trace NAME, the sweep names the functions."
		}
		return f
	}}
}

func (r *Run) repeatedFinding() Finding {
	f := Finding{
		Title:    "The code between the calls is serial: every rank repeats it",
		Evidence: fmt.Sprintf("Each computes for at least %s outside the tasks.", words.Duration(sim.Time(r.Account.repeated))),
		Advice:   "Move that work into a call of the library, so that the ranks share it.",
	}
	worst := r.costliest(func(c *profile.CallSite) sim.Time {
		if c.IsTask {
			return 0
		}
		return SharesOf(c.Work).Median
	})
	if worst != nil {
		f.Evidence = fmt.Sprintf("Each computes for %s before %v.", words.Duration(SharesOf(worst.Work).Median), worst)
		if hottest := r.SurplusBefore(worst, SharesOf(worst.Work).Top, nil); hottest.Context != nil {
			f.Evidence += fmt.Sprintf(" Most of that is in %v.", hottest.Context)
		}
	}
	return f
}
