package machine

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTournamentFindsTheLeastTimeThenID(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for _, cores := range []int{1, 2, 3, 8, 37} {
		order, times := newTournament(cores), make([]Time, cores)
		for range 2000 {
			id := random.IntN(cores)
			times[id] = []Time{0, 1, 2, 3, Never}[random.IntN(5)]
			order.set(id, times[id])
			least := slices.Min(times)
			if got, want := order.winner(), (contender{least, slices.Index(times, least)}); got != want {
				t.Fatalf("the winner of %v is %v, want %v", times, got, want)
			}
		}
	}
}

type numberedEvent struct {
	at     Time
	number int
}

func (numberedEvent) Fire(Time) {}

func TestEventsComeInOrderOfTimeThenPosting(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	var queue eventQueue
	var pending []numberedEvent
	var now Time
	for number := 0; number < 5000 || len(pending) > 0; number++ {
		if number < 5000 && (len(pending) == 0 || random.IntN(100) < 55) {
			event := numberedEvent{now + Time(random.IntN(1<<random.IntN(12))), number}
			queue.push(event.at, event)
			pending = append(pending, event)
			continue
		}
		slices.SortStableFunc(pending, func(a, b numberedEvent) int { return cmp.Compare(a.at, b.at) })
		now = queue.next()
		if got := queue.pop(); got != pending[0] || now != pending[0].at {
			t.Fatalf("got %v at %v, want %v", got, now, pending[0])
		}
		pending = pending[1:]
	}
	if queue.next() != Never {
		t.Error("the queue is not empty")
	}
}
