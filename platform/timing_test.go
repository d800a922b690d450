package platform_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/translate/timing"
)

// chipWith describes cores by settings, which are KEY=VALUE below "cores".
func chipWith(cores int, settings ...string) (platform.Chip, error) {
	var whole []string
	for _, setting := range settings {
		whole = append(whole, "cores."+setting)
	}
	return describe(platform.Extensions{}, cores, whole...)
}

func timedChip(t *testing.T, cores int, settings ...string) platform.Chip {
	t.Helper()
	chip, err := chipWith(cores, settings...)
	if err != nil {
		t.Fatal(err)
	}
	return chip
}

func TestEveryModelExplainsItsCycles(t *testing.T) {
	job := platform.Job{Program: build(t, "traced.c"), Threads: 1}
	for _, model := range platform.Models()[1:] {
		r := run(t, timedChip(t, 1, "model="+model), job)
		core, region := r.Cores[0], r.Regions[0]
		for _, part := range []struct {
			instructions, cycles uint64
			timing.Counts
		}{
			{core.Instructions, uint64(core.Time-core.Wait) / 1000, core.Pipeline},
			{region.Instructions, uint64(region.Time) / 1000, region.Pipeline},
		} {
			if part.Classes.Load == 0 || part.instructions-part.Paired+part.Stalls.Total() != part.cycles {
				t.Errorf("%s: %+v", model, part)
			}
		}
	}
}

func TestHowARunIsWatchedChangesNoFigureOfAModel(t *testing.T) {
	chip := timedChip(t, 1, "model=biriscv")
	chip.Cores = append(chip.Cores, platform.CoreGroup{Count: 1, Model: "cv32e40p"}, platform.CoreGroup{Count: 1, Model: "rocket"})
	job := platform.Job{Program: build(t, "traced.c")}
	plain := runEverywhere(t, chip, job)

	var files [2][]byte
	for i, engine := range []platform.Engine{platform.EngineAuto, platform.EngineClosure} {
		job := job
		job.Engine, job.Trace = engine, everything()
		job.Trace.Path = filepath.Join(t.TempDir(), "trace")
		if traced := run(t, chip, job); !reflect.DeepEqual(traced, plain) {
			t.Errorf("traced: %+v\nplain:  %+v", traced.Result.Result, plain.Result.Result)
		}
		files[i], _ = os.ReadFile(job.Trace.Path)
	}
	if len(files[0]) == 0 || !bytes.Equal(files[0], files[1]) {
		t.Error("the engines' traces differ")
	}

	job.Measure.Functions = []string{"leaf", "MPI_Send"}
	if measured := run(t, chip, job); !reflect.DeepEqual(measured.Cores, plain.Cores) || len(measured.Regions) <= len(plain.Regions) {
		t.Errorf("with functions as regions: %+v\nwithout: %+v", measured.Result.Result, plain.Result.Result)
	}
}

func TestKeysOverrideAModelInAnyOrder(t *testing.T) {
	job := platform.Job{Program: build(t, "traced.c"), Threads: 1}
	cycles := func(settings ...string) uint64 { return run(t, timedChip(t, 1, settings...), job).Cores[0].Cycles }
	first, last := cycles("predictor.penalty=0", "cycles.load=2", "model=biriscv"), cycles("model=biriscv", "cycles.load=2", "predictor.penalty=0")
	if one := cycles("model=biriscv", "cycles.load=2"); first != last || one <= first || cycles("model=biriscv") >= one {
		t.Errorf("%d cycles with the model last, %d with it first, %d with one key", first, last, one)
	}
	spelled := []string{"cycles={multiply_high=2,divide=37,taken_branch=2,jump=2}", "latency.load=2", "pipeline={straddle=1,misaligned=1}", "divider={early_out='zero',least=2}"}
	if named, keys := cycles("model=ibex-maxperf"), cycles(spelled...); named != keys {
		t.Errorf("a model takes %d cycles, and its keys %d", named, keys)
	}
}

