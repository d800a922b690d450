package platform_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/platform"
)

func chipText(t *testing.T, chip platform.Chip) string {
	t.Helper()
	text, err := json.Marshal(chip)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestALaterSettingLeavesAnEarlierChipAlone(t *testing.T) {
	extensions := extended(t, platform.Device[gadget]("gadget"))
	d, fresh := extensions.NewDescription(1), chipText(t, extensions.NewChip(1))
	for _, value := range []string{"2", "4"} {
		for _, key := range []string{"cores.count", "cores.cycles.load", "cores.dcache.ways", "shared.cluster", "gadget.steps.0"} {
			chip, _ := d.Chip()
			before := chipText(t, chip)
			if err := d.Set(key, value, ""); err != nil || chipText(t, chip) != before {
				t.Errorf("%s has changed the chip from before (%v)", key, err)
			}
		}
	}
	if chipText(t, extensions.NewChip(1)) != fresh {
		t.Error("the defaults have changed")
	}
}

func TestARefusedSettingIsAKeyErrorAndChangesNothing(t *testing.T) {
	d := platform.NewDescription(1)
	for _, setting := range []string{"cores.cycles.load=x", "cores.dcache.ways=x", "cores.1.clock=x", "dram.latency=x", "cores.clock=0", "noc.tiles=[0"} {
		key, value, _ := strings.Cut(setting, "=")
		_, isKeyError := errors.AsType[*platform.KeyError](d.Set(key, value, ""))
		if chip, _ := d.Chip(); !isKeyError || chipText(t, chip) != chipText(t, platform.NewChip(1)) {
			t.Errorf("%s leaves %s; its error is a KeyError: %v", setting, chipText(t, chip), isKeyError)
		}
	}
}

func TestSettingsAsPeopleTypeThem(t *testing.T) {
	for typed, plain := range map[string]string{
		"cores.dcache.line=32B":                     "cores.dcache.line=32",
		"shared.bandwidth=64Gbit/s":                 "shared.bandwidth=8GB/s",
		"shared.latency=0.5\u03bcs":                 "shared.latency=500ns",
		"cores.ram=1M cores=[{count=1,per_rank=2}]": "cores.per_rank=2",
	} {
		got, err := describe(platform.Extensions{}, 1, strings.Fields(typed)...)
		want, _ := describe(platform.Extensions{}, 1, plain)
		if err != nil || chipText(t, got) != chipText(t, want) {
			t.Errorf("%s gives %s (%v)", typed, chipText(t, got), err)
		}
	}
}

func TestMistypedSettingsNameTheCure(t *testing.T) {
	for settings, want := range map[string]string{
		"dcache.size=32KiB":                    "other tables have cores.dcache.size",
		"cores.dram.0.home=1":                  "other tables have dram.home",
		"cores.dcache=32KiB":                   "set its keys, such as cores.dcache.size",
		"cores.dcache.latency=2ns":             "without a unit, such as 64 (cycles of a hit)",
		"shared.bandwidth=64Gb/s":              "write Gbit/s or GB/s",
		"shared.banks=0":                       "shared.0.banks: shared memory cannot have 0 banks",
		"cores.stack=0":                        "cores.0.stack: a stack cannot have 0B",
		"cores.ram=1M cores.stack=1M":          "cores.0.stack: a stack cannot have 1MiB",
		"cores.count=5000 cores.per_rank=1000": "cores.0.per_rank: cannot run 5,000 ranks of 1,000 cores",
	} {
		if _, err := describe(platform.Extensions{}, 1, strings.Fields(settings)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", settings, err, want)
		}
	}
}

func TestAKeyThatChangesNothingGetsAWarning(t *testing.T) {
	job := platform.Job{Program: build(t, "alike.c"), Threads: 1}
	for settings, want := range map[string][]string{
		"predictor.btb=8":                          {"set cores.predictor.scheme=dynamic"},
		"predictor.penalty=3":                      {"no predictor"},
		"predictor.btb=8 predictor.scheme=none":    nil,
		"predictor.btb=8 predictor.scheme=dynamic": nil,
		"divider.least=2 bus.latency=9":            {"divider.early_out", "no cache to fill"},
		"dcache.ways=2 energy.l2=9 area.dcache=1":  {"cores.energy.l2 changes nothing"},
	} {
		run(t, timedChip(t, 1, strings.Fields(settings)...), job).expectWarnings(t, want...)
	}
}

func TestTheSizeOfUnlikeRanks(t *testing.T) {
	chip := platform.Chip{Cores: []platform.CoreGroup{{Count: 1, PerRank: 2}, {Count: 1}, {Count: 1, PerRank: 3}}}
	if got := chip.Size(); got != "3 ranks with 6 cores" {
		t.Errorf("got %q", got)
	}
}
