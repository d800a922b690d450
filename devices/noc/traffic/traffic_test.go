package traffic

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/devices/noc"
)

func experiment(topology, model, pattern string) Experiment {
	e := Experiment{Network: noc.DefaultConfig(), Cores: 16, Pattern: pattern, Rate: 0.1, Cycles: 5000}
	e.Network.Topology, e.Network.Model = topology, model
	return e
}

func TestOneLinkBoundsThroughput(t *testing.T) {
	for _, model := range []string{"fast", "flit"} {
		for _, e := range []Experiment{
			experiment("bus", model, "uniform"), experiment("mesh", model, "hotspot"), experiment("crossbar", model, "hotspot"),
		} {
			if got := measure(t, e, 1); !got.Saturated || math.Abs(16*got.AcceptedRate-1) > 0.02 {
				t.Errorf("%s %s at full rate: %+v, want 1/16 accepted", model, e.Network.Topology, got)
			}
			if got := measure(t, e, 0.04); got.Saturated {
				t.Errorf("%s %s below its capacity: %+v", model, e.Network.Topology, got)
			}
		}
	}
}

func TestSeedChoosesTheTraffic(t *testing.T) {
	e := experiment("torus", "fast", "uniform")
	first, again := measure(t, e, 0.5), measure(t, e, 0.5)
	e.Seed = 1
	if other := measure(t, e, 0.5); first != again || first == other {
		t.Errorf("seed 0 gives %+v and %+v, and seed 1 %+v", first, again, other)
	}
}

func TestBadExperiments(t *testing.T) {
	for want, change := range map[string]func(*Experiment){
		"rate is 0":    func(e *Experiment) { e.Rate = 0 },
		"rate is 1.5":  func(e *Experiment) { e.Rate = 1.5 },
		"rate is NaN":  func(e *Experiment) { e.Rate = math.NaN() },
		"tornado":      func(e *Experiment) { e.Pattern = "tornado" },
		"use 9 or 16":  func(e *Experiment) { e.Pattern, e.Cores = "transpose", 12 },
		"join 0 cores": func(e *Experiment) { e.Cores = 0 },
		"too many":     func(e *Experiment) { e.Cycles = MaxCycles + 1 },
		"no packet":    func(e *Experiment) { e.Rate = 1e-12 },
	} {
		e := experiment("mesh", "fast", "uniform")
		change(&e)
		if _, err := e.Run(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := experiment("mesh", "flit", "uniform").Run(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
