package native

import (
	"math/rand/v2"
	"testing"
)

func TestShuffledMovesTakeEffectAtOnce(t *testing.T) {
	const scratch = 0
	places := []Place{1, 2, 3, 4, Cell(1), Cell(2), Cell(3)}
	r := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		c := &compiler{registers: Registers{Scratch: [classCount]Place{scratch}}}
		var held [nowhere]uint64
		for _, p := range places {
			held[p] = uint64(p)
		}
		want := held
		for _, dst := range places {
			if src := places[r.IntN(len(places))]; r.IntN(8) == 0 {
				c.parallelMoves, want[dst] = append(c.parallelMoves, parallelMove{dst, Immediate, 1000}), 1000
			} else if src != dst {
				c.parallelMoves, want[dst] = append(c.parallelMoves, parallelMove{dst: dst, src: src}), held[src]
			}
		}
		c.shuffle()
		for _, s := range c.steps {
			held[Immediate] = s.Bits
			held[s.Dst] = held[s.Places[0]]
			if !s.Dst.IsRegister() && !s.Places[0].IsRegister() {
				held[scratch] = 0
			}
		}
		for _, p := range places {
			if held[p] != want[p] {
				t.Fatalf("%v has %d, want %d, after %v", p, held[p], want[p], c.steps)
			}
		}
	}
}
