// Package account says where a run's time went. Its Account needs only the counts that a result file and a
// trace both hold, so a report and a sweep have the same. A Run adds the findings, which share out that Account's loss.
package account

import (
	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/machine/result"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/trace"
	"github.com/coremesh/coremesh/trace/profile"
)

// Part is one use of the cores' time. They are defined in docs/profiling.md.
type Part uint8

const (
	Useful Part = iota
	Stalls
	ExtraWork
	Library
	Imbalance
	Dependencies
	Network
	Lost
	Stopped
	Parts
)

func (p Part) String() string {
	return [Parts]string{"useful", "stalls", "extra work", "library", "imbalance", "dependencies", "network", "lost cores", "stopped"}[p]
}

// Account divides a run's time, with nothing left over. Each part is the mean core's, where a core counts as much as it is fast.
type Account struct {
	Time  sim.Time
	Cores int
	// Capacity is the number of cores like the first that would be as fast as these.
	Capacity float64
	Unequal  bool
	// Times adds up to Time, in picoseconds.
	Times [Parts]float64

	// These are the mean core's too. Computing includes the stalls and what is repeated, and not what is redone.
	computing, library, repeated, redone float64
	stalls                               [trace.Stalls]float64
	// mostComputing and mostBusy are the greatest of any core.
	mostComputing, mostBusy float64
	// network is the critical path's time there.
	network float64
	// needed is the baseline's work, if the account is set Against one.
	needed *work
}

// work is what a mean core would do.
type work struct {
	computing, library float64
	stalls             [trace.Stalls]float64
}

// coreTime is what an account needs to know of one core.
type coreTime struct {
	computing, library, tasks, redone sim.Time
	// longest is the computing of the rank's busiest thread, where the other times are its mean core's.
	longest sim.Time
	// siblings counts the rank's cores but one.
	siblings int
	// absent is the time from its end to the run's.
	absent sim.Time
	stalls profile.StallTimes
	speed  float64
	lost   bool
	// blocked says that it waits when the run ends, and stopped that its absence is that end's doing.
	blocked, stopped bool
}

// endAs takes a core that waits at a fault or a limit to wait for the others, as at any time. The work of one that still runs is not counted.
func (c *coreTime) endAs(unfinished result.Unfinished, outcome machine.Outcome) {
	c.blocked = unfinished == result.StillWaiting
	c.stopped = outcome == machine.OutcomeDeadlock || unfinished != "" && !c.blocked
}

// Of returns the account of a whole run.
func Of(result *platform.Result) Account {
	return settle(result.Time, result.NetworkTime, countedTimes(result))
}

func countedTimes(result *platform.Result) []coreTime {
	groups := groupsOf(&result.Setup, len(result.Cores))
	cores, speeds := make([]coreTime, len(result.Cores)), groups.speeds(result)
	for id := range result.Cores {
		c := &result.Cores[id]
		cores[id] = coreTime{
			computing: c.Time - c.Wait - c.Library, library: c.Library, tasks: c.Tasks, redone: c.Redone,
			absent: result.Time - c.Time, speed: speeds[id], lost: c.Lost,
		}
		cores[id].endAs(c.Unfinished, result.Outcome)
		cores[id].stalls = countedStalls(c, cores[id].computing)
	}
	addThreads(cores, groups, threadsOf(result.Threads))
	return cores
}

