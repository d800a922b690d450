package worksteal_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/sim"
)

// All times here are simulated, so they are the same on any host.

func speedUp(alone, together record) float64 { return float64(alone.Time) / float64(together.Time) }

func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs on one thread")
	}
}

func checkIrregular(t *testing.T, cores, items int, leastSpeedUp float64) {
	alone := example(t, platform.NewChip(1), "irregular", fmt.Sprint(items))
	together := example(t, platform.NewChip(cores), "irregular", fmt.Sprint(items))
	counts, mostSteals := together.Worksteal, 2*float64(cores)*math.Log2(float64(items))
	t.Logf("%.2f times as fast on %d cores, with %+v; the bound on steals is %.0f", speedUp(alone, together), cores, counts, mostSteals)
	if speedUp(alone, together) < leastSpeedUp || float64(counts.Steals) >= mostSteals || together.output != alone.output {
		t.Errorf("want %v times, and the output %q, not %q", leastSpeedUp, alone.output, together.output)
	}
	if counts.Steals == 0 || counts.Requests < counts.Steals || counts.Tasks != counts.Steals+uint64(cores) {
		t.Error("the counts do not add up")
	}
}

func TestIrregularOn16Cores(t *testing.T) {
	skipIfShort(t)
	checkIrregular(t, 16, 200_000, 14)
}

func TestIrregularOn256Cores(t *testing.T) {
	if !*large {
		t.Skip("needs -large")
	}
	checkIrregular(t, 256, 2_000_000, 200)
}

func TestOneCorePaysLittle(t *testing.T) {
	skipIfShort(t)
	for _, items := range []int{10_000, 100_000} {
		regions := run(t, platform.NewChip(1), platform.Job{Program: "overhead.c", Args: []string{fmt.Sprint(items)}}).Regions
		plain, adaptive := regions[0], regions[1]
		extra := float64(adaptive.Time)/float64(plain.Time) - 1
		t.Logf("%d items: %.2f%% more", items, 100*extra)
		if plain.Instructions/uint64(items) != 100 || extra >= 0.03 {
			t.Errorf("%+v against %+v", adaptive, plain)
		}
	}
}

func TestPapersPlatformAddsUpItsSpeeds(t *testing.T) {
	skipIfShort(t)
	chip := papersChip(t)
	var speeds []float64
	total := 0.0
	for _, group := range chip.Cores {
		count := group.Count
		group.Count = 1
		speeds = append(speeds, 1/float64(example(t, chipOf(group), "irregular").Time))
		total += float64(count) * speeds[len(speeds)-1]
	}
	adaptive := 1 / float64(example(t, chip, "irregular").Time) / total
	static := 1 / float64(example(t, chip, "irregular", "static").Time) / total
	t.Logf("of the sum of speeds, the slow core has %.3f, stealing reaches %.3f, the static partition %.3f", speeds[0]/total, adaptive, static)
	if speeds[0] < total/5 || speeds[0] >= speeds[1] || adaptive < 0.9 || static >= 0.9 {
		t.Fail()
	}
}

func TestPrefixNearsItsBound(t *testing.T) {
	skipIfShort(t)
	alone := example(t, platform.NewChip(1), "prefix")
	for _, cores := range []int{2, 3, 8} {
		excess := float64(cores+1)/2/speedUp(alone, example(t, platform.NewChip(cores), "prefix")) - 1
		t.Logf("%d cores: %.1f%% above 2n/(p + 1)", cores, 100*excess)
		if excess > 0.15 {
			t.Fail()
		}
	}
}

func TestPrefixBeatsStaticOnUnequalClocks(t *testing.T) {
	skipIfShort(t)
	slow, fast := platform.CoreGroup{Count: 1, Clock: 500 * sim.Megahertz}, platform.CoreGroup{Count: 2}
	for name, chip := range map[string]platform.Chip{"slow first": chipOf(slow, fast), "slow last": chipOf(fast, slow), "paper": papersChip(t)} {
		gain := speedUp(example(t, chip, "prefix", "10000", "static"), example(t, chip, "prefix", "10000"))
		t.Logf("%s: %.2f times as fast", name, gain)
		if gain <= 1 {
			t.Fail()
		}
	}
}

// items runs items.c.
func items(t *testing.T, cores int, shape string, count, light, cost int, static bool) record {
	t.Helper()
	partition := map[bool]string{false: "0", true: "1"}[static]
	r := run(t, platform.NewChip(cores), platform.Job{Program: "items.c", Args: []string{shape, fmt.Sprint(count), fmt.Sprint(light), fmt.Sprint(cost), partition}})
	if r.Outcome != machine.OutcomeOK {
		t.Fatal(r.output, r.Report)
	}
	return r
}

func TestHeavyItemsCostLittleMoreThanAStaticSplit(t *testing.T) {
	skipIfShort(t)
	const cost = 50_000
	worst := 0.0
	for _, shape := range []string{"loop", "prefix"} {
		for _, c := range []struct{ cores, count, light int }{{2, 2, 0}, {4, 7, 0}, {64, 50, 0}, {64, 64, 0}, {64, 64, 20}, {64, 65, 0}, {32, 128, 0}, {16, 51, 0}} {
			ratio := speedUp(items(t, c.cores, shape, c.count, c.light, cost, false), items(t, c.cores, shape, c.count, c.light, cost, true))
			worst = max(worst, ratio)
			if ratio > 1.2 {
				t.Errorf("%s %+v takes %.2f times as long", shape, c, ratio)
			}
		}
	}
	t.Logf("at most %.2f times as long", worst)
}

func TestAShortLoopIsNotShared(t *testing.T) {
	if r := items(t, 16, "loop", 30, 30, 0, false); r.Worksteal.Tasks != 1 {
		t.Errorf("%+v", r.Worksteal)
	}
}

func TestIdleThievesSleep(t *testing.T) {
	skipIfShort(t)
	for _, shape := range []string{"loop", "prefix", "tree"} {
		for _, cores := range []int{20, 200} {
			count := 2 * cores // fewer may all be done before they are dealt out
			short := items(t, cores, shape, count, count-1, 20_000, false).Worksteal.Requests
			long := items(t, cores, shape, count, count-1, 2_000_000, false).Worksteal.Requests
			if short == 0 || long > short+short/4 || long > uint64(30*cores) {
				t.Errorf("%s on %d cores: %d requests during one item, and %d during one that takes 100 times as long", shape, cores, short, long)
			}
		}
	}
}
