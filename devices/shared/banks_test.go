package shared_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/devices/internal/devicetest"
	"github.com/coremesh/coremesh/devices/shared"
	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/sim"
)

const (
	banksProgram = "testdata/banks.c"
	loads        = 100
	nanosecond   = sim.Duration(sim.Nanosecond)
)

func chipWith(cores int, memory shared.Config) platform.Chip {
	chip := platform.NewChip(cores)
	memory.Address = 0xE000_0000
	if memory.Size == 0 {
		memory.Size = 4 * sim.KiB
	}
	chip.Shared = []shared.Config{memory}
	return chip
}

func TestEachClusterFindsItsPart(t *testing.T) {
	for want, memory := range map[string]shared.Config{
		"-1+0 -1+0 0+4096 0+4096":      {Home: 1, Cluster: 2},
		"-1+0 0+4096 0+4096 4096+4096": {Home: 1, Cluster: 2, PerCluster: true},
		"0+64 0+64 64+64 64+64":        {Cluster: 2, PerCluster: true, Stripe: 64},
	} {
		_, output := devicetest.Run(t, chipWith(4, memory), banksProgram, "parts")
		if got := slices.Sorted(slices.Values(strings.Fields(output))); strings.Join(got, " ") != want {
			t.Errorf("%+v: got %v, want %s", memory, got, want)
		}
	}
}

func TestTheTimeOfALoad(t *testing.T) {
	const wordIn4ns = 2 * sim.GBPerSecond
	for _, test := range []struct {
		name       string
		memory     shared.Config
		wordsApart string
		// The instruction itself takes 1 ns. The second core is two routers from the first.
		nanoseconds sim.Time
	}{
		{"direct", shared.Config{Cluster: 2}, "1", 1},
		{"with a latency", shared.Config{Cluster: 2, Latency: 5 * nanosecond}, "1", 1 + 5},
		{"in different banks", shared.Config{Cluster: 2, Banks: 2, Bandwidth: wordIn4ns}, "1", 4},
		{"in one bank", shared.Config{Cluster: 2, Banks: 2, Bandwidth: wordIn4ns}, "2", 2 * 4},
		{"in one wide bank", shared.Config{Cluster: 2, Banks: 2, Interleave: 16, Bandwidth: wordIn4ns}, "1", 2 * 4},
		{"in different parts", shared.Config{Cluster: 1, PerCluster: true, Stripe: 8, Bandwidth: wordIn4ns}, "1", 4},
		{"over the network", shared.Config{Cluster: 1, Uncached: true, Latency: 5 * nanosecond}, "1", 1 + 12 + 5 + 12},
	} {
		result := devicetest.Expect(t, "", chipWith(2, test.memory), banksProgram, "load", test.wordsApart)
		got := result.Regions[1].Time
		if want := loads * test.nanoseconds * sim.Nanosecond; (got-want) > 8*sim.Nanosecond || (want-got) > 8*sim.Nanosecond {
			t.Errorf("%s: %d loads take %v, want %v", test.name, loads, got, want)
		}
	}
}

// memories has cores that are near, far with copies, and far without.
func memories() []shared.Config {
	return []shared.Config{
		{Cluster: 5},
		{Home: 1, Cluster: 2, Latency: 3 * nanosecond, Banks: 2, Interleave: 4, Bandwidth: sim.GBPerSecond},
		{Cluster: 2, PerCluster: true, Stripe: 8},
		{Cluster: 2, PerCluster: true, Stripe: 8, Uncached: true, Latency: nanosecond},
		{Uncached: true},
		{Cluster: 2, PerCluster: true, Stripe: 8, Uncached: true, PostedWrites: 2},
		{Uncached: true, PostedWrites: 1, Latency: 3 * nanosecond, Bandwidth: sim.GBPerSecond},
	}
}

func TestNearAndFarCoresAgree(t *testing.T) {
	for _, memory := range memories() {
		devicetest.Expect(t, "100 100 100\n", chipWith(5, memory), banksProgram, "lock")
	}
}

func TestASpinIsSkippedWithoutCopies(t *testing.T) {
	for _, memory := range memories() {
		for use, want := range map[string]int{"wait": 0, "forever": machine.ExitDeadlock} {
			result, err := platform.Run(t.Context(), chipWith(5, memory), devicetest.Job(t, banksProgram, use))
			if err != nil || result.ExitCode != want {
				t.Errorf("%s in %+v: got %v and %+v, want exit code %d", use, memory, err, result, want)
			}
		}
	}
}

func TestDMAReachesAMemory(t *testing.T) {
	for _, args := range [][]string{{"dma"}, {"dma", "synchronous"}} {
		for _, memory := range memories() {
			devicetest.Expect(t, "az\n", chipWith(3, memory), banksProgram, args...)
		}
		receive := func(bandwidth sim.Bandwidth) sim.Time {
			return devicetest.Expect(t, "az\n", chipWith(3, shared.Config{Cluster: 2, Bandwidth: bandwidth}), banksProgram, args...).Regions[0].Time
		}
		// 1,024 bytes are read and then written, at 100 ns each.
		if more := receive(10*sim.MBPerSecond) - receive(0); more < 204*sim.Microsecond || more > 208*sim.Microsecond {
			t.Errorf("%s: a slow memory adds %v to a message, want about 205us", args, more)
		}
	}
}

