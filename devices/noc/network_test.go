package noc_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/coremesh/coremesh/devices/noc"
	"github.com/coremesh/coremesh/sim"
)

var (
	topologies = []string{"mesh", "torus", "ring", "bus", "crossbar"}
	models     = []string{"fast", "flit"}
)

type event func(now sim.Time)

func (e event) Fire(now sim.Time) { e(now) }

func configure(topology, model string) noc.Config {
	c := noc.DefaultConfig()
	c.Topology, c.Model = topology, model
	return c
}

func newNetwork(t testing.TB, c noc.Config, cores int, seed uint64, events *sim.Queue) *noc.Network {
	t.Helper()
	n, err := noc.New(c, cores, seed, events)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func drain(events *sim.Queue) {
	for events.Next() != sim.Never {
		events.FireNext()
	}
}

// lone sends one message over an idle network.
func lone(t *testing.T, c noc.Config, cores, from, to int, bytes uint64) (departed, delivered sim.Time, stats noc.Stats) {
	var events sim.Queue
	n := newNetwork(t, c, cores, 0, &events)
	n.Send(0, noc.Message{From: from, To: to, Bytes: bytes,
		Departed:  event(func(now sim.Time) { departed = now }),
		Delivered: event(func(now sim.Time) { delivered = now })})
	drain(&events)
	return departed, delivered, n.Stats()
}

func TestIdleLatency(t *testing.T) {
	for _, route := range []struct {
		topology                 string
		cores, from, to, routers int
	}{
		{"mesh", 1, 0, 0, 1}, {"mesh", 64, 63, 0, 15}, {"mesh", 32, 0, 31, 11}, {"mesh", 7, 6, 2, 5},
		{"mesh", 16384, 0, 16383, 255}, {"torus", 64, 0, 63, 3}, {"torus", 64, 9, 45, 9},
		{"ring", 7, 1, 5, 4}, {"ring", 2000, 0, 1000, 1001}, {"bus", 5, 4, 1, 2}, {"crossbar", 5, 4, 1, 1},
	} {
		for _, model := range models {
			for _, delay := range [][2]int{{4, 1}, {1, 1}, {2, 3}, {3, 1}, {7, 2}} {
				c := configure(route.topology, model)
				c.RouterDelay, c.LinkDelay, c.Clock = delay[0], delay[1], 500*sim.Megahertz
				departed, delivered, _ := lone(t, c, route.cores, route.from, route.to, 49)
				cycles := route.routers*(c.RouterDelay+c.LinkDelay) + c.LinkDelay + 4
				if want := sim.Time(cycles) * 2 * sim.Nanosecond; delivered != want || departed != 8*sim.Nanosecond {
					t.Errorf("%s %v, delays %v: left at %v and arrived at %v, want 8ns and %v", model, route, delay, departed, delivered, want)
				}
			}
		}
	}
}

func TestLongMessageFillsItsLinks(t *testing.T) {
	for _, model := range models {
		c := configure("mesh", model)
		c.LinkWidth = 64
		departed, delivered, _ := lone(t, c, 16, 0, 15, 80_000)
		if departed < 10*sim.Microsecond || delivered <= departed || delivered > 10100*sim.Nanosecond {
			t.Errorf("%s: 10,000 flits left at %v and arrived at %v", model, departed, delivered)
		}
	}
}

// storm sends random messages, checks every promise of Send, and returns the times of delivery.
func storm(t *testing.T, c noc.Config, cores int, seed uint64) ([]sim.Time, noc.Stats) {
	var events sim.Queue
	n := newNetwork(t, c, cores, seed, &events)
	random := rand.New(rand.NewPCG(1, 2))
	deliveries := make([]sim.Time, 600)
	newest := map[[2]int]int{}
	for i := range deliveries {
		m := noc.Message{From: random.IntN(cores), To: random.IntN(1 + random.IntN(cores)), Bytes: random.Uint64N(1 << random.IntN(11))}
		if c.Model == "fast" && i%50 == 0 {
			m.Bytes += 20_000 // a stream, with the default settings
		}
		events.Post(sim.Time(random.Int64N(3)*1_000_000+random.Int64N(200_000)), event(func(sent sim.Time) {
			previous, follows := newest[[2]int{m.From, m.To}]
			newest[[2]int{m.From, m.To}] = i
			var departed sim.Time
			m.Departed = event(func(now sim.Time) { departed = now })
			m.Delivered = event(func(now sim.Time) {
				if departed <= sent || now < departed || deliveries[i] != 0 || follows && deliveries[previous] == 0 {
					t.Fatalf("%+v: message %d, sent at %v, left at %v and arrived at %v, or out of order", c, i, sent, departed, now)
				}
				deliveries[i] = now
			})
			n.Send(sent, m)
		}))
	}
	for events.Next() < sim.Second/100 {
		events.FireNext()
	}
	if lost := slices.Index(deliveries, 0); lost >= 0 || events.Next() != sim.Never {
		t.Fatalf("%+v, %d cores: message %d is lost, or the network never rests", c, cores, lost)
	}
	return deliveries, n.Stats()
}

func TestEveryMessageArrivesInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(choices ...int) int { return choices[random.IntN(len(choices))] }
	for _, topology := range append(topologies, "ideal") {
		for _, model := range models {
			for _, cores := range []int{1, 2, 3, 7, 12, 16, 31, 36} {
				c := configure(topology, model)
				storm(t, c, cores, 0)
				c.VirtualChannels, c.BufferFlits, c.PacketFlits = pick(1, 2, 3, 16), pick(1, 2, 5, 100), pick(1, 3, 8, 64)
				c.RouterDelay, c.LinkDelay, c.Clock = pick(1, 2, 3, 64), pick(1, 2, 64), sim.Frequency(pick(700, 3000))*sim.Megahertz
				c.Mapping = []string{"rows", "columns", "snake"}[random.IntN(3)]
				if topology == "torus" || topology == "ring" {
					c.VirtualChannels = max(c.VirtualChannels, 2)
				}
				storm(t, c, cores, random.Uint64N(2))
			}
		}
	}
}

