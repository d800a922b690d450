package mpi_test

import (
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/mpi"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/sim"
)

func TestTrials(t *testing.T) {
	elf := build(t, "trials.c")
	trial := func(t *testing.T, name string, ranks int, options ...option) outcome {
		t.Helper()
		return run(t, elf, ranks, []string{name}, options...).clean(t)
	}
	for name, ranks := range map[string]int{
		"timeouts": 1, "overlap": 2, "backwards": 2000, "cancelled_send": 3, "beyond_the_oracle": 2, "star": 100, "repeated": 4,
		"same_maximum": 6, "no_tool_variables": 1, "partial_runs": 1, "restarts": 7, "exchanges": 3,
	} {
		t.Run(name, func(t *testing.T) { trial(t, name, ranks) })
	}
	for name, ranks := range map[string]int{"flood": 4, "huge": 2} {
		t.Run(name+" takes little host memory", func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			sent := trial(t, name, ranks, ideal).Bytes
			runtime.ReadMemStats(&after)
			if allocated := after.TotalAlloc - before.TotalAlloc; allocated > sent/4 {
				t.Errorf("%d bytes were allocated to send %d", allocated, sent)
			}
		})
	}
	t.Run("ranks may choose differently for blocks that vary", func(t *testing.T) { trial(t, "lopsided", 20, unbuffered) })
	t.Run("MPI_Finalize waits for all ranks, and sends nothing", func(t *testing.T) {
		o := trial(t, "late_finalize", 3)
		if o.output != strings.Repeat("before\n", 3)+strings.Repeat("after\n", 3) || o.Messages != 0 {
			t.Errorf("%d messages, and the output\n%s", o.Messages, o.output)
		}
	})
	t.Run("but not for a lost one", func(t *testing.T) {
		for rank, want := range []int{0, 0, 122} {
			o := run(t, elf, 3, []string{"late_finalize"}, func(s *setup) {
				s.Failures = []machine.Failure{{Core: rank, At: 150 * sim.Microsecond}}
			})
			if o.ExitCode != want || strings.Count(o.output, "after") != 2 || want != 0 && !says(o.Report, "rank 2…before MPI_Finalize") {
				t.Errorf("without rank %d: exit %d: %s\n%s", rank, o.ExitCode, o.Report, o.output)
			}
		}
	})
	t.Run("polling is skipped", func(t *testing.T) {
		host := trial(t, "polling", 7).Host
		if executed := host.MIPS * host.Wall; executed > 20 {
			t.Errorf("the host executed %.0f million instructions for 20 s of polling", executed)
		}
	})
	t.Run("a rank's memory does not grow with the number of ranks", func(t *testing.T) {
		if few, many := trial(t, "footprint", 16).output, trial(t, "footprint", 1024).output; few != many {
			t.Errorf("%s bytes on 16 ranks, but %s on 1024", few, many)
		}
	})
	t.Run("a seed shakes the order, repeatably", func(t *testing.T) {
		orders := map[string]bool{}
		for seed := range uint64(5) {
			order := trial(t, "race", 12, seeded(seed)).output
			if again := trial(t, "race", 12, seeded(seed)).output; again != order {
				t.Errorf("seed %d gave %q, then %q", seed, order, again)
			}
			orders[order] = true
		}
		if len(orders) < 4 {
			t.Errorf("5 seeds gave only the orders %v", orders)
		}
	})
}

func TestResultsDoNotDependOnTheHost(t *testing.T) {
	elf, args := build(t, "families/*.c"), []string{"requests", "windows", "communicators", "77"}
	results := func(threads int, engine platform.Engine) machine.Result {
		result := run(t, elf, 5, args, func(s *setup) { s.Threads, s.Engine = threads, engine }).clean(t).Result.Result
		result.Host = machine.HostResult{}
		return result
	}
	want := results(1, platform.EngineClosure)
	for _, threads := range []int{1, 2, 8} {
		if got := results(threads, platform.EngineAuto); !reflect.DeepEqual(got, want) {
			t.Errorf("on %d threads:\n got %+v\nwant %+v", threads, got, want)
		}
	}
}

func TestAHugeChipTakesTheHardwareBarrier(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes a GiB")
	}
	// Dissemination would end first on this mesh.
	if o := run(t, buildFor(t, "rv32", "barrier.c"), 33_000, nil).clean(t); o.Messages != 0 {
		t.Errorf("the barrier sent %d messages", o.Messages)
	}
}

func TestAChosenAlgorithmIsUsed(t *testing.T) {
	elf := build(t, "mistakes.c")
	// The program makes one barrier of all ranks but rank 2, so it needs fewer than three.
	for algorithm, want := range map[string]uint64{"hardware": 0, "auto": 0, "Dissemination": 2} {
		o := run(t, elf, 2, []string{"barrier"}, func(s *setup) { s.Collectives = mpi.Algorithms{"barrier": algorithm} })
		if o.clean(t).Messages != want {
			t.Errorf("%s sent %d messages, want %d", algorithm, o.Messages, want)
		}
	}
}

func TestABadChoiceNamesTheGoodOnes(t *testing.T) {
	for want, choice := range map[string]mpi.Algorithms{
		"use auto, binomial, rabenseifner": {"reduce": "ring"},
		"use allgather, allreduce":         {"broadcast": "linear"},
	} {
		if _, err := choice.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v", choice, err)
		}
	}
}
