package bound

import (
	"strings"
	"testing"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/machine/activity"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/translate/timing"
)

func TestBounds(t *testing.T) {
	counts := activity.Activity{Energy: 1500, Caches: &timing.Caches{DCache: &timing.CacheCounts{Misses: 7}}}
	result := &platform.Result{Estimates: platform.Estimates{Activity: counts, Area: 0.3343}}
	result.Regions = []machine.RegionResult{{Name: "a"}, {Name: "a.b", Activity: counts}, {Name: "a.b", Core: 1, Activity: counts}}
	result.Cores, result.Counters = make([]machine.CoreResult, 1), map[string]uint64{"fir.0.jobs": 2}
	for text, want := range map[string]string{
		"energy_pj <= 1.5nJ": "", "energy_pj < 1.5nJ": "energy_pj is 1500", "regions.a.b.energy_pj == 3nJ": "",
		"area_mm2 == 0.3343mm2": "", "area_mm2 > 0.4": "is 0.3343", "caches.dcache.misses == 7": "", "caches.l2.misses < 1": "has no caches.l2",
		"regions.a.b.caches.dcache.misses == 14": "", "regions.c.calls > 0": `no region "c"`,
		"cores.0.library_ps < 1us": "", "Cores.0.TASK_PS > 1us": "is 0", "cores.1.wait_ps < 1us": "has no cores.1", "pipeline.mispredictions < 1": "has no pipeline",
		"counters.fir.0.jobs == 2": "", "counters.fir.jobs < 9": "has no counters.fir.jobs", "outcome == 0": "not a number",
	} {
		b, err := Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		if got := b.Check(result); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s gives %q, want %q", text, got, want)
		}
	}
}

func TestAFieldThatNoResultHasIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"time < 5": "time_ps", "cores.first.cycles < 5": "such as 0", "regions.a.cals < 5": "calls", "bytes.sent < 5": "leave out .sent",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
