package cc

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

func TestOneOfManyBuildsOverWhatAKilledBuildLeft(t *testing.T) {
	folder := t.TempDir()
	product := filepath.Join(folder, "product")
	if err := errors.Join(writeFile(filepath.Join(folder, "lock"), nil),
		writeFile(filepath.Join(folder, "workshops", "killed", "product"), []byte("half"))); err != nil {
		t.Fatal(err)
	}
	const askers = 4
	var builds, told atomic.Int32
	allTold := make(chan struct{})
	announce := func() {
		if told.Add(1) == askers {
			close(allTold)
		}
	}
	var group errgroup.Group
	for range askers {
		group.Go(func() error {
			return buildOnce(product, announce, func(workshop string) error {
				<-allTold
				builds.Add(1)
				if left, _ := os.ReadDir(workshop); len(left) > 0 {
					return errors.New("the workshop is not empty")
				}
				return writeFile(filepath.Join(workshop, "product"), []byte("whole"))
			})
		})
	}
	err := group.Wait()
	content, _ := os.ReadFile(product)
	if err != nil || builds.Load() != 1 || string(content) != "whole" || exists(filepath.Join(folder, "workshops")) {
		t.Errorf("%d builds made %q: %v", builds.Load(), content, err)
	}
}

func TestPruningDropsWhatWasUsedLongestAgo(t *testing.T) {
	const size = 1 << 20
	for limit, want := range map[int64][]string{
		10 * size:  {"reused", "fresh", "newer", "older"},
		3.5 * size: {"reused", "fresh", "newer"},
		0:          {"reused", "fresh"},
	} {
		cache := t.TempDir()
		for path, days := range map[string]time.Duration{"programs/fresh": 0, "runtime/newer": 1, "sources/older": 2, "newlib/reused": 3} {
			path, then := filepath.Join(cache, path), time.Now().Add(-days*24*time.Hour-time.Minute)
			if err := errors.Join(writeFile(filepath.Join(path, "file"), make([]byte, size)), os.Chtimes(path, then, then)); err != nil {
				t.Fatal(err)
			}
		}
		use(filepath.Join(cache, "newlib/reused"))
		prune(cache, limit)
		var kept []string
		for _, e := range entriesByUse(cache) {
			kept = append(kept, filepath.Base(e.path))
		}
		if !slices.Equal(kept, want) || exists(filepath.Join(cache, "trash")) {
			t.Errorf("a limit of %d kept %v, want %v", limit, kept, want)
		}
	}
}
