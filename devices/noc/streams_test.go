package noc_test

import (
	"flag"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/coremesh/coremesh/devices/noc"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/trace"
)

var long = flag.Bool("long", false, "compare streams with the flit model on 64 and 256 ranks too")

const streamBytes = 16 << 10 // the least, with the default settings

func TestLoneStreamTakesWhatItsPacketsWould(t *testing.T) {
	for _, topology := range topologies {
		for _, to := range []int{0, 1, 10, 15} { // 10 has four shortest routes on the torus
			wantLeft, want, wantStats := lone(t, configure(topology, "flit"), 16, 0, to, streamBytes+1)
			left, arrived, stats := lone(t, configure(topology, "fast"), 16, 0, to, streamBytes+1)
			if left != wantLeft || arrived != want || flitsIn(stats) != flitsIn(wantStats) {
				t.Errorf("%s, to rank %d: left at %v and arrived at %v over %d flits, want %v, %v and %d",
					topology, to, left, arrived, flitsIn(stats), wantLeft, want, flitsIn(wantStats))
			}
		}
	}
}

func flitsIn(stats noc.Stats) (flits uint64) {
	for _, link := range stats.Links {
		flits += link.Flits
	}
	return flits
}

func TestLinksCountOnlyWhatAStreamHasMoved(t *testing.T) {
	var events sim.Queue
	n := newNetwork(t, configure("crossbar", "fast"), 2, 0, &events)
	n.Send(0, noc.Message{From: 0, To: 1, Bytes: 1 << 36})
	events.Post(700*sim.Nanosecond, event(func(sim.Time) {
		if flits := flitsIn(n.Stats()); flits != 2*700 {
			t.Errorf("two links have carried %d flits in 700 cycles", flits)
		}
	}))
	drain(&events)
	if flits := flitsIn(n.Stats()); flits != 2<<32 {
		t.Errorf("two links have carried %d flits of a message of 2^32", flits)
	}
}

// More streams than a link admits at once, among packets, keep their bottleneck just full.
func TestGatheredStreamsFillTheirLastLink(t *testing.T) {
	const logRanks = 10
	size := func(rank, _, _ int) uint64 { return []uint64{streamBytes, streamBytes, 4 * streamBytes, 512}[rank%4] }
	for _, topology := range []string{"mesh", "bus", "crossbar"} {
		j := newJob(t, configure(topology, "fast"), 1<<logRanks, 0, programs(logRanks)[3], size)
		if use := busiestUse(j); use < 0.9 || use > 1.01 {
			t.Errorf("%s: the root's link carries %.3f flits a cycle", topology, use)
		}
	}
}

// busiestUse runs a job, and returns the flits that its busiest link has carried in a cycle.
func busiestUse(j *job) float64 {
	took := float64(j.run() / sim.Nanosecond)
	busiest := slices.MaxFunc(j.network.Stats().Links, func(a, b noc.LinkLoad) int { return int(a.Flits) - int(b.Flits) })
	return float64(busiest.Flits) / took
}

func TestStreamSpeedsUpWhenItsCrowdHasGone(t *testing.T) {
	size := func(rank, _, _ int) uint64 {
		if rank == 63 {
			return 2 * streamBytes
		}
		return streamBytes
	}
	for _, topology := range []string{"mesh", "bus", "crossbar"} {
		if use := busiestUse(newJob(t, configure(topology, "fast"), 64, 0, programs(6)[3], size)); use < 0.95 {
			t.Errorf("%s: the root's link carries %.3f flits a cycle", topology, use)
		}
	}
}

func TestOverlappingStreamsDoNotOverfillALink(t *testing.T) {
	const ranks, flits = 8, streamBytes / 16
	for _, topology := range topologies {
		for gap := sim.Time(100); gap < flits; gap += 100 {
			var events sim.Queue
			var last sim.Time
			n := newNetwork(t, configure(topology, "fast"), ranks, 0, &events)
			for rank := range ranks {
				m := noc.Message{From: rank, To: 0, Bytes: streamBytes, Delivered: event(func(now sim.Time) { last = now })}
				events.Post(sim.Time(rank)*gap*sim.Nanosecond, event(func(now sim.Time) { n.Send(now, m) }))
			}
			drain(&events)
			if last < ranks*flits*sim.Nanosecond {
				t.Errorf("%s, starts %d cycles apart: a link has carried %d flits in %v", topology, int(gap), ranks*flits, last)
			}
		}
	}
}

// unlocated is the trace.Locator of a run without programs.
type unlocated struct{ trace.Locator }

func (unlocated) Program(int32) int { return 0 }

// A trace counts the links' flits often, also while a stream's rate is about to be revised.
func TestTracingLeavesTheLinksFiguresAlone(t *testing.T) {
	statsAt := func(end sim.Time, recorder *trace.Recorder) noc.Stats {
		var events sim.Queue
		n := newNetwork(t, configure("torus", "fast"), 16, 0, &events)
		n.RecordTo(recorder)
		for rank := range 4 { // from 0, four routes lead to 10
			n.Send(0, noc.Message{From: rank, To: 10, Bytes: 4 * streamBytes})
		}
		for at := sim.Time(0); at < end; at += 211 * sim.Nanosecond {
			events.Post(at, event(func(now sim.Time) { n.Send(now, noc.Message{From: 15, To: 15}) }))
		}
		for events.Next() < end {
			events.FireNext()
		}
		return n.Stats()
	}
	for _, end := range []sim.Time{1100 * sim.Nanosecond, 30 * sim.Microsecond} {
		recorder, err := trace.NewRecorder(io.Discard, trace.Header{Cores: 16, Selection: trace.Selection{Levels: trace.Hardware}}, unlocated{})
		if err != nil {
			t.Fatal(err)
		}
		traced, want := statsAt(end, recorder), statsAt(end, nil)
		err = recorder.End(nil)
		if err != nil || !reflect.DeepEqual(traced, want) {
			t.Errorf("at %v the links have %v with a trace (%v), and %v without", end, traced.Links, err, want.Links)
		}
	}
}

