package mpi_test

import (
	"fmt"
	"os"
	"testing"
)

func TestFilesOnEveryChip(t *testing.T) {
	mixes := chips()
	if testing.Short() {
		mixes = mixes[:1]
	}
	for _, isas := range mixes {
		for name, ranks := range map[string]int{
			"random_views": 1, "far_offsets": 1, "atomic": 5, "representations": 5, "refusals": 5, "unlike_collectives": 5,
			"handler": 3, "requests": 1,
		} {
			t.Run(fmt.Sprint(name, isas), func(t *testing.T) {
				root := t.TempDir()
				run(t, "", ranks, []string{name}, mix(t, "files.c", isas...), func(s *setup) { s.IO.Root = root }).clean(t)
				if left, _ := os.ReadDir(root); len(left) != 1 || left[0].Name() != "data" {
					t.Errorf("the root holds %v", left)
				}
			})
		}
	}
}
