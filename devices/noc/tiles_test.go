package noc_test

import (
	"slices"
	"testing"

	"github.com/coremesh/coremesh/devices/noc"
	"github.com/coremesh/coremesh/sim"
)

func tiled(topology, model string, ranksPerTile int) noc.Config {
	c := noc.DefaultConfig()
	c.Topology, c.Model, c.RanksPerTile = topology, model, ranksPerTile
	return c
}

func TestRanksOfATileShareOneRouter(t *testing.T) {
	// Rank 15 is on the last of four tiles.
	for topology, farRouters := range map[string]int{"mesh": 3, "torus": 3, "ring": 2, "bus": 2, "crossbar": 3} {
		for _, model := range []string{"fast", "flit"} {
			for to, routers := range map[int]int{3: 1, 15: farRouters} {
				var events sim.Queue
				network := newNetwork(t, tiled(topology, model, 4), 16, 0, &events)
				network.Send(0, noc.Message{From: 0, To: to, Bytes: 16})
				drain(&events)
				if got, want := sim.Time(network.Stats().Latency.Max), sim.Time(5*routers+2)*sim.Nanosecond; got != want {
					t.Errorf("%s, %s: a flit to rank %d takes %v, want %v", topology, model, to, got, want)
				}
			}
		}
	}
}

func TestMappingsFillATileAtATime(t *testing.T) {
	c := tiled("mesh", "fast", 2)
	c.Mapping = "snake"
	layout, err := noc.NewLayout(c, 7)
	if want := []int32{0, 0, 1, 1, 3, 3, 2}; err != nil || !slices.Equal(layout.Tiles(), want) {
		t.Errorf("got tiles %v and %v, want %v", layout.Tiles(), err, want)
	}
	c.Tiles = []int{1, 0, 1, 0}
	if err := c.Validate(4); err != nil {
		t.Error(err)
	}
	c.Tiles[1] = 1
	if c.Validate(4) == nil {
		t.Error("a tile for two ranks takes three")
	}
}

func TestModelsAgreeOnSharedRouters(t *testing.T) {
	const logRanks = 4
	for _, topology := range []string{"mesh", "torus", "ring", "bus", "crossbar"} {
		for _, p := range programs(logRanks) {
			time := func(model string) (sum float64) {
				for seed := range uint64(4) {
					sum += float64(newJob(t, tiled(topology, model, 4), 1<<logRanks, seed, p, always(1000)).run())
				}
				return sum
			}
			if ratio := time("fast") / time("flit"); ratio < 0.9 || ratio > 1.1 {
				t.Errorf("%s, %s: fast takes %.3f times as long as flit", topology, p.name, ratio)
			}
		}
	}
}