func TestAHomesDMADelaysNoReplyOfItsMemory(t *testing.T) {
	chip := chipWith(2, shared.Config{Uncached: true})
	chip.Shared = append(chip.Shared, shared.Config{Address: 0xD000_0000, Size: 4 * sim.KiB, Cluster: 1, Bandwidth: sim.MBPerSecond})
	if took := devicetest.Expect(t, "", chip, banksProgram, "beside").Regions[0].Time; took > loads*30*sim.Nanosecond {
		t.Errorf("%d loads take %v during a transfer of a millisecond from another memory", loads, took)
	}
}

func TestTheTimeOfAPostedWrite(t *testing.T) {
	const way, latency = 12, 100
	for posted, nanoseconds := range map[int]sim.Time{0: loads * (1 + way + latency + way), 10: (loads/10 - 1) * (way + latency), loads: loads} {
		chip := chipWith(2, shared.Config{Uncached: true, Latency: latency * nanosecond, PostedWrites: posted})
		result := devicetest.Expect(t, "", chip, banksProgram, "store")
		seen, stores := result.Regions[0].Time/sim.Nanosecond, result.Regions[1].Time/sim.Nanosecond
		if stores < nanoseconds*9/10 || stores > nanoseconds*11/10 {
			t.Errorf("with %d posted, %d stores take %d ns, want about %d", posted, loads, stores, nanoseconds)
		}
		if posted > 0 && seen < stores+latency {
			t.Errorf("with %d posted, the last store leaves after %d ns, and is seen after %d", posted, stores, seen)
		}
	}
}

func TestAThreadWaitsForItsDMA(t *testing.T) {
	for _, level := range []string{"funneled", "multiple"} {
		result := devicetest.Expect(t, "", chipWith(2, shared.Config{Bandwidth: 10 * sim.MBPerSecond}), "testdata/threads.c", level)
		if took := result.Regions[0].Time; took < 1024*100*sim.Nanosecond {
			t.Errorf("%s: 1,024 bytes, at 100 ns each, are received in %v", level, took)
		}
	}
}

func TestFilesAreReadAndWrittenInPlace(t *testing.T) {
	result := devicetest.Expect(t, "text\n", chipWith(1, shared.Config{Cluster: 1}), banksProgram, "files")
	if moved := result.Counters["shared.0.dma_bytes"]; moved != 3*5 {
		t.Errorf("%d bytes have moved, want 15", moved)
	}
}

func TestAMemoryHoldsCode(t *testing.T) {
	const tooLittle = 256 * sim.KiB
	chip := chipWith(2, shared.Config{Size: 4 * sim.MiB, Cluster: 2})
	chip.Cores[0].RAM = tooLittle
	if _, err := platform.Run(t.Context(), chip, devicetest.Job(t, banksProgram, "lock")); err == nil {
		t.Fatalf("the program fits in %v with its code", tooLittle)
	}
	chip.Shared[0].Code = true
	free := devicetest.Expect(t, "40 40 40\n", chip, banksProgram, "lock")
	chip.Shared[0].Latency = 3 * nanosecond
	slow := devicetest.Expect(t, "40 40 40\n", chip, banksProgram, "lock")
	if free.Timed() || slow.Pipeline.Stalls.WaitStates < slow.Instructions {
		t.Errorf("%d instructions wait %d cycles for their code", slow.Instructions, slow.Pipeline.Stalls.WaitStates)
	}
	chip.Shared[0].Size = tooLittle
	if _, err := platform.Run(t.Context(), chip, devicetest.Job(t, banksProgram, "lock")); err == nil || !strings.Contains(err.Error(), "cannot hold") {
		t.Errorf("with too small a memory: got %v", err)
	}
}

func TestBadBanksAndClusters(t *testing.T) {
	changes := map[string]func(*platform.Chip){
		"shared.1.code": func(c *platform.Chip) {
			c.Shared = []shared.Config{{Address: 0xD000_0000, Size: 8, Code: true}, {Address: 0xE000_0000, Size: 8, Code: true}}
		},
	}
	for key, memory := range map[string]shared.Config{
		"cluster": {Cluster: -1}, "per_cluster": {PerCluster: true}, "stripe": {Cluster: 1, PerCluster: true, Stripe: 24},
		"size": {Cluster: 1, PerCluster: true, Size: 300 * sim.MiB}, "banks": {Banks: 2}, "interleave": {Interleave: 12},
		"bandwidth": {Bandwidth: 1}, "posted_writes": {PostedWrites: 1}, "latency": {Latency: -1}, "code": {Code: true, Latency: 300 * nanosecond},
	} {
		changes["shared.0."+key] = func(c *platform.Chip) { *c = chipWith(2, memory) }
	}
	devicetest.ExpectBadKeys(t, changes)
}
