package mpi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/mpi"
)

// chips lists each instruction set alone, and then all of them together.
func chips() (mixes [][]string) {
	for _, isa := range allISAs() {
		mixes = append(mixes, []string{isa})
	}
	return append(mixes, allISAs())
}

// RV32 agrees with MPICH, so the others need only agree with RV32.
func TestEveryFamilyOnEveryChip(t *testing.T) {
	skipIfShort(t)
	elf, args := build(t, "families/*.c"), append(families(), "1", "2")
	for _, ranks := range []int{3, 11} {
		want := run(t, elf, ranks, args, ideal).clean(t).output
		for _, isas := range chips()[1:] {
			if ranks > 3 && len(isas) == 1 || ranks == 3 && len(isas) > 1 {
				continue
			}
			t.Run(fmt.Sprint(ranks, isas), func(t *testing.T) {
				expectOutput(t, run(t, "", ranks, args, mix(t, "families/*.c", isas...)), want)
			})
		}
	}
}

func TestDataIsConverted(t *testing.T) {
	skipIfShort(t)
	// Without a 64-bit core, or a 128-bit long double, the same data takes other paths.
	for _, isas := range append(chips(), []string{"or1k", "mips"}, []string{"rv64", "rv32"}, []string{"arm", "or1k", "rv64", "mips", "arm", "rv32"}) {
		t.Run(fmt.Sprint(isas), func(t *testing.T) {
			run(t, "", max(len(isas)+2, 3), nil, mix(t, "mixed.c", isas...)).clean(t)
		})
	}
	t.Run("by the algorithms that forward it", func(t *testing.T) {
		run(t, "", 6, nil, mix(t, "mixed.c", allISAs()...), unbuffered, func(s *setup) {
			s.Collectives = mpi.Algorithms{"bcast": "scatter_allgather", "alltoall": "bruck", "allreduce": "ring", "reduce": "rabenseifner"}
		}).clean(t)
	})
	t.Run("or else the run ends", func(t *testing.T) {
		o := run(t, "", 2, []string{"fatal"}, mix(t, "mixed.c", "rv64", "or1k"))
		if want := "rank 1 failed in MPI_Recv…MPI_ERR_CONVERSION: the MPI_LONG 2147483648 does not fit"; o.ExitCode != 122 || !says(o.Report, want) {
			t.Errorf("exit %d: %s", o.ExitCode, o.Report)
		}
	})
}

func TestTrialsOnAMixedChip(t *testing.T) {
	skipIfShort(t)
	for _, name := range strings.Fields("polling backwards cancelled_send star restarts") {
		t.Run(name, func(t *testing.T) { run(t, "", 70, []string{name}, mix(t, "trials.c", allISAs()...)).clean(t) })
	}
}