// settle starts from the busiest core. What the others work less is imbalance. Its own idle time, which
// all cores have too, is the network's as far as the critical path was in the network.
func settle(time, network sim.Time, cores []coreTime) Account {
	a := Account{Time: time, Cores: len(cores), network: float64(network)}
	for i := range cores {
		a.Cores += cores[i].siblings
		a.Capacity += cores[i].speed
		a.Unequal = a.Unequal || cores[i].speed != cores[0].speed
	}
	var lost, stopped float64
	for i := range cores {
		c := &cores[i]
		weigh := func(t sim.Time) float64 { return float64(c.speed*float64(t)) / a.Capacity }
		a.computing += weigh(c.computing - c.redone)
		a.library += weigh(c.library)
		a.redone += weigh(c.redone)
		for stall := trace.NoStall + 1; stall < trace.Stalls && c.computing > 0; stall++ {
			a.stalls[stall] += weigh(c.stalls[stall]) * float64(c.computing-c.redone) / float64(c.computing)
		}
		longest := max(c.computing, c.longest)
		a.mostComputing, a.mostBusy = max(a.mostComputing, float64(longest)), max(a.mostBusy, min(float64(longest+c.library), float64(max(time, c.computing+c.library))))
		if c.lost {
			lost += weigh(c.absent)
		} else if c.stopped {
			stopped += weigh(c.absent)
		}
	}
	t, idle := &a.Times, float64(time)-a.mostBusy
	t[Stalls] = sum(a.stalls[:])
	if a.computing > 0 {
		a.repeated = float64(min(repeatedTime(cores)/a.computing, 1) * (a.computing - t[Stalls]))
	}
	t[Useful], t[ExtraWork] = a.computing-t[Stalls]-a.repeated, a.repeated
	// A library that runs while another core still computes only waits for that, by polling or by asking for work.
	t[Library] = min(a.library, a.mostBusy-a.mostComputing)
	t[Imbalance] = max(a.mostBusy-a.computing-a.redone-t[Library], 0)
	t[Network] = min(a.network, idle)
	t[Dependencies] = idle - t[Network]
	t[Lost] = a.redone + withdraw(lost, &t[Imbalance], &t[Dependencies], &t[Network])
	t[Stopped] = withdraw(stopped, &t[Imbalance], &t[Dependencies], &t[Network])
	return a
}

// repeatedTime is of a program that steals work. Every core runs its code between the calls, where one would do.
func repeatedTime(cores []coreTime) float64 {
	var tasks sim.Time
	least := sim.Horizon
	for i := range cores {
		if c := &cores[i]; !c.lost {
			tasks, least = max(tasks, c.tasks), min(least, c.computing-c.tasks)
		}
	}
	if tasks == 0 {
		return 0
	}
	return float64(max(least, 0)) * float64(len(cores)-1) / float64(len(cores))
}

// withdraw takes an amount from some others, in their order and as far as they go. It returns what it has got.
func withdraw(amount float64, from ...*float64) (got float64) {
	for _, source := range from {
		taken := max(min(amount-got, *source), 0)
		*source, got = *source-taken, got+taken
	}
	return got
}

func sum(times []float64) (total float64) {
	for _, time := range times {
		total += time
	}
	return total
}

// Name is "computing" for the useful part where there is no baseline to tell what is needed.
func (a *Account) Name(part Part) string {
	if part == Useful && a.needed == nil {
		return "computing"
	}
	return part.String()
}

// Share returns a part of the whole, from 0 to 1. Extra work is negative where more cores need less.
func (a *Account) Share(part Part) float64 { return a.Times[part] / float64(max(a.Time, 1)) }

// Loss returns the time that is not useful.
func (a *Account) Loss() float64 { return float64(a.Time) - a.Times[Useful] }

// Growth returns how much larger a point's problem is than its baseline's.
func (a *Account) Growth(baseline *Account, weak bool) float64 {
	if weak {
		return float64(a.Cores) / float64(baseline.Cores)
	}
	return 1
}

// WorkGrowth returns how much more all cores compute than the baseline's, without their stalls.
func (a *Account) WorkGrowth(baseline *Account) float64 {
	total := func(a *Account) float64 { return a.Capacity * (a.computing - sum(a.stalls[:])) }
	return total(a) / max(total(baseline), 1)
}

// Against returns the account of a sweep's point. Only the work of its baseline is useful: all other is extra, be it
// computing, stalls or the library's.
func (a Account) Against(baseline *Account, weak bool) Account {
	scale := a.Growth(baseline, weak) * baseline.Capacity / a.Capacity
	a.needed = &work{computing: float64(scale * baseline.computing), library: float64(scale * baseline.Times[Library])}
	for stall, time := range baseline.stalls {
		a.needed.stalls[stall] = float64(scale * time)
	}
	t := &a.Times
	t[Useful] = a.needed.computing + a.needed.library
	t[ExtraWork] = a.computing + t[Library] - t[Useful]
	t[Stalls], t[Library] = 0, 0
	return a
}

// Extra splits the extra work of an account that is set Against a baseline.
func (a *Account) Extra() (computing, stalls, dram, library float64) {
	dram = a.stalls[trace.DRAMStall] - a.needed.stalls[trace.DRAMStall]
	stalls = sum(a.stalls[:]) - sum(a.needed.stalls[:]) - dram
	computing = a.computing - a.needed.computing - stalls - dram
	return computing, stalls, dram, a.Times[ExtraWork] - computing - stalls - dram
}
