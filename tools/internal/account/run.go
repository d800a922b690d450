package account

import (
	"path/filepath"
	"slices"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/tools/internal/runs"
	"github.com/coremesh/coremesh/tools/internal/words"
	"github.com/coremesh/coremesh/trace"
	"github.com/coremesh/coremesh/trace/profile"
)

// Run is what is known of one run, with its explanation.
type Run struct {
	*profile.Profile
	// File is the trace or the result file.
	File string
	// Traced is false if there is only a result file. The Profile then has what that holds.
	Traced, Cut bool
	// Result is nil unless its figures are of the very ranks and time that are recorded.
	Result *platform.Result
	Setup  *platform.Setup // nil for a run on the host
	// Ranks lists the recorded cores.
	Ranks []int32
	// Baseline is that of a sweep's point, or nil.
	Baseline *Baseline

	Account Account
	// Findings has what has stopped cores first, and then what has cost the most time.
	Findings []Finding
	// Remainder is the part of the account's loss that no finding has.
	Remainder Remainder
	Marks     []Mark
	// UnevenPhases has the one that costs the most first.
	UnevenPhases []UnevenPhase

	// whole is the result, whatever is recorded. It is nil if the trace was cut short, or is of the host.
	whole *platform.Result
	// These go by rank.
	times  []coreTime
	groups groups
	// bySamples says that there are enough to tell stalls apart.
	bySamples bool
}

// Baseline is the point that a sweep's point is set against.
type Baseline struct {
	*Run
	Weak bool
}

// Open explains the run in a trace, a result file or the folder of either. That of a sweep's point is set against its baseline.
func Open(path string) (*Run, error) {
	file, err := locate(path)
	if err != nil {
		return nil, err
	}
	if entry, top, _ := entryOf(filepath.Dir(file)); entry.Baseline != "" {
		return OpenPoint(file, filepath.Join(top, entry.Baseline), entry.Weak)
	}
	return OpenPoint(file, "", false)
}

// OpenPoint explains a sweep's point, given its folder and that of its baseline, which is empty if it has none.
func OpenPoint(path, baseline string, weak bool) (*Run, error) {
	r, err := read(path)
	if err != nil {
		return nil, err
	}
	if baseline != "" && r.Result != nil {
		if !r.Traced {
			baseline = filepath.Join(baseline, runs.ResultFile)
		}
		other, err := read(baseline)
		if err != nil {
			return nil, err
		}
		r.Baseline, r.Account = &Baseline{other, weak}, r.Account.Against(&other.Account, weak)
	}
	r.diagnose()
	return r, nil
}

// IsPartial reports whether the trace leaves out ranks or time.
func (r *Run) IsPartial() bool {
	selection := r.Header.Selection
	return r.Cut || len(r.Ranks) < len(r.Cores) || selection.From > 0 || selection.To != 0 && (r.whole == nil || selection.To < r.whole.Time)
}

// settle takes the account from the result, as a sweep does. It needs the events only where that is not of what is
// recorded, or is too old to have the library's time.
func (r *Run) settle() {
	network := r.Path.Network
	if r.Result != nil && (r.resultKnowsLibrary() || !r.knowsCalls()) {
		r.times, network = countedTimes(r.Result), r.Result.NetworkTime
	} else {
		r.times = r.recordedTimes()
	}
	var recorded []coreTime
	for _, id := range r.Ranks {
		c, t := &r.Cores[id], &r.times[id]
		if r.whole != nil && r.whole.Outcome == machine.OutcomeDeadlock && !t.lost && c.StoppedIn() != nil && r.holdsEnd() {
			t.blocked = true // which an old result does not say
		}
		if !r.knowsCalls() {
			c.Split[profile.Computing], c.Split[profile.Library] = t.computing, t.library
		}
		if t.blocked {
			r.Block(id)
		}
		recorded = append(recorded, *t)
	}
	r.Account = settle(r.Span(), network, recorded)
}

func (r *Run) recordedTimes() []coreTime {
	times, speeds := make([]coreTime, len(r.Cores)), r.groups.speeds(r.Result)
	for _, id := range r.Ranks {
		c, t, mean := &r.Cores[id], &times[id], r.meanCore(id)
		*t = coreTime{computing: mean[profile.Computing], library: mean[profile.Library], tasks: c.Tasks, absent: r.End - c.End, speed: speeds[id]}
		if r.Result != nil {
			t.stalls = countedStalls(&r.Result.Cores[id], t.computing)
		} else if r.bySamples {
			t.stalls = r.sampledStalls(id, nil)
		}
		if r.whole != nil {
			t.lost = r.whole.Cores[id].Lost && r.whole.Cores[id].Time <= r.End
			if r.whole.Cores[id].Time <= r.End && r.holdsEnd() {
				t.endAs(r.whole.Cores[id].Unfinished, r.whole.Outcome)
			}
		}
	}
	addThreads(times, r.groups, r.Threads)
	return times
}

// holdsEnd reports whether the end of a run with a result lies within the window.
func (r *Run) holdsEnd() bool { return r.whole.Time <= r.Header.Selection.End() }

// knowsCalls reports whether the trace has the library's.
func (r *Run) knowsCalls() bool { return r.Header.Selection.Levels&trace.Model != 0 }

func (r *Run) resultKnowsLibrary() bool {
	return r.Result != nil && slices.ContainsFunc(r.Result.Cores, func(c machine.CoreResult) bool { return c.Library > 0 })
}

// KnowsLibrary reports whether its time is told apart from computing.
func (r *Run) KnowsLibrary() bool {
	return r.knowsCalls() || r.resultKnowsLibrary() || r.Result != nil && r.Result.Messages == 0
}

// Share gives a time as a part of what is recorded.
func (r *Run) Share(t sim.Time) string { return words.Percent(t, r.Span()) }

// Whole names what shares are of.
func (r *Run) Whole() string {
	if r.IsPartial() {
		return "what is recorded"
	}
	return "the run"
}

// SampledTime returns the running time that all samples stand for.
func (r *Run) SampledTime() sim.Time { return r.CallTree.Time }