// sizedProgram is a program whose messages have their own sizes.
type sizedProgram struct {
	program
	size sizing
}

// permutation sends one message from each rank, and to each rank, in each step.
func permutation(name string, steps int, to func(rank, step int) int) program {
	return program{name, steps, func(rank, step int) ([]int, int) { return []int{to(rank, step)}, 1 }}
}

func randomPermutations(ranks, steps int, random *rand.Rand) program {
	var orders [][]int
	for range steps {
		orders = append(orders, random.Perm(ranks))
	}
	return permutation("random", steps, func(rank, step int) int { return orders[step][rank] })
}

// longPrograms send only long messages.
func longPrograms(logRanks int, random *rand.Rand) (all []sizedProgram) {
	ranks, side := 1<<logRanks, 1<<(logRanks/2)
	patterns := append(programs(logRanks)[:5],
		permutation("transpose", 2, func(rank, _ int) int { return rank%side*side + rank/side }),
		permutation("mirror", 2, func(rank, _ int) int { return ranks - 1 - rank }),
		permutation("shifts", 12, func(rank, step int) int { return (rank + step + 1) % ranks }))
	for range 4 {
		patterns = append(patterns, randomPermutations(ranks, 3, random))
	}
	for _, p := range patterns {
		all = append(all, sizedProgram{p, always(2 * streamBytes)})
	}
	return all
}

// mixedPrograms send messages of all sizes at once.
func mixedPrograms(logRanks int, random *rand.Rand) (all []sizedProgram) {
	const steps = 12
	ranks := 1 << logRanks
	for _, smallest := range []float64{8192, 512, 32} {
		sizes := make([]uint64, steps*ranks)
		for i := range sizes {
			sizes[i] = uint64(smallest * math.Pow(4*streamBytes/smallest, random.Float64()))
		}
		all = append(all, sizedProgram{randomPermutations(ranks, steps, random), func(rank, step, _ int) uint64 { return sizes[step*ranks+rank] }})
	}
	for _, short := range []uint64{24, 1000, 4096} {
		all = append(all, amongChatter(random.Perm(ranks), short))
	}
	return all
}

// amongChatter pairs the ranks off in some order. A quarter of them exchange one long message, and the rest many short ones.
func amongChatter(order []int, short uint64) sizedProgram {
	streams := func(rank int) bool { return slices.Index(order, rank) < len(order)/4 }
	p := program{fmt.Sprint("chatter of ", short), 24, func(rank, step int) ([]int, int) {
		if streams(rank) && step > 0 {
			return nil, 0
		}
		return []int{order[slices.Index(order, rank)^1]}, 1
	}}
	return sizedProgram{p, func(rank, _, _ int) uint64 {
		if streams(rank) {
			return 16 * streamBytes
		}
		return short
	}}
}

// compare logs the mean and the worst difference of the models' times. In a jam, one run of either
// model depends much on chance, so the bound on the worst is wide.
func compare(t *testing.T, topology string, logRanks int, all []sizedProgram, meanBound, worstBound float64) {
	var mean, worst float64
	for _, p := range all {
		fast := newJob(t, configure(topology, "fast"), 1<<logRanks, 0, p.program, p.size).run()
		flit := newJob(t, configure(topology, "flit"), 1<<logRanks, 0, p.program, p.size).run()
		off := 100 * math.Abs(float64(fast)/float64(flit)-1)
		mean, worst = mean+off/float64(len(all)), max(worst, off)
		if off > worstBound {
			t.Errorf("%s: fast takes %v and flit %v", p.name, fast, flit)
		}
	}
	t.Logf("mean %.1f%%, worst %.1f%%", mean, worst)
	if mean > meanBound {
		t.Errorf("the mean difference is over %v%%", meanBound)
	}
}

func TestStreamsAgreeWithFlits(t *testing.T) {
	type chip struct {
		topology string
		logRanks int
	}
	chips := []chip{{"mesh", 4}, {"torus", 4}, {"ring", 4}, {"bus", 4}, {"crossbar", 4}}
	if *long {
		chips = append(chips, chip{"mesh", 6}, chip{"mesh", 8}, chip{"torus", 6}, chip{"crossbar", 6})
	}
	for _, c := range chips {
		random := rand.New(rand.NewPCG(uint64(c.logRanks), 21))
		name := fmt.Sprint(c.topology, "-", 1<<c.logRanks)
		t.Run(name+"/long", func(t *testing.T) { compare(t, c.topology, c.logRanks, longPrograms(c.logRanks, random), 6, 20) })
		t.Run(name+"/mixed", func(t *testing.T) { compare(t, c.topology, c.logRanks, mixedPrograms(c.logRanks, random), 7, 15) })
	}
}
