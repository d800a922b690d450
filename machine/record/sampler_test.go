package record

import "testing"

func TestEachPeriodHasOneSampleInNoFixedPlace(t *testing.T) {
	const period, draws = 10, 1000
	s := newSampler(3, 0, 16, period, false)
	var places [period]int
	for i := range uint64(draws) {
		if s.next/period != i {
			t.Fatalf("sample %d is at cycle %d", i, s.next)
		}
		places[s.next%period]++
		s.draw()
	}
	for _, count := range places {
		if count < draws/period/2 {
			t.Fatalf("the cycles of a period have %v", places)
		}
	}
}

func TestTheDefaultPeriodGrowsWithTheRun(t *testing.T) {
	s := newSampler(0, 0, 16, 0, false)
	first, samples := s.period, 0
	for ; s.periodEnd < 1e8; s.draw() {
		samples++
	}
	if first != 16*periodPerCore || s.period != longestPeriod || samples > 600 {
		t.Errorf("%d samples have periods from %d to %d", samples, first, s.period)
	}
}
