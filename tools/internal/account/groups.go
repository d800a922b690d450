package account

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/sim"
)

// groups holds that of each rank.
type groups []*platform.CoreGroup

// groupsOf makes the ranks alike if the setup is nil, or is not theirs.
func groupsOf(setup *platform.Setup, ranks int) (all groups) {
	if setup == nil || setup.Platform.CoreCount() != ranks {
		return slices.Repeat(groups{{Count: ranks}}, ranks)
	}
	for i, group := range setup.Platform.Cores {
		all = append(all, slices.Repeat(groups{&setup.Platform.Cores[i]}, max(group.Count, 0))...)
	}
	return all
}

func (g groups) coresOf(rank int32) int { return max(g[rank].PerRank, 1) }

// speeds returns how fast each rank is beside the first core. That goes by the clocks. Where the groups also differ in
// their timing, it goes by the instructions of a cycle too, as a result has counted them. That may be nil.
func (g groups) speeds(result *platform.Result) []float64 {
	measures := result != nil && slices.ContainsFunc(slices.Compact(slices.Clone(g)), func(group *platform.CoreGroup) bool { return !timedAlike(*group, *g[0]) })
	speeds := make([]float64, len(g))
	var speed, first float64
	for rank, group := range g {
		if rank == 0 || group != g[rank-1] {
			speed = float64(max(group.Clock, 1)) * float64(g.coresOf(int32(rank)))
			if measures {
				speed *= instructionsPerCycle(result, rank, *group)
			}
			first = cmp.Or(first, speed/float64(g.coresOf(0)))
		}
		speeds[rank] = speed / first
	}
	return speeds
}

func timedAlike(a, b platform.CoreGroup) bool {
	b.Count, b.PerRank, b.ISA, b.Clock, b.RAM, b.Program, b.Args = a.Count, a.PerRank, a.ISA, a.Clock, a.RAM, a.Program, a.Args
	b.Voltage, b.Leakage, b.Energy, b.Area = a.Voltage, a.Leakage, a.Energy, a.Area
	return reflect.DeepEqual(a, b)
}

// instructionsPerCycle leaves out contention for DRAM, which is a loss, and no property of a core.
func instructionsPerCycle(result *platform.Result, first int, group platform.CoreGroup) float64 {
	var instructions, cycles float64
	for id := first; id < first+group.Count; id++ {
		if c := &result.Cores[id]; c.Timed() {
			instructions, cycles = instructions+float64(c.TimedInstructions()), cycles+float64(c.RunningCycles()-c.Pipeline.Stalls.DRAM)
		} else if len(group.Cycles) > 0 {
			instructions, cycles = instructions+float64(c.Instructions), cycles+float64(c.Time-c.Wait)/float64(sim.Second)*float64(group.Clock)
		}
	}
	if instructions == 0 || cycles <= 0 {
		return 1
	}
	if !group.Timed() { // the instructions include those of skipped spins
		return min(instructions/cycles, 1)
	}
	return instructions / cycles
}
