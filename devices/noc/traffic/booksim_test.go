package traffic

import (
	"flag"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/devices/noc"
	"github.com/coremesh/coremesh/internal/csvtest"
)

var long = flag.Bool("long", false, "compare on many more networks, in longer runs")

// curve is BookSim's latency at several rates, for one network and pattern.
type curve struct {
	name       string
	experiment Experiment
	points     []point
	saturation float64
}

type point struct{ rate, latency float64 }

// readCurves takes a curve to saturate halfway between its last two rates,
// unless the file says that its last rate is the point of saturation.
func readCurves(t *testing.T, path string, bisected bool) []*curve {
	var curves []*curve
	var points []point
	for _, row := range csvtest.Rows(t, path) {
		e, p := Experiment{Network: noc.DefaultConfig()}, point{}
		c := &e.Network
		fields, err := fmt.Sscan(strings.Join(row, " "),
			&c.Topology, &e.Cores, &e.Pattern, &c.VirtualChannels, &c.BufferFlits, &c.PacketFlits, &p.rate, &p.latency)
		if err == nil {
			points = append(points, p)
			continue
		}
		if fields != len(row)-1 || row[fields] != "" {
			t.Fatalf("%s: %v: %v", path, row, err)
		}
		if !bisected {
			p.rate = (p.rate + points[len(points)-1].rate) / 2
		}
		curves = append(curves, &curve{strings.Join(row[:6], "-"), e, points, p.rate})
		points = nil
	}
	return curves
}

func measure(t *testing.T, e Experiment, rate float64) Result {
	t.Helper()
	e.Rate = rate
	result, err := e.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestAgainstBookSim(t *testing.T) {
	curves := readCurves(t, "testdata/booksim.csv", false)
	for _, c := range readCurves(t, "testdata/booksim-wider.csv", true) {
		if *long || c.experiment.Cores <= 16 {
			curves = append(curves, c)
		}
	}
	for _, model := range []struct {
		name      string
		tolerance float64
	}{{"flit", 0.06}, {"fast", 0.10}} {
		for _, c := range curves {
			t.Run(model.name+"/"+c.name, func(t *testing.T) {
				e := c.experiment
				e.Network.Model = model.name
				if !*long {
					e.Cycles = uint64(400_000 / e.Cores)
				}
				checkLatency(t, e, c, model.tolerance)
				checkSaturation(t, e, c.saturation)
			})
		}
	}
}

func checkLatency(t *testing.T, e Experiment, c *curve, tolerance float64) {
	for _, p := range c.points {
		if p.rate > 0.805*c.saturation {
			continue
		}
		got := measure(t, e, p.rate)
		off := got.LatencyCycles/p.latency - 1
		t.Logf("latency at %v: %+.1f%%", p.rate, 100*off)
		if math.Abs(off) > tolerance || got.Saturated || math.Abs(got.AcceptedRate/p.rate-1) > 0.05 {
			t.Errorf("got %+v; BookSim's latency is %v", got, p.latency)
		}
	}
}

func checkSaturation(t *testing.T, e Experiment, want float64) {
	low, high := 0.85*want, 1.15*want
	if measure(t, e, low).Saturated {
		t.Errorf("saturated at %.3f; BookSim is from %.3f on", low, want)
	}
	if high <= 1 && !measure(t, e, high).Saturated {
		t.Errorf("not saturated at %.3f; BookSim is from %.3f on", high, want)
	}
	if !*long {
		return
	}
	t.Logf("saturation: %+.0f%%", 100*(saturation(t, e, low, min(high, 1))/want-1))
}