func TestAnIdealCoreCountsNoEvents(t *testing.T) {
	chip := timedChip(t, 1, "model=ideal", "cycles.load=2")
	r := run(t, chip, platform.Job{Program: build(t, "traced.c"), Threads: 1})
	if r.Cores[0].Pipeline != (timing.Counts{}) || chip.Cores[0].ModelName() != "modified ideal" {
		t.Errorf("%s has counted %+v", chip.Cores[0].ModelName(), r.Cores[0].Pipeline)
	}
}

func TestAnImpossibleValueNamesItsKey(t *testing.T) {
	for _, setting := range []string{
		"model=pentium", "march=rv32x", "cycles.shift=0", "latency.lode=2", "latency.load=256", "pipeline.issue_width=3", "pipeline.fetch_bytes=12",
		"pipeline.straddle=-1", "pipeline.interlock=some", "divider.early_out=soon", "multiplier.bits_per_cycle=3", "divider.least=0",
		"predictor.scheme=oracle", "predictor.btb=257", "predictor.bht=500", "predictor.counter_bits=0", "predictor.ras=65", "predictor.ras=many",
		"dcache.size=1000", "dcache.size=24KiB", "dcache.size=1GiB", "dcache.size=32", "dcache.ways=3", "dcache.ways=512", "icache.ways=0", "icache.line=48",
		"icache.line=4", "dcache.replacement=mru", "dcache.write=around", "icache.write=back", "dcache.latency=0", "l2.size=1MiB", "bus.width=3", "bus.wait_states=-1",
	} {
		key, _, _ := strings.Cut(setting, "=")
		_, err := chipWith(1, "model=biriscv", setting)
		if bad, ok := errors.AsType[*platform.KeyError](err); !ok || bad.Key != "cores.0."+key {
			t.Errorf("%s gives %v", setting, err)
		}
	}
}

func TestALimitOnInstructionsActsAtTheSamePlaceWithDualIssue(t *testing.T) {
	job := platform.Job{Program: build(t, "traced.c"), Limits: machine.Limits{Instructions: 12_345}}
	ideal, dual := runEverywhere(t, platform.NewChip(1), job), runEverywhere(t, timedChip(t, 1, "pipeline.issue_width=2", "pipeline.fetch_bytes=64"), job)
	if dual.ExitCode != machine.ExitLimit || dual.Instructions != ideal.Instructions || dual.Time >= ideal.Time {
		t.Errorf("with dual issue: %+v\nwithout: %+v", dual.Result.Result, ideal.Result.Result)
	}
}

func TestAModelSaysWhatToCompileFor(t *testing.T) {
	for want, settings := range map[string][]string{
		"":         nil,
		"rv32im":   {"model=biriscv", "isa=RV32"},
		"arm":      {"isa=arm", "model=ibex"},
		"rv64":     {"model=ibex", "isa=rv64"},
		"rv32imac": {"march=rv32imac", "model=ibex"},
		"rv32gc":   {"march=RV32GC_zicsr_zifencei"},
	} {
		if got := timedChip(t, 1, settings...).Cores[0].Target(); got != want {
			t.Errorf("%v compiles for %q, want %q", settings, got, want)
		}
	}
}

func TestAProgramThatNeedsMoreThanItsCoreHasGetsAWarning(t *testing.T) {
	const kernels = "../translate/timing/testdata/"
	chip, err := platform.ReadFile(kernels + "board.toml")
	if err != nil {
		t.Fatal(err)
	}
	chip.Cores[0].Model = "biriscv"
	for folder, want := range map[string]string{
		"rv32im":  "",
		"rv32imc": "chase.elf is built for rv32imc, but the biriscv core has only rv32im",
		"rv64gc":  "build it with -march=rv32im, or give --isa rv64",
	} {
		r := run(t, chip, platform.Job{Program: kernels + folder + "/chase.elf", Threads: 1})
		if warnings := strings.Join(r.Warnings, "\n"); r.ExitCode != 0 || !strings.Contains(warnings, want) || want == "" && warnings != "" {
			t.Errorf("%s: exit code %d with the warnings %q, want %q", folder, r.ExitCode, warnings, want)
		}
	}
}