func TestSeedPerturbsRepeatably(t *testing.T) {
	for _, c := range []noc.Config{configure("ideal", "fast"), configure("torus", "fast"), configure("torus", "flit")} {
		var runs [][]sim.Time
		for seed := range uint64(3) {
			times, stats := storm(t, c, 16, seed)
			if again, statsAgain := storm(t, c, 16, seed); !slices.Equal(times, again) || !reflect.DeepEqual(stats, statsAgain) {
				t.Errorf("%s %s: two runs with seed %d differ", c.Topology, c.Model, seed)
			}
			if slices.ContainsFunc(runs, func(other []sim.Time) bool { return slices.Equal(times, other) }) {
				t.Errorf("%s %s: seed %d changes nothing", c.Topology, c.Model, seed)
			}
			runs = append(runs, times)
		}
	}
}

func TestSteadyTrafficAllocatesNothing(t *testing.T) {
	for _, c := range []noc.Config{configure("ideal", "fast"), configure("mesh", "fast"), configure("mesh", "flit")} {
		j := newJob(t, c, 16, 0, programs(4)[2], always(500))
		j.run()
		if allocations := testing.AllocsPerRun(20, func() { j.run() }); allocations != 0 {
			t.Errorf("%s %s: %v allocations for 128 messages", c.Topology, c.Model, allocations)
		}
	}
}

func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestMemoryIsBounded(t *testing.T) {
	const cores = 16384
	for _, model := range models {
		for _, topology := range topologies {
			if used := allocatedBy(func() { lone(t, configure(topology, model), cores, 1, 9000, 64) }); used > 12<<10*cores {
				t.Errorf("%s %s: %d bytes for each core", topology, model, used/cores)
			}
		}
		if used := allocatedBy(func() { lone(t, configure("mesh", model), 4, 0, 3, 4<<20) }); used > 256<<10 {
			t.Errorf("%s: a long message takes %d bytes", model, used)
		}
	}
}

