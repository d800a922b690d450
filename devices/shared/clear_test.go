package shared

import (
	"math/rand/v2"
	"testing"
)

func TestADraftShowsWhatWasClearedOrStoredLast(t *testing.T) {
	const size = 64 * lineSize
	random, want := rand.New(rand.NewPCG(1, 2)), make([]byte, size)
	for i := range want {
		want[i] = 0xff
	}
	p := &port{memory: &memory{layout: layout{size: size}, bytes: append([]byte(nil), want...)}}
	p.extendDraft(size)
	for step := range 400 {
		offset := random.Uint64N(size/WordSize) * WordSize
		if step%4 == 0 {
			length := min(WordSize<<random.IntN(6), size-offset)
			p.draft.clearFrom = uint32(offset)
			p.clear(uint32(length))
			clear(want[offset:][:length])
		} else {
			want[offset] = byte(step)
			p.store(offset, want[offset:][:1])
		}
		for at := range uint64(size) {
			if got := p.visible(at)[0]; got != want[at] {
				t.Fatalf("after step %d, byte %d is %d, want %d", step, at, got, want[at])
			}
		}
	}
}
