package account

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/tools/internal/sheet"
	"github.com/coremesh/coremesh/tools/internal/words"
	"github.com/coremesh/coremesh/trace"
	"github.com/coremesh/coremesh/trace/profile"
)

func threadsOf(results []machine.ThreadResult) (threads []profile.Thread) {
	for _, t := range results {
		threads = append(threads, profile.Thread{
			Thread: trace.Thread{Core: int32(t.Rank), Number: int32(t.Thread), Start: t.Start},
			Split:  profile.Split{t.Time - t.Start - t.Wait - t.Library, t.Library, t.Wait},
		})
	}
	return threads
}

// addThreads finds each rank's busiest thread.
func addThreads(times []coreTime, groups groups, threads []profile.Thread) {
	for id := range times {
		cores := groups.coresOf(int32(id))
		times[id].longest, times[id].siblings = times[id].computing*sim.Time(cores), cores-1
	}
	for i, t := range threads {
		if uint(t.Core) >= uint(len(times)) {
			continue
		}
		if i == 0 || threads[i-1].Core != t.Core {
			times[t.Core].longest = 0
		}
		times[t.Core].longest = max(times[t.Core].longest, t.Split[profile.Computing])
	}
}

// threadsOfRank relies on their order.
func (r *Run) threadsOfRank(rank int32) []profile.Thread {
	at := func(rank int32) int {
		index, _ := slices.BinarySearchFunc(r.Threads, rank, func(t profile.Thread, rank int32) int { return cmp.Compare(t.Core, rank) })
		return index
	}
	return r.Threads[at(rank):at(rank+1)]
}

// meanCore returns the time of a rank's mean core, as the profile has it.
func (r *Run) meanCore(rank int32) (mean profile.Split) {
	threads := r.threadsOfRank(rank)
	if len(threads) == 0 && !r.Traced {
		return r.Cores[rank].Split
	} else if len(threads) == 0 {
		threads = []profile.Thread{{Split: r.Cores[rank].Split}}
	}
	for _, t := range threads {
		mean[profile.Computing] += t.Split[profile.Computing] / sim.Time(r.groups.coresOf(rank))
		mean[profile.Library] += t.Split[profile.Library] / sim.Time(r.groups.coresOf(rank))
	}
	return mean
}

// computingOf returns the time in which any of a rank's threads computes. Counts alone show only the thread that does the most.
func (r *Run) computingOf(rank int32) sim.Time {
	most := max(r.times[rank].computing, r.times[rank].longest)
	if r.followsPath() && r.groups.coresOf(rank) > 1 {
		return max(most, r.Cores[rank].Split[profile.Computing])
	}
	return most
}

// idleCoresCause takes from the pools the time in which some of a rank's cores compute, and others do not.
func (r *Run) idleCoresCause(p *pools) cause {
	var idle float64
	worst, most := int32(0), sim.Time(0)
	for _, id := range r.Ranks {
		own := r.computingOf(id) - r.times[id].computing
		idle += r.times[id].speed * float64(own) / r.Account.Capacity
		if own > most {
			worst, most = id, own
		}
	}
	return cause{"idle cores", withdraw(idle, &p.uneven, &p.turns), func() Finding { return r.idleCoresFinding(worst) }}
}

func (r *Run) idleCoresFinding(rank int32) Finding {
	f := Finding{
		Title:  "A rank's cores are idle while some of its threads compute",
		Advice: "Put more of the work into parallel regions and share it evenly, or use more ranks with fewer cores each.",
	}
	cores, threads := r.groups.coresOf(rank), r.threadsOfRank(rank)
	f.Evidence = fmt.Sprintf("%s has %s and %s.", words.Capital(words.Rank(rank)), sheet.Counted(uint64(cores), "core"), sheet.Counted(uint64(max(len(threads), 1)), "thread"))
	if len(threads) < cores {
		f.Advice = "Start a thread for each core, as OpenMP does with -fopenmp, or use more ranks with fewer cores each."
	}
	if len(threads) > 0 {
		top := slices.MaxFunc(threads, func(a, b profile.Thread) int {
			return cmp.Compare(a.Split[profile.Computing], b.Split[profile.Computing])
		})
		f.Evidence += fmt.Sprintf(" Thread %d computes for %s, and the mean core for %s.", top.Number, words.Duration(top.Split[profile.Computing]), words.Duration(r.times[rank].computing))
	}
	return f
}

// BusyCores returns how many of the recorded ranks' cores run on average.
func (r *Run) BusyCores() (busy float64) {
	for _, id := range r.Ranks {
		busy += words.Ratio(r.meanCore(id).Busy(), r.Span()) * float64(r.groups.coresOf(id))
	}
	return busy
}
