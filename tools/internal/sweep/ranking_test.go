package sweep

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/coremesh/coremesh/energy"
	"github.com/coremesh/coremesh/sim"
)

func chipOf(time sim.Time, picojoules, area float64) *point {
	p := &point{time: time, cores: int(area), scaling: &scaling{sharedSpeedUp: 1 / float64(time), work: 1}}
	p.estimates.Energy, p.estimates.Area = energy.Picojoules(picojoules), area
	return p
}

func TestTheFrontHasThePointsThatNoneBeats(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var points []*point
		for range 1 + random.IntN(30) {
			points = append(points, chipOf(sim.Time(1+random.IntN(6)), float64(random.IntN(6)), float64(random.IntN(6))))
		}
		markFront(goals()[0].rank(points))
		for _, p := range points {
			beaten := slices.ContainsFunc(points, func(q *point) bool {
				a, b := q.estimates, p.estimates
				return q.time <= p.time && a.Energy <= b.Energy && a.Area <= b.Area && (q.time < p.time || a.Energy < b.Energy || a.Area < b.Area)
			})
			if p.onFront == beaten {
				t.Fatalf("%v, %vpJ, %vmm2: on the front is %v", p.time, p.estimates.Energy, p.estimates.Area, p.onFront)
			}
		}
	}
}

func TestABudgetPicks(t *testing.T) {
	const us = sim.Microsecond
	points := []*point{chipOf(8*us, 4e6, 1), chipOf(4*us, 3e6, 2), chipOf(2*us, 5e6, 4), chipOf(us, 9e6, 8), {failure: "deadlock"}}
	for text, want := range map[string]int{
		"area=4mm2": 2, "area=3.9": 1, "Area = 4mm2": 2, "cores=1": 0, "energy=5uJ": 2, "power=750mW": 1, "area=0.5mm2": -1,
		"time=4us": 1, "time=1s,energy=1J": 0, "time=1s,energy=1J,area=9": 3, "time=2us, area=2": -1,
	} {
		b, err := parseBudget([]string{text})
		if got := slices.Index(points, b.pick(points)); err != nil || got != want {
			t.Errorf("%s picks point %d (%v), want %d", text, got, err, want)
		}
	}
	for _, text := range []string{"", "area", "cost=3", "time=3", "area=-1", "cores=x", "area=1,area=2"} {
		if _, err := parseBudget([]string{text}); err == nil {
			t.Errorf("%q is taken for a budget", text)
		}
	}
}

func TestSeriesWithEqualBestPointsGoByTheirOthers(t *testing.T) {
	failed := &point{failure: "deadlock"}
	var labels string
	for _, one := range byRank([]series{
		{"e", []*point{failed}}, {"c", []*point{chipOf(2, 1, 1), failed}}, {"d", []*point{chipOf(3, 1, 1), chipOf(3, 1, 1)}},
		{"b", []*point{chipOf(2, 1, 1), chipOf(9, 1, 1)}}, {"a", []*point{chipOf(5, 1, 1), chipOf(2, 1, 1)}}, {"f", []*point{failed}},
	}) {
		labels += one.label
	}
	if labels != "abcdef" {
		t.Errorf("the order is %s", labels)
	}
}
