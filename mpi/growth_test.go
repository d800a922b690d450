package mpi_test

import "testing"

func TestWorkGrowsNoFasterThanItsScale(t *testing.T) {
	for _, test := range []struct {
		source, trial string
		most          float64
	}{
		{"files.c", "many_blocks", 12}, {"files.c", "whole_rows", 1.1}, {"growth.c", "attributes", 12}, {"growth.c", "polls", 12},
	} {
		elf := build(t, test.source)
		small, large := run(t, elf, 1, []string{test.trial, "500"}).clean(t), run(t, elf, 1, []string{test.trial, "5000"}).clean(t)
		if times := float64(large.Instructions) / float64(small.Instructions); times > test.most {
			t.Errorf("%s takes %.1f times the instructions at ten times the scale", test.trial, times)
		}
	}
}

func TestARanksWorkOnTenTimesTheRanks(t *testing.T) {
	elf := build(t, "growth.c")
	for trial, most := range map[string]float64{"shuffled_group": 15, "scattered_edges": 2} {
		few, many := run(t, elf, 51, []string{trial}, ideal).clean(t), run(t, elf, 510, []string{trial}, ideal).clean(t)
		if times := float64(many.Cores[0].Instructions) / float64(few.Cores[0].Instructions); times > most {
			t.Errorf("%s takes rank 0 %.1f times the instructions", trial, times)
		}
	}
}
