package report_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/tools/cc"
	"github.com/coremesh/coremesh/tools/internal/report"
	"github.com/coremesh/coremesh/trace"
	"github.com/coremesh/coremesh/trace/profile"
)

const cores = 16

// recorded is a run with the paths of its trace and its result file.
type recorded struct {
	*platform.Result
	trace, stats string
}

func record(t testing.TB, chip platform.Chip, selection trace.Selection, name string, args ...string) recorded {
	t.Helper()
	return recordJob(t, chip, name, platform.Job{Args: args, Trace: platform.Trace{Selection: selection}})
}

func recordJob(t testing.TB, chip platform.Chip, name string, job platform.Job) recorded {
	t.Helper()
	source, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	toolchain, err := cc.New("rv32") // the planted causes are sized for its costs
	if err != nil {
		t.Fatal(err)
	}
	program, err := toolchain.BuildSource(name, source)
	if err != nil {
		t.Fatal(err)
	}
	r := recorded{trace: filepath.Join(t.TempDir(), "run.trace"), stats: filepath.Join(t.TempDir(), "run.json")}
	job.Program, job.Trace.Path = program, r.trace
	r.Result, err = platform.Run(t.Context(), chip, job)
	if err == nil {
		err = r.WriteFile(r.stats)
	}
	if err != nil || r.Outcome != machine.OutcomeOK && job.Args[0] != "stuck" {
		t.Fatal(err, r.Result)
	}
	return r
}

func plant(t testing.TB, cause string) recorded {
	return record(t, platform.NewChip(cores), trace.Selection{}, "planted.c", cause)
}