func TestStats(t *testing.T) {
	for _, test := range []struct {
		topology, mapping string
		tiles             []int
		from, to          int
		links             string
	}{
		{"mesh", "rows", nil, 5, 0, "[{router 5 4 3} {router 4 3 3} {router 3 0 3} {inject 5 5 3} {eject 0 0 3}]"},
		{"mesh", "snake", nil, 2, 3, "[{router 2 5 3} {inject 2 2 3} {eject 5 3 3}]"},
		{"mesh", "columns", nil, 0, 1, "[{router 0 3 3} {inject 0 0 3} {eject 3 1 3}]"},
		{"mesh", "rows", []int{8, 7, 6, 5, 4, 3, 2, 1, 0}, 0, 1, "[{router 8 7 3} {inject 0 8 3} {eject 7 1 3}]"},
		{"torus", "rows", nil, 0, 8, "[{router 0 2 3} {router 2 8 3} {inject 0 0 3} {eject 8 8 3}]"},
		{"ring", "rows", nil, 8, 1, "[{router 0 1 3} {router 8 0 3} {inject 8 8 3} {eject 1 1 3}]"},
		{"bus", "rows", nil, 8, 1, "[{router 0 1 3} {inject 8 8 3} {eject 1 1 3}]"},
		{"crossbar", "rows", nil, 8, 1, "[{inject 8 8 3} {eject 1 1 3}]"},
		{"ideal", "rows", nil, 8, 1, "[]"},
	} {
		c := configure(test.topology, "fast")
		c.Mapping, c.Tiles = test.mapping, test.tiles
		_, delivered, stats := lone(t, c, 9, test.from, test.to, 33)
		if got := fmt.Sprint(stats.Links); got != test.links {
			t.Errorf("%+v: links are %s", test, got)
		}
		if ps := int64(delivered); stats.Latency != (noc.Latency{Messages: 1, Min: ps, Mean: ps, Max: ps}) {
			t.Errorf("%+v: latency is %+v, want %v", test, stats.Latency, delivered)
		}
		if want := []noc.PairTraffic{{From: test.from, To: test.to, Volume: noc.Volume{Messages: 1, Bytes: 33}}}; !slices.Equal(stats.Traffic, want) {
			t.Errorf("%+v: traffic is %+v", test, stats.Traffic)
		}
	}
}

func TestTrafficListIsBoundedAndOrderOutlastsIt(t *testing.T) {
	const cores, listed = 300, 256 * 256
	var events sim.Queue
	n := newNetwork(t, configure("ideal", "fast"), cores, 1, &events)
	for from := range cores {
		events.Post(sim.Time(from)*sim.Microsecond, event(func(now sim.Time) {
			for to := range cores {
				first := false
				n.Send(now, noc.Message{From: from, To: to, Bytes: 1, Delivered: event(func(sim.Time) { first = true })})
				n.Send(now, noc.Message{From: from, To: to, Bytes: 2, Delivered: event(func(sim.Time) {
					if !first {
						t.Fatalf("out of order from %d to %d", from, to)
					}
				})})
			}
		}))
	}
	drain(&events)
	stats, rest := n.Stats(), uint64(cores*cores-listed)
	if len(stats.Traffic) != listed || stats.Unlisted != (noc.Volume{Messages: 2 * rest, Bytes: 3 * rest}) {
		t.Fatalf("%d pairs are listed, and %+v is not", len(stats.Traffic), stats.Unlisted)
	}
	for i, pair := range stats.Traffic {
		if pair != (noc.PairTraffic{From: i / cores, To: i % cores, Volume: noc.Volume{Messages: 2, Bytes: 3}}) {
			t.Fatalf("pair %d is %+v", i, pair)
		}
	}
}
