package fluid

import (
	"math"
	"slices"
	"testing"
)

// rates solves for flows over numbered links of four lanes.
func rates(links ...[]int32) (rates []float64) {
	var flows []*Flow
	for _, route := range links {
		var path []Channel
		for _, link := range route {
			path = append(path, Channel{ID: 2 * link, Lanes: 4})
		}
		flows = append(flows, &Flow{Paths: [][]Channel{path}})
	}
	NewSolver(20, func(int32) float64 { return 1 }).Solve(flows)
	for _, f := range flows {
		rates = append(rates, f.Rate)
	}
	return rates
}

func TestRates(t *testing.T) {
	for name, test := range map[string]struct {
		routes [][]int32
		want   []float64
	}{
		"apart":                     {[][]int32{{0, 10, 11}, {1, 12}}, []float64{1, 1}},
		"one merge":                 {[][]int32{{0, 10}, {1, 10}, {2, 10}}, []float64{1. / 3, 1. / 3, 1. / 3}},
		"shares halve at a merge":   {[][]int32{{0, 10, 11, 12}, {1, 10, 11, 12}, {2, 11, 12}, {3, 12}}, []float64{1. / 8, 1. / 8, 1. / 4, 1. / 2}},
		"a queue blocks a stranger": {[][]int32{{0, 10, 11}, {1, 10, 12}, {2, 11}, {3, 11}, {4, 11}, {5, 11}, {6, 11}}, slices.Repeat([]float64{1. / 6}, 7)},
	} {
		got := rates(test.routes...)
		for i, want := range test.want {
			if math.Abs(got[i]/want-1) > 0.1 {
				t.Errorf("%s: the rates are %.3f, want %.3f", name, got, test.want)
				break
			}
		}
	}
}
