package debuginfo

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestOverlappingRangesAreAllFound(t *testing.T) {
	const addresses = 200
	random := rand.New(rand.NewPCG(1, 1))
	var index rangeIndex[int]
	var want [addresses][]int
	for value := range 60 {
		var ranges [][2]uint64
		for range random.IntN(3) {
			start := random.Uint64N(addresses)
			ranges = append(ranges, [2]uint64{start, start + random.Uint64N(1<<random.IntN(7))})
		}
		index.add(value, ranges...)
		for address := range uint64(addresses) {
			if (&block{ranges: ranges}).holds(address) {
				want[address] = append(want[address], value)
			}
		}
	}
	index.sort()
	for address, values := range want {
		if got := index.at(uint64(address)); !slices.Equal(got, values) {
			t.Errorf("%d is in %v, not %v", address, values, got)
		}
	}
}
