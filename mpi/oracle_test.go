package mpi_test

import (
	"context"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coremesh/coremesh/mpi"
)

var randomPrograms = flag.Int("mpi.programs", 2, "how many random programs to compare with MPICH, at each number of ranks")

func families() []string {
	return strings.Fields("environment messages requests datatypes collectives reductions communicators topologies windows files interfaces")
}

func buildForMPICH(t *testing.T) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "program")
	args := slices.Concat(sources(t, "families/*.c"), sources(t, "yield.c"), []string{"-o", program})
	if messages, err := exec.Command("mpicc.mpich", args...).CombinedOutput(); err != nil {
		t.Fatalf("cannot build with MPICH (Debian's mpich and libmpich-dev): %v\n%s", err, messages)
	}
	return program
}

func runMPICH(t *testing.T, program string, ranks int, args []string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
	defer cancel()
	var messages strings.Builder
	command := exec.CommandContext(ctx, "mpiexec.mpich", append([]string{"-n", fmt.Sprint(ranks), program}, args...)...)
	command.Dir, command.Stderr = t.TempDir(), &messages
	output, err := command.Output()
	if err != nil {
		t.Fatalf("MPICH: %v\n%s", err, &messages)
	}
	return string(output)
}

func expectOutput(t *testing.T, o outcome, want string) {
	t.Helper()
	got, wanted := strings.Split(o.clean(t).output, "\n"), strings.Split(want, "\n")
	family := ""
	for i := range min(len(got), len(wanted)) {
		if got[i] != wanted[i] {
			t.Fatalf("in %s, line %d:\n got %s\nwant %s", family, i+1, got[i], wanted[i])
		}
		if name, ok := strings.CutPrefix(got[i], "== "); ok {
			family = name
		}
	}
	if len(got) != len(wanted) {
		t.Fatalf("got %d lines, want %d", len(got), len(wanted))
	}
}

func TestEveryFamilyAgreesWithMPICH(t *testing.T) {
	skipIfShort(t)
	ours, theirs := build(t, "families/*.c"), buildForMPICH(t)
	for _, ranks := range []int{1, 2, 3, 7, 16} {
		t.Run(fmt.Sprint(ranks, " ranks"), func(t *testing.T) {
			args := families()
			for i := range *randomPrograms {
				args = append(args, fmt.Sprint(100_000*ranks+i))
			}
			want := runMPICH(t, theirs, ranks, args)
			if count := strings.Count(want, "== "); count != len(args) {
				t.Fatalf("MPICH ran %d of %d families", count, len(args))
			}
			expectOutput(t, run(t, ours, ranks, args), want)
			if ranks == 3 || ranks == 7 {
				expectOutput(t, run(t, ours, ranks, args, ideal, unbuffered, seeded(uint64(ranks))), want)
				expectOutput(t, run(t, ours, ranks, args, ideal, func(s *setup) { s.MPIP.InboxBytes, s.MPIP.InboxSlots = 100, 2 }), want)
			}
		})
	}
}

// The usual algorithms agree with MPICH, so the others need only agree with those.
func TestEveryAlgorithmGivesTheSameAnswers(t *testing.T) {
	elf, args := build(t, "families/*.c"), []string{"collectives", "reductions"}
	for _, ranks := range []int{1, 4, 11} {
		usual := run(t, elf, ranks, args, ideal).clean(t)
		for turn, more := 0, true; more; turn++ {
			chosen := mpi.Algorithms{}
			more = false
			for family, algorithms := range mpi.Choices() {
				chosen[family] = algorithms[turn%len(algorithms)]
				more = more || turn+1 < len(algorithms)
			}
			t.Run(fmt.Sprint(ranks, chosen), func(t *testing.T) {
				expectOutput(t, run(t, elf, ranks, args, ideal, unbuffered, func(s *setup) { s.Collectives = chosen }), usual.output)
			})
		}
	}
}

func TestTheFamiliesMakeEveryCall(t *testing.T) {
	var used strings.Builder
	for _, file := range slices.Concat(sources(t, "families/*.c"), sources(t, "mi*.c"), sources(t, "files.c"), sources(t, "trials.c")) {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		used.Write(text)
	}
	names := regexp.MustCompile(`MPI_\w+`).FindAllString(used.String(), -1)
	for _, match := range regexp.MustCompile(`\b(MPI_\w+), MPI_I[a-z]`).FindAllStringSubmatch(used.String(), -1) {
		names = append(names, match[1]+"_init") // COLLECTIVE makes that name
	}
	headers, _ := fs.Glob(mpi.Guest(), "include/*.h")
	calls := 0
	for _, header := range headers {
		text, _ := fs.ReadFile(mpi.Guest(), header)
		for _, match := range regexp.MustCompile(`(?m)^(?:int|double|MPI_Aint) (MPI_\w+)\(`).FindAllSubmatch(text, -1) {
			calls++
			if !slices.Contains(names, string(match[1])) {
				t.Errorf("no test calls %s", match[1])
			}
		}
	}
	if calls < 250 {
		t.Errorf("found only %d calls in the headers", calls)
	}
}
