// Package result holds what a run comes to, as the result file has it. It knows no machine.
package result

import (
	"github.com/coremesh/coremesh/machine/activity"
	"github.com/coremesh/coremesh/sim"
)

// Run is what a run came to. Unless the host ended the run, all of it but Host
// is the same every time.
type Run struct {
	Outcome  Outcome `json:"outcome"`
	ExitCode int     `json:"exit_code"`
	// Report explains an outcome other than ok, and tells of lost cores, in one or more lines.
	Report   string   `json:"report,omitempty"`
	Warnings []string `json:"warnings,omitempty"`

	Instructions uint64   `json:"instructions"`
	Time         sim.Time `json:"time_ps"`
	// NetworkTime is the part of Time that the critical path spent in the network.
	NetworkTime sim.Time `json:"network_time_ps"`
	Cores       []Core   `json:"cores"`
	// Threads lists those of the ranks that have had several, in order.
	Threads []Thread `json:"threads,omitempty"`
	Regions []Region `json:"regions"`
	Host    Host     `json:"host"`
}

// Core holds a rank's counts at its last interaction. Cycles and Time include Wait. Its
// counts are the sums of its threads', and its parts of Time are the means of its cores'.
type Core struct {
	ID           int      `json:"id"`
	ISA          string   `json:"isa"`
	Instructions uint64   `json:"instructions"`
	Cycles       uint64   `json:"cycles"`
	Time         sim.Time `json:"time_ps"`
	Wait         sim.Time `json:"wait_ps"`
	// Library is the running time in MPI or the work-stealing scheduler, and Tasks that in the scheduler's tasks.
	Library sim.Time `json:"library_ps,omitempty"`
	Tasks   sim.Time `json:"task_ps,omitempty"`
	Lost    bool     `json:"lost,omitempty"`
	// Redone is the part of a lost core's Tasks that others have to run again.
	Redone sim.Time `json:"redone_ps,omitempty"`
	// Unfinished is set if the run has ended before the core, or because of it.
	Unfinished Unfinished `json:"unfinished,omitempty"`
	activity.Activity
}

// Unfinished says what a core was doing when the run ended.
type Unfinished string

const (
	StillRunning Unfinished = "running"
	StillWaiting Unfinished = "waiting"
	// EndedRun: its fault or its failure is the run's outcome.
	EndedRun Unfinished = "failing"
)

// Thread holds a thread's counts, from its Start up to its Time, at which it has ended or last run. Wait is a part of that span.
type Thread struct {
	Rank   int `json:"rank"`
	Thread int `json:"thread"`
	// Core is the last that it has had, among those of its rank.
	Core         int      `json:"core"`
	Instructions uint64   `json:"instructions"`
	Start        sim.Time `json:"start_ps"`
	Time         sim.Time `json:"time_ps"`
	Wait         sim.Time `json:"wait_ps"`
	Library      sim.Time `json:"library_ps,omitempty"`
	activity.Activity
}

// Region holds one thread's totals for a named region.
type Region struct {
	Name         string   `json:"name"`
	Core         int      `json:"core"`
	Thread       int      `json:"thread,omitempty"`
	Calls        uint64   `json:"calls"`
	Instructions uint64   `json:"instructions"`
	Time         sim.Time `json:"time_ps"`
	activity.Activity
}

// Host says what the run cost.
type Host struct {
	Engine  string  `json:"engine"` // native or closure
	Threads int     `json:"threads"`
	Wall    float64 `json:"wall_s"`
	// Parallel is the part of Wall in which the committing thread waited, or did what another could have.
	Parallel float64 `json:"parallel_s"`
	// MIPS counts the instructions that the host executed, committed or not.
	MIPS float64 `json:"mips"`
	// Memory is the process's proportional set size plus its page tables, in bytes.
	Memory uint64 `json:"memory_bytes"`
	// Limit is set if the host ended the run, which might then end otherwise next time.
	Limit HostLimit `json:"limit,omitempty"`
	// EnvDigest stands for the values that the command has taken from the host's environment, under its user's key.
	EnvDigest string `json:"env_digest,omitempty"`
}

// HostLimit names a limit that is not in guest terms.
type HostLimit string

const (
	HostTimeLimit   HostLimit = "time"
	HostMemoryLimit HostLimit = "memory"
)

// RegionTotals adds up each name's counts, and keeps its longest time on one core.
func (r *Run) RegionTotals() (totals []Region) {
	places := map[string]int{}
	for _, region := range r.Regions {
		if _, known := places[region.Name]; !known {
			places[region.Name], totals = len(totals), append(totals, Region{Name: region.Name})
		}
		total := &totals[places[region.Name]]
		total.Calls += region.Calls
		total.Instructions += region.Instructions
		total.Add(&region.Activity)
		total.Time = max(total.Time, region.Time)
	}
	return totals
}

// Progress is how far a run has come.
type Progress struct {
	Time            sim.Time
	Instructions    uint64
	Cores, Finished int
}
