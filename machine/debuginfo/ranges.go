package debuginfo

import (
	"cmp"
	"slices"
	"sort"
)

// rangeIndex finds values by the addresses that they hold. Their ranges may overlap.
type rangeIndex[T any] struct {
	values []T
	ranges []indexedRange
}

type indexedRange struct {
	start, end uint64
	// reach is the greatest end up to this one, in the sorted order.
	reach uint64
	value int
}

// add leaves out a value that holds no address.
func (x *rangeIndex[T]) add(value T, ranges ...[2]uint64) {
	before := len(x.ranges)
	for _, r := range ranges {
		if r[0] < r[1] {
			x.ranges = append(x.ranges, indexedRange{start: r[0], end: r[1], value: len(x.values)})
		}
	}
	if len(x.ranges) > before {
		x.values = append(x.values, value)
	}
}

// sort comes after the last add.
func (x *rangeIndex[T]) sort() {
	slices.SortFunc(x.ranges, func(a, b indexedRange) int { return cmp.Compare(a.start, b.start) })
	var reach uint64
	for i := range x.ranges {
		reach = max(reach, x.ranges[i].end)
		x.ranges[i].reach = reach
	}
}

// at returns the values that hold an address, in the order in which they were added.
func (x *rangeIndex[T]) at(address uint64) (values []T) {
	var found []int
	after := sort.Search(len(x.ranges), func(i int) bool { return x.ranges[i].start > address })
	for i := after - 1; i >= 0 && x.ranges[i].reach > address; i-- {
		if x.ranges[i].end > address {
			found = append(found, x.ranges[i].value)
		}
	}
	slices.Sort(found)
	for _, value := range slices.Compact(found) {
		values = append(values, x.values[value])
	}
	return values
}
