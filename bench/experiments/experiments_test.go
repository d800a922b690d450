package main

import (
	"cmp"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func rises(trials []trial) bool {
	return slices.IsSortedFunc(trials, func(a, b trial) int { return cmp.Compare(a.computing(), b.computing()) })
}

func TestThePublishedShapesAppear(t *testing.T) {
	experiments, err := runAll(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	matrix, bySize, byWorkers := experiments[0], experiments[1], experiments[2]
	if slices.ContainsFunc(matrix.trials, func(t trial) bool { return math.Abs(t.computing()-4) > 0.5 }) {
		t.Errorf("the matrix speed-up is not near 4:\n%s", matrix.table())
	}
	if !rises(bySize.trials) || bySize.trials[3].computing() < 1.2*bySize.trials[0].computing() {
		t.Errorf("the sort's speed-up does not rise with n:\n%s", bySize.table())
	}
	best := slices.MaxFunc(byWorkers.trials, func(a, b trial) int { return cmp.Compare(a.computing(), b.computing()) })
	peak := slices.Index(byWorkers.trials, best)
	after := slices.Clone(byWorkers.trials[peak:])
	slices.Reverse(after)
	if best.workers < 8 || best.workers > 16 || !rises(byWorkers.trials[:peak+1]) || !rises(after) {
		t.Errorf("the speed-up is no inverted U that peaks at 8 to 16 workers:\n%s", byWorkers.table())
	}

	for _, e := range experiments {
		if slices.ContainsFunc(e.trials, func(t trial) bool { return t.onMesh() >= t.computing() }) {
			t.Errorf("communication costs nothing:\n%s", e.table())
		}
		path := filepath.Join(t.TempDir(), e.name+".svg")
		if err := e.plot(path); err != nil {
			t.Fatal(err)
		}
		if picture, err := os.ReadFile(path); err != nil || !strings.Contains(string(picture), e.title) {
			t.Errorf("the plot of %s lacks its title: %v", e.name, err)
		}
	}
}
