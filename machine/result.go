package machine

import (
	"time"

	"github.com/coremesh/coremesh/machine/internal/memory"
	"github.com/coremesh/coremesh/machine/internal/meter"
	"github.com/coremesh/coremesh/machine/internal/program"
	"github.com/coremesh/coremesh/machine/internal/tally"
	"github.com/coremesh/coremesh/machine/result"
)

// What a run comes to: see package result.
type (
	Result       = result.Run
	CoreResult   = result.Core
	ThreadResult = result.Thread
	RegionResult = result.Region
	HostResult   = result.Host
	Progress     = result.Progress
	Outcome      = result.Outcome
	HostLimit    = result.HostLimit
)

// The values of its fields.
const (
	OutcomeOK          = result.OK
	OutcomeFailed      = result.Failed
	OutcomeDeadlock    = result.Deadlock
	OutcomeFault       = result.Fault
	OutcomeLimit       = result.Limit
	OutcomeInterrupted = result.Interrupted

	ExitDeadlock    = result.ExitDeadlock
	ExitFault       = result.ExitFault
	ExitLimit       = result.ExitLimit
	ExitSetup       = result.ExitSetup
	ExitInterrupted = result.ExitInterrupted

	HostTimeLimit   = result.HostTimeLimit
	HostMemoryLimit = result.HostMemoryLimit
)

func (m *Machine) result(wall time.Duration) Result {
	r := Result{
		Outcome: m.ending.outcome, ExitCode: m.ending.exitCode, Report: m.ending.report, Warnings: m.warnings.Lines(),
		Time: m.Now(), Cores: make([]CoreResult, len(m.cores)), Regions: []RegionResult{},
		Host: tally.Host(m.loader.Programs[0].Cache(program.Plain, memory.Data).Native(), m.executed(), wall, m.scheduler.ParallelTime(), m.loader.SharedBytes()),
	}
	r.Host.Threads, r.Host.Limit = m.config.Threads, m.ending.hostLimit
	last := 0
	for id := range m.cores {
		c := &m.cores[id]
		tally.AddRank(&r, &c.core, c.lost, c.unfinished())
		if r.Cores[id].Time > r.Cores[last].Time {
			last = id
		}
	}
	r.Time, r.NetworkTime = max(r.Time, r.Cores[last].Time), Time(m.cores[last].lag)
	return r
}

func (c *Core) unfinished() result.Unfinished {
	switch ending := c.machine.ending; {
	case c == ending.culprit || c == ending.faulted:
		return result.EndedRun
	case c.Finished() || c.halted() && ending.outcome == OutcomeOK:
		return ""
	case c.parked() || ending.outcome == OutcomeDeadlock:
		return result.StillWaiting
	}
	return result.StillRunning
}

// Marked returns how often all cores have marked each kind of event, up to their last interactions.
func (m *Machine) Marked() (totals [meter.EventKinds]uint64) {
	for id := range m.cores {
		tally.AddMarks(&totals, &m.cores[id].core)
	}
	return totals
}

func (m *Machine) executed() (total uint64) {
	for id := range m.cores {
		total += m.cores[id].core.Executed()
	}
	return total
}
