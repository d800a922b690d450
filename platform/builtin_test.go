package platform_test

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/tools/cc"
)

func TestBuiltInChipsTakeAnyNumberOfCores(t *testing.T) {
	for _, chip := range platform.BuiltInChips() {
		for _, cores := range []int{3, 11, 48, 1000} {
			d := platform.NewDescription(1)
			err := d.ReadFile(chip.Name)
			if err == nil {
				err = d.SetCores(cores, "")
			}
			if err == nil {
				_, err = d.Chip()
			}
			if err != nil {
				t.Errorf("%s with %d cores: %v", chip.Name, cores, err)
			}
		}
	}
}

func TestAFileHidesABuiltInChip(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("scc", []byte("[[cores]]\ncount = 3\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	for name, cores := range map[string]int{"scc": 3, "chip:scc": 48, "MemPool": 256} {
		if chip, err := platform.ReadFile(name); err != nil || chip.CoreCount() != cores {
			t.Errorf("%s has %d cores (%v), want %d", name, chip.CoreCount(), err, cores)
		}
	}
}

// timings holds, by region, the mean and the greatest time on a core, in its cycles.
type timings struct{ mean, most map[string]float64 }

func timeChip(t *testing.T, name, isa string) timings {
	t.Helper()
	chip, err := platform.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	toolchain, err := cc.New(isa)
	if err != nil {
		t.Fatal(err)
	}
	program, err := toolchain.Build(filepath.Join("testdata", "chips", name+".c"))
	if err != nil {
		t.Fatal(err)
	}
	r := run(t, chip, platform.Job{Program: program, Threads: 1})
	r.expect(t, 0, "")
	times, cores := timings{map[string]float64{}, map[string]float64{}}, map[string]float64{}
	for _, region := range r.Regions {
		cycles := float64(region.Time) / float64(sim.Second) * float64(chip.Cores[0].Clock)
		cores[region.Name]++
		times.mean[region.Name] += (cycles - times.mean[region.Name]) / cores[region.Name]
		times.most[region.Name] = max(times.most[region.Name], cycles)
	}
	return times
}

// comparePublished checks that a figure stands to the published one as docs/chips.md says.
func comparePublished(t *testing.T, what string, got, published, ratio, tolerance float64) {
	t.Helper()
	t.Logf("%s: %.2f, published %.2f, ratio %.2f", what, got, published, got/published)
	if !(math.Abs(got/published/ratio-1) <= tolerance) {
		t.Errorf("%s is %.2f times the published figure, and the manual says %.2f", what, got/published, ratio)
	}
}

func TestSCCAgainstPublishedFigures(t *testing.T) {
	const ranks, loads, stream, message = 48, 256, 256 << 10, 240 << 10
	nanoseconds := timeChip(t, "scc", "rv64").most
	comparePublished(t, "a hop in ns", (nanoseconds["8 hops"]-nanoseconds["1 hop"])/loads/(2*7), 2, 1, 0.01)
	comparePublished(t, "DRAM in GB/s", ranks*stream/nanoseconds["DRAM"], 21, 0.98, 0.02)
	comparePublished(t, "the bisection in GB/s", ranks*message/nanoseconds["bisection"], 256, 0.62, 0.15)
}

func TestEpiphanyAgainstPublishedFigures(t *testing.T) {
	const words = 2048
	cycles := timeChip(t, "epiphany16", "rv32").most
	comparePublished(t, "a hop", (cycles["read far"]-cycles["read neighbour"])/words/(2*5), 1.5, 1, 0.01)
	for _, row := range []struct {
		region           string
		published, ratio float64
	}{
		{"read board", 1_119_132, 1}, {"DMA to board", 9504, 1},
		{"read neighbour", 40_531, 0.81}, {"write neighbour", 9299, 1.1}, {"write board", 32_782, 1},
		{"DMA to neighbour", 2404, 0.44}, {"DMA from neighbour", 9749, 0.21}, {"DMA from board", 30_336, 0.35},
	} {
		comparePublished(t, row.region, cycles[row.region], row.published, row.ratio, 0.03)
	}
}

func TestMemPoolAgainstPublishedFigures(t *testing.T) {
	const loads = 256
	cycles := timeChip(t, "mempool", "rv32").mean
	latency := func(region string) float64 { return 1 + (cycles[region]-cycles["own RAM"])/loads }
	comparePublished(t, "a load from the own tile", latency("own tile"), 1, 1, 0.01)
	comparePublished(t, "a load from another", latency("other tile"), 5, 1, 0.01)
	comparePublished(t, "a load under load", latency("random"), 6, 0.84, 0.02)
	comparePublished(t, "loads in a cycle", loads/cycles["random"], 0.33, 0.48, 0.03)
}
