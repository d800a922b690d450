package fuzz

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/trace"
)

// mixtureSettings draws a chip for testdata/mixture.c, as KEY=VALUE.
func mixtureSettings(random *rand.Rand, seed uint32, programs []string) (settings []string) {
	set := func(key string, values ...string) { settings = append(settings, key+"="+oneOf(random, values...)) }
	cores, groups := oneOf(random, 2, 5, 8, 16, 16, 17, 24, 33, 64, 220), oneOf(random, 1, 1, 2)
	ideal, cached := []string{"ideal"}, []string{"rocket", "vexriscv"}
	models, phases := oneOf(random, ideal, ideal, ideal, ideal, platform.Models(), cached), min(8+800/cores, 50)
	if len(models) > 1 { // they take the host longer
		cores, phases = min(cores, 24), 10
	}
	for group := range groups {
		prefix := fmt.Sprint("cores.", group, ".")
		set(prefix+"count", fmt.Sprint((cores+group)/groups))
		set(prefix+"program", programs...)
		set(prefix+"args", fmt.Sprintf(`["%d","%d"]`, seed, phases))
		set(prefix+"clock", "1GHz", "1GHz", "333MHz", "2.5GHz")
		set(prefix+"model", models...)
	}
	if slices.Equal(models, cached) {
		set("dram.0.mode", "quick", "quick", "slow")
		set("dram.0.bandwidth", "2GB/s", "50GB/s")
	}
	set("noc.topology", "mesh", "mesh", "mesh", "torus", "ring", "bus", "crossbar", "ideal")
	set("noc.model", "fast", "fast", "fast", "fast", "flit")
	set("noc.ranks_per_tile", "1", "1", "1", "4")
	set("noc.link_width", "128", "128", "32")
	set("mpip.inbox_bytes", "256KiB", "256KiB", "4KiB", "100")
	set("mpip.inbox_slots", "16384", "16384", "2")
	set("mpip.unbuffered", "false", "false", "false", "true")
	set("interrupts.period", "2048", "2048", "200", "30000")
	set("shared.0.home", "0", fmt.Sprint(cores/2))
	return settings
}

func chipOf(t *testing.T, settings []string) platform.Chip {
	description := platform.NewDescription(1)
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		if err := description.Set(key, value, "the test"); err != nil {
			t.Fatal(err)
		}
	}
	chip, err := description.Chip()
	if err != nil {
		t.Fatal(err)
	}
	return chip
}

// disturb makes a job lose cores or meet a limit, somewhere within its undisturbed run.
func disturb(job *platform.Job, random *rand.Rand, whole *platform.Result) {
	someTime := func() sim.Time { return whole.Time - sim.Time(random.Int64N(int64(whole.Time)*3/4)) }
	switch random.IntN(4) {
	case 0:
		job.Limits.Time = someTime()
	case 1:
		job.Limits.Instructions = whole.Instructions / uint64(len(whole.Cores)) // the mean
	default:
		job.Limits.Time = 2 * whole.Time // a survivor may poll for ever
		for _, core := range random.Perm(len(whole.Cores))[:1+random.IntN(2)] {
			job.Failures = append(job.Failures, machine.Failure{Core: core, At: someTime()})
		}
	}
}

// checkOnAllThreads compares a job's result and output, traced and not, with those wanted, and its traces with each other.
func checkOnAllThreads(t *testing.T, chip platform.Chip, job platform.Job, levels trace.Levels, want string) (parallel float64) {
	var firstTrace []byte
	traced := platform.Trace{Path: filepath.Join(t.TempDir(), "trace"), Selection: trace.Selection{Levels: levels}}
	for _, job.Threads = range []int{1, 2, 3, 16} {
		for _, job.Trace = range []platform.Trace{{}, traced} {
			if job.Trace.Path == "" && job.Threads == 1 {
				continue
			}
			result, got := runInEmptyFolder(t, chip, job)
			if got != want {
				t.Fatalf("on %d threads, traced %v:\n%s", job.Threads, job.Trace.Path != "", firstDifference(got, want))
			}
			parallel += result.Host.Parallel
		}
		if content := read(t, traced.Path); firstTrace == nil {
			checkWholeTrace(t, content)
			firstTrace = content
		} else if !bytes.Equal(content, firstTrace) {
			t.Fatalf("the trace on %d threads differs from that on one", job.Threads)
		}
	}
	return parallel
}

// This is no target of Go's fuzzer, which takes an input that runs for ten seconds to have hung.
func TestThreadsChangeNothing(t *testing.T) {
	programs := []string{build(t, "rv32", "mixture.c"), build(t, "rv64", "mixture.c")}
	// On a small host, more threads than processors still interrupt each other anywhere.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(16))
	for seed := range uint32(max(cases(12), 4)) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { checkMixture(t, seed, programs) })
	}
}

func checkMixture(t *testing.T, seed uint32, programs []string) {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	settings := mixtureSettings(random, seed, programs)
	chip := chipOf(t, settings)
	job := platform.Job{Seed: oneOf(random, 0, 0, uint64(seed)), Threads: 1}
	t.Logf("coremesh run --seed %d --set '%s'", job.Seed, strings.Join(settings, "' --set '"))
	result, want := runInEmptyFolder(t, chip, job)
	if result.Outcome != machine.OutcomeOK {
		t.Fatalf("%s: %s", result.Outcome, result.Report)
	}
	if random.IntN(3) == 0 {
		disturb(&job, random, result)
		t.Logf("with the losses %v and the limits %+v", job.Failures, job.Limits)
		result, want = runInEmptyFolder(t, chip, job)
	}
	job.Engine = oneOf(random, platform.EngineAuto, platform.EngineAuto, platform.EngineAuto, platform.EngineClosure)
	parallel := checkOnAllThreads(t, chip, job, oneOf(random, trace.DefaultLevels, trace.AllLevels), want)
	t.Logf("%s after %d instructions and %d messages, in %.3f s on one thread; six runs on several spent %.3f s in parallel",
		result.Outcome, result.Instructions, result.Messages, result.Host.Wall, parallel)
}
