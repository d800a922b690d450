package platform_test

import (
	"errors"
	"math"
	"testing"

	"github.com/coremesh/coremesh/energy"
	"github.com/coremesh/coremesh/platform"
)

func estimated(t *testing.T, settings ...string) record {
	t.Helper()
	chip, err := describe(platform.Extensions{}, 2, settings...)
	if err != nil {
		t.Fatal(err)
	}
	return run(t, chip, platform.Job{Program: build(t, "caches.c"), Threads: 1})
}

func TestEnergyAddsUpFromTheCoresAndTheNetwork(t *testing.T) {
	r := estimated(t, "cores.model=vexriscv", "noc_energy={router=3,link='2pJ',idle=0,leakage=0,router_area=0.5}")
	var flits uint64
	for _, link := range r.Network.Links {
		flits += link.Flits
	}
	// Between two neighbours, each flit enters a router twice, crosses a link and leaves.
	if p := r.EnergyParts; flits == 0 || p.Routers != energy.Picojoules(3*2*flits/3) || p.Links != energy.Picojoules(2*flits/3) {
		t.Errorf("%d flits take %+v", flits, p)
	}
	if cores := r.Cores[0].Energy + r.Cores[1].Energy; r.Energy != cores+r.EnergyParts.Routers+r.EnergyParts.Links || r.EnergyBasis != platform.FromEvents {
		t.Errorf("the cores take %v, and the chip %+v", cores, r.Estimates)
	}
	if r.Caches.DCache.Misses != r.Cores[0].Caches.DCache.Misses+r.Cores[1].Caches.DCache.Misses || r.TimedInstructions() != r.Instructions {
		t.Errorf("the totals are %+v", r.Estimates)
	}
	for _, region := range r.Regions {
		if region.Energy <= 0 || region.Energy >= r.Cores[region.Core].Energy || region.Energy != region.EnergyParts.Total() {
			t.Errorf("%+v", region)
		}
	}
	if want := (energy.Areas{Cores: 0.28, Caches: 0.125, Routers: 1}); r.AreaParts != want || r.Area != 1.405 {
		t.Errorf("the area is %v, of %+v", r.Area, r.AreaParts)
	}
}

func TestEachGroupHasItsVoltage(t *testing.T) {
	groups := []string{"cores.0.count=1", "cores.1.count=1", "cores.model=ibex"}
	nominal, low := estimated(t, groups...), estimated(t, append(groups, "cores.1.voltage=0.45V")...)
	if low.Time != nominal.Time || low.Cores[0].Energy != nominal.Cores[0].Energy || low.Regions[0].Energy != nominal.Regions[0].Energy {
		t.Errorf("the first group has changed: %+v", low.Cores[0])
	}
	last := len(low.Regions) - 1
	for _, pair := range [][2]energy.Parts{{nominal.Cores[1].EnergyParts, low.Cores[1].EnergyParts}, {nominal.Regions[last].EnergyParts, low.Regions[last].EnergyParts}} {
		if a, b := pair[0], pair[1]; b.Static == 0 || math.Abs(float64(a.Instructions/4-b.Instructions)) > 1 || math.Abs(float64(a.Static/2-b.Static)) > 1 {
			t.Errorf("half the voltage makes %+v of %+v", b, a)
		}
	}
}

func TestIdealCoresAreEstimatedFromTheirInstructions(t *testing.T) {
	r := estimated(t, "noc.topology=ideal", "cores.leakage=0", "cores.energy={instruction=5,alu=1,sram='4000fJ'}")
	if r.Energy != energy.Picojoules(10*r.Instructions) || r.EnergyBasis != platform.FromInstructions || r.Timed() || r.AreaParts.Routers != 0 {
		t.Errorf("%d instructions take %+v", r.Instructions, r.Estimates)
	}
}

func TestABadKeyOfEnergyIsNamed(t *testing.T) {
	for setting, want := range map[string]string{
		"cores.voltage=0": "cores.0.voltage", "cores.voltage=900": "cores.0.voltage", "cores.voltage=high": "cores.0.voltage",
		"cores.leakage=1kW": "cores.0.leakage", "cores.energy.alu=1J": "cores.0.energy.alu", "cores.energy.alu=-1": "cores.0.energy.alu",
		"cores.energy.fan=1": "cores.0.energy.fan", "cores.energy.load=1": "cores.0.energy.load", "cores.area.core=1e9": "cores.0.area.core",
		"noc_energy.link=3mW": "noc_energy.link", "noc_energy.voltage=1mV": "noc_energy.voltage",
	} {
		_, err := describe(platform.Extensions{}, 1, setting)
		if bad, ok := errors.AsType[*platform.KeyError](err); !ok || bad.Key != want {
			t.Errorf("%s gives %v, want an error of %s", setting, err, want)
		}
	}
}