func open(t testing.TB, path string) *report.Report {
	t.Helper()
	r, err := report.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func expectFirst(t *testing.T, r *report.Report, phrases ...string) {
	t.Helper()
	first := r.Findings[0]
	if !strings.Contains(first.Title, phrases[0]) {
		t.Errorf("the first finding is not %q:\n%s", phrases[0], r.Text())
	}
	for _, phrase := range phrases[1:] {
		if !strings.Contains(first.Evidence, phrase) {
			t.Errorf("the evidence lacks %q: %s", phrase, first.Evidence)
		}
	}
}

func checkSums(t *testing.T, r *report.Report, run recorded) {
	t.Helper()
	if r.Traced && r.Path.Length() != sim.Time(run.Time) {
		t.Errorf("the critical path takes %d ps of %d", r.Path.Length(), run.Time)
	}
	for id, core := range run.Cores {
		if got := r.Cores[id]; got.Total() != sim.Time(core.Time) || got.Split[profile.Waiting] != sim.Time(core.Wait) || got.Split[profile.Library] != core.Library && !core.Lost {
			t.Errorf("rank %d's parts are %v, but it ran the library for %d ps and waited %d of %d", id, got.Split, core.Library, core.Wait, core.Time)
		}
	}
	if off := r.Remainder.Loss - r.Remainder.Explained; max(off, -off) > r.Span()/1000 {
		t.Errorf("the findings leave %v, and the small causes make %v:\n%s", r.Remainder.Loss, r.Remainder.Explained, r.Text())
	}
}

func TestFirstFindingNamesThePlantedCause(t *testing.T) {
	for cause, want := range map[string]struct{ traced, fromResult []string }{
		"even":          {[]string{"Little time is lost"}, []string{"Little time is lost"}},
		"slow":          {[]string{"Rank 5 is slow", "in work at planted.c:1", "MPI_Allreduce at planted.c:"}, []string{"Rank 5 is slow"}},
		"slow_first":    {[]string{"Rank 0 is slow"}, []string{"Rank 0 is slow"}},
		"ramp":          {[]string{"load imbalance", "Rank 15"}, []string{"load imbalance"}},
		"rotating":      {[]string{"take turns"}, []string{"take turns"}},
		"master":        {[]string{"Rank 0 is a serial master", "before MPI_Bcast at planted.c:52", "in decide"}, []string{"Rank 0"}},
		"master_inline": {[]string{"Rank 0 is slow", "in decide", "the others hardly come"}, []string{"Rank 0"}},
		"farm":          {[]string{"Rank 0 is a serial master", "in decide"}, []string{"Rank 0 is a serial master"}},
		"fine_farm":     {[]string{"grain is too fine for rank 0"}, []string{"grain is too fine for rank 0"}},
		"fine":          {[]string{"grain is too fine", "MPI_Allreduce"}, []string{"grain is too fine"}},
		"link":          {[]string{"hot link holds up the messages: the link from router 2 to router 3"}, []string{"router 2 to router 3"}},
		"funnel":        {[]string{"hot link holds up the messages: the link into rank 0"}, []string{"into rank 0"}},
		"paired":        {[]string{"Rank 5 is slow"}, []string{"Rank 5 is slow"}},
		"polling":       {[]string{"Rank 5 is slow"}, []string{"Rank 5 is slow"}},
		"barriers":      {[]string{"too little work for each barrier"}, nil},
		"sleepy":        {[]string{"sleeps"}, nil},
	} {
		t.Run(cause, func(t *testing.T) {
			run := plant(t, cause)
			r := open(t, run.trace)
			expectFirst(t, r, want.traced...)
			checkSums(t, r, run)
			// The machine follows the same path forwards, with no trace, and so cannot tell busy polling from work.
			if off := r.Path.Network - sim.Time(run.NetworkTime); max(off, -off) > r.Path.Network/100 && cause != "polling" {
				t.Errorf("the path is in the network for %d ps, and by the result file for %d", r.Path.Network, run.NetworkTime)
			}
			traced := r
			r = open(t, run.stats)
			if r.Account.Times != traced.Account.Times {
				t.Errorf("the result's account is %v, and the trace's %v", r.Account.Times, traced.Account.Times)
			}
			if want.fromResult != nil {
				expectFirst(t, r, want.fromResult...)
			}
			checkSums(t, r, run)
		})
	}
}

func TestASlowClockIsNamed(t *testing.T) {
	chip := platform.NewChip(1)
	chip.Cores = append(chip.Cores, platform.CoreGroup{Count: 2}, platform.CoreGroup{Count: 1, Clock: 250 * sim.Megahertz, Cycles: map[string]int{"divide": 20}})
	run := record(t, chip, trace.Selection{}, "planted.c", "even")
	r := open(t, run.trace)
	expectFirst(t, r, "Rank 3 is slow", "Its clock is 250MHz")
	checkSums(t, r, run)
	if text := r.Text(); !strings.Contains(text, "Ranks 0-2: rv32") || !strings.Contains(text, "divide 20") || !strings.Contains(text, "Not modelled: An ideal core") {
		t.Errorf("the costs are missing:\n%s", text)
	}
}

func TestSelectionsAddUp(t *testing.T) {
	window := trace.Window{From: 1e9, To: 3e9}
	for name, selection := range map[string]trace.Selection{
		"window":      {Window: window},
		"cores":       {Window: window, Cores: trace.Cores{{First: 4, Last: 7}}},
		"application": {Window: window, Levels: trace.Application},
		"hardware":    {Window: window, Levels: trace.Hardware},
	} {
		t.Run(name, func(t *testing.T) {
			r := open(t, record(t, platform.NewChip(cores), selection, "planted.c", "slow").trace)
			expectFirst(t, r, "Rank 5 is slow")
			if r.Path.Length() != 2e9 || r.Cores[4].Total() != 2e9 {
				t.Errorf("the path takes %d ps, and rank 4 %d", r.Path.Length(), r.Cores[4].Total())
			}
		})
	}
}

func TestACutTraceSaysSo(t *testing.T) {
	run := plant(t, "slow")
	whole, err := os.ReadFile(run.trace)
	if err != nil {
		t.Fatal(err)
	}
	for _, size := range []int{1200, len(whole) / 3, len(whole) - 1} {
		if err := os.WriteFile(run.trace, whole[:size], 0o666); err != nil {
			t.Fatal(err)
		}
		r := open(t, run.trace)
		page, err := r.Page(trace.Window{})
		if err != nil || !strings.Contains(r.Text(), "cut short") || !strings.Contains(string(page), "cut short") || r.Path.Length() != r.Span() {
			t.Errorf("%d bytes: %v, and a path of %d ps in %d:\n%s", size, err, r.Path.Length(), r.Span(), r.Text())
		}
		if size > 1200 {
			expectFirst(t, r, "Rank 5 is slow")
		}
	}
}

func TestANameCannotDriveTheTerminal(t *testing.T) {
	if text := open(t, plant(t, "named").trace).Text(); strings.Contains(text, "\x1b") || !strings.Contains(text, `<img src=x>\x1b[2J`) {
		t.Errorf("%q", text)
	}
}

func TestOtherFilesAreRefused(t *testing.T) {
	for content, phrase := range map[string]string{
		"":                               "coremesh run --trace",
		"int main() {}":                  "coremesh run --trace",
		`{"format": 9}`:                  "use a newer one",
		`{"format": 1, "outcome": "ok"}`: "lacks figures",
		"coremesh trace\n\x09\x80":       "use a newer one",
		"coremesh trace\n\x01\x80\x7f{":  "damaged or cut short",
	} {
		path := filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := report.Open(path); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("%q: %v", content, err)
		}
	}
}
