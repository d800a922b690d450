package filelock

import (
	"math/rand/v2"
	"testing"

	"github.com/coremesh/coremesh/translate/cpu"
)

func TestLocksAgreeWithATableOfBytes(t *testing.T) {
	const size, owners = 24, 3
	const free, shared, exclusive = 0, 1, 2
	var table Table[int]
	var bytes [owners][size]int
	random := rand.New(rand.NewPCG(1, 0))
	for range 20_000 {
		owner, kind, start := random.IntN(owners), random.IntN(3), random.Uint64N(size)
		l := Lock[int]{cpu.Range{Start: start, End: start + 1 + random.Uint64N(size-start)}, owner, kind == exclusive}
		want := false
		for other := range owners {
			for _, held := range bytes[other][l.Start:l.End] {
				want = want || other != owner && held != free && max(held, kind) == exclusive
			}
		}
		if _, got := table.Conflict(l); got != want {
			t.Fatalf("%v has a conflict: %v, among %v", l, got, table.held)
		}
		switch {
		case kind == free:
			table.Release(owner, l.Range)
		case want:
			continue
		default:
			table.Acquire(l)
		}
		for at := l.Start; at < l.End; at++ {
			bytes[owner][at] = kind
		}
	}
}

func TestOnlyRangesThatLieApartCountAgainstTheLimit(t *testing.T) {
	var table Table[int]
	for i := range uint64(2 * MaxRanges) {
		adjacent := table.Acquire(Lock[int]{Range: cpu.Range{Start: i, End: i + 1}, Owner: 0})
		apart := table.Acquire(Lock[int]{Range: cpu.Range{Start: 2 * i, End: 2*i + 1}, Owner: 1})
		if !adjacent || apart != (i < MaxRanges) {
			t.Fatalf("lock %d is granted: %v next to the last, and %v apart from it", i, adjacent, apart)
		}
	}
}
