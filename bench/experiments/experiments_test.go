package main

import (
	"bytes"
	"cmp"
	"errors"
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
	}

	t.Run("the page gets them", func(t *testing.T) {
		original, err := os.ReadFile("../../docs/experiments.md")
		folder := t.TempDir()
		page := filepath.Join(folder, "page.md")
		stale := strings.Replace(string(original), "| 4.93 |", "| stale |", 1)
		if err := errors.Join(err, os.WriteFile(page, []byte(stale), 0o666), updatePage(page, experiments)); err != nil {
			t.Fatal(err)
		}
		text, _ := os.ReadFile(page)
		if strings.Contains(string(text), "stale") || bytes.Count(text, []byte("\n")) != bytes.Count(original, []byte("\n")) {
			t.Errorf("the page is now:\n%s", text)
		}
		for _, e := range experiments {
			picture, err := os.ReadFile(filepath.Join(folder, "experiments", e.name+".svg"))
			if !strings.Contains(string(text), e.table()) || !strings.Contains(string(picture), e.title) {
				t.Errorf("the table or the plot of %s is missing: %v", e.name, err)
			}
		}
	})
}
