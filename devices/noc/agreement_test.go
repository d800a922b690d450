package noc_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/coremesh/coremesh/devices/noc"
	"github.com/coremesh/coremesh/sim"
)

// A program says whom a rank sends to in a step, and how many messages it then waits for.
type program struct {
	name  string
	steps int
	step  func(rank, step int) (to []int, receives int)
}

// programs returns the patterns that MPI makes, for an even logRanks.
func programs(logRanks int) []program {
	ranks, side := 1<<logRanks, 1<<(logRanks/2)
	return []program{
		{"ring", 4, func(rank, _ int) ([]int, int) { return []int{(rank + 1) % ranks}, 1 }},
		{"halo", 3, func(rank, _ int) ([]int, int) {
			row := rank - rank%side
			return []int{row + (rank+1)%side, row + (rank+side-1)%side, (rank + side) % ranks, (rank + ranks - side) % ranks}, 4
		}},
		{"doubling", 2 * logRanks, func(rank, step int) ([]int, int) { return []int{rank ^ 1<<(step%logRanks)}, 1 }},
		{"gather", 1, func(rank, _ int) ([]int, int) {
			if rank == 0 {
				return nil, ranks - 1
			}
			return []int{0}, 0
		}},
		{"broadcast", logRanks, func(rank, step int) ([]int, int) {
			switch reach := ranks >> (step + 1); rank % (2 * reach) {
			case 0:
				return []int{rank + reach}, 0
			case reach:
				return nil, 1
			}
			return nil, 0
		}},
		{"alltoall", ranks - 1, func(rank, step int) ([]int, int) { return []int{(rank + step + 1) % ranks}, 1 }},
	}
}

// A sizing gives the bytes of one of a rank's messages in a step.
type sizing func(rank, step, message int) uint64

func always(bytes uint64) sizing { return func(int, int, int) uint64 { return bytes } }

// job runs a program, each step of which starts a fixed time after the last one's messages are in.
type job struct {
	program
	events  sim.Queue
	network *noc.Network
	size    sizing
	waits   [][]wait // by rank and step
	finish  sim.Time
}

const stepTime = 100 * sim.Nanosecond

type wait struct {
	*job
	rank, index int
	to          []int
	receives    int
	missing     int // events until the next step
}

// start is the event that begins a step.
type start struct{ *wait }

func newJob(t testing.TB, config noc.Config, ranks int, seed uint64, p program, size sizing) *job {
	j := &job{program: p, size: size, waits: make([][]wait, ranks)}
	j.network = newNetwork(t, config, ranks, seed, &j.events)
	for rank := range j.waits {
		for step := range p.steps {
			to, receives := p.step(rank, step)
			j.waits[rank] = append(j.waits[rank], wait{j, rank, step, to, receives, 1 + receives})
		}
	}
	return j
}

// run returns the time at which the last rank ends.
func (j *job) run() sim.Time {
	for rank := range j.waits {
		j.events.Post(j.finish, start{&j.waits[rank][0]})
	}
	drain(&j.events)
	return j.finish
}

func (s start) Fire(now sim.Time) {
	for i, to := range s.to {
		s.network.Send(now, noc.Message{From: s.rank, To: to, Bytes: s.size(s.rank, s.index, i), Delivered: &s.waits[to][s.index]})
	}
	s.wait.Fire(now)
}

func (w *wait) Fire(now sim.Time) {
	w.missing--
	if w.missing > 0 {
		return
	}
	w.missing = 1 + w.receives
	if w.receives > 0 {
		w.finish = now
	}
	if next := w.index + 1; next < w.steps {
		w.events.Post(now+stepTime, start{&w.waits[w.rank][next]})
	}
}

// agree compares the models over several seeds, since in a jam a small change
// of timing can have a large effect in either.
func agree(t *testing.T, topology string, ranks int, p program, bytes, seeds uint64) {
	t.Run(fmt.Sprint(topology, "-", ranks, "/", p.name, "/", bytes), func(t *testing.T) {
		var fast, flit sim.Time
		for seed := range seeds {
			fast += newJob(t, configure(topology, "fast"), ranks, seed, p, always(bytes)).run()
			flit += newJob(t, configure(topology, "flit"), ranks, seed, p, always(bytes)).run()
		}
		off := float64(fast)/float64(flit) - 1
		t.Logf("%+.1f%%", 100*off)
		if math.Abs(off) > 0.10 {
			t.Errorf("fast takes %v and flit %v", fast, flit)
		}
	})
}

func TestModelsAgreeOnMessagePatterns(t *testing.T) {
	for _, bytes := range []uint64{40, 512, 4096} {
		for _, topology := range topologies {
			for _, p := range programs(4) {
				agree(t, topology, 16, p, bytes, 4)
			}
		}
		for _, p := range programs(6) {
			agree(t, "mesh", 64, p, bytes, 1)
		}
	}
	for _, p := range programs(4)[:5] {
		agree(t, "mesh", 16, p, 256<<10, 1)
	}
}

func TestModelsAgreeOnAJammedRing(t *testing.T) {
	halo := programs(6)[1]
	agree(t, "ring", 64, halo, 512, 4)
	agree(t, "ring", 64, halo, 4096, 4)
}

// BenchmarkPatterns includes the queue of events: subtract the ideal network's figure.
func BenchmarkPatterns(b *testing.B) {
	for _, logRanks := range []int{6, 12} {
		for _, p := range programs(logRanks)[:3] {
			for _, topology := range []string{"ideal", "mesh"} {
				b.Run(fmt.Sprint(1<<logRanks, "/", p.name, "/", topology), func(b *testing.B) {
					j := newJob(b, configure(topology, "fast"), 1<<logRanks, 0, p, always(40))
					for b.Loop() {
						j.run()
					}
					b.ReportMetric(float64(b.Elapsed())/float64(j.network.Stats().Latency.Messages), "ns/message")
				})
			}
		}
	}
}

func BenchmarkLongMessages(b *testing.B) {
	const bytes = 1 << 20
	for _, model := range models {
		for _, senders := range []int{1, 2} {
			b.Run(fmt.Sprint(model, "/", senders), func(b *testing.B) {
				j := newJob(b, configure("mesh", model), 64, 0, program{steps: 1, step: func(rank, _ int) ([]int, int) {
					if rank < senders {
						return []int{63}, 0
					}
					return nil, rank / 63 * senders
				}}, always(bytes))
				b.SetBytes(int64(senders * bytes))
				for b.Loop() {
					j.run()
				}
			})
		}
	}
}
