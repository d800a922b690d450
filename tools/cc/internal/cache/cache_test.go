package cache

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
	if err := errors.Join(put(filepath.Join(folder, "lock"), nil),
		put(filepath.Join(folder, "workshops", "killed", "product"), []byte("half"))); err != nil {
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
			return BuildOnce(product, announce, func(workshop string) error {
				<-allTold
				builds.Add(1)
				if left, _ := os.ReadDir(workshop); len(left) > 0 {
					return errors.New("the workshop is not empty")
				}
				return put(filepath.Join(workshop, "product"), []byte("whole"))
			})
		})
	}
	err := group.Wait()
	content, _ := os.ReadFile(product)
	if err != nil || builds.Load() != 1 || string(content) != "whole" || isThere(filepath.Join(folder, "workshops")) {
		t.Errorf("%d builds made %q: %v", builds.Load(), content, err)
	}
}

func TestPruningDropsWhatWasUsedLongestAgo(t *testing.T) {
	const size, day = 1 << 20, 24 * time.Hour
	for _, test := range []struct {
		bounds []bound
		want   []string
	}{
		{[]bound{{10 * size, time.Hour}}, []string{"reused", "fresh", "newer", "older"}},
		{[]bound{{3.5 * size, time.Hour}}, []string{"reused", "fresh", "newer"}},
		{[]bound{{0, time.Hour}}, []string{"reused", "fresh"}},
		{[]bound{{0, 9 * day}, {3.5 * size, time.Hour}}, []string{"reused", "fresh", "newer"}},
	} {
		root := t.TempDir()
		for path, days := range map[string]time.Duration{"programs/fresh": 0, "runtime/newer": 1, "sources/older": 2, "newlib/reused": 3} {
			path, then := filepath.Join(root, path), time.Now().Add(-days*day-time.Minute)
			if err := errors.Join(put(filepath.Join(path, "file"), make([]byte, size)), os.Chtimes(path, then, then)); err != nil {
				t.Fatal(err)
			}
		}
		Use(filepath.Join(root, "newlib/reused"))
		prune(root, test.bounds...)
		var kept []string
		for _, e := range entriesByUse(root) {
			kept = append(kept, filepath.Base(e.path))
		}
		if !slices.Equal(kept, test.want) || isThere(filepath.Join(root, trashFolder)) {
			t.Errorf("the bounds %v kept %v, want %v", test.bounds, kept, test.want)
		}
	}
}

func put(path string, content []byte) error { return Publish(path, content, 0o666) }
