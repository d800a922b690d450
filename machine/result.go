package machine

import (
	"fmt"
	"time"

	"github.com/coremesh/coremesh/machine/hostmem"
)

// Result is what a run came to. Unless the host ended the run, all of it but Host
// is the same every time.
type Result struct {
	Outcome  Outcome `json:"outcome"`
	ExitCode int     `json:"exit_code"`
	// Report explains an outcome other than ok, and tells of lost cores, in one or more lines.
	Report   string   `json:"report,omitempty"`
	Warnings []string `json:"warnings,omitempty"`

	Instructions uint64 `json:"instructions"`
	Time         Time   `json:"time_ps"`
	// NetworkTime is the part of Time that the critical path spent in the network.
	NetworkTime Time           `json:"network_time_ps"`
	Cores       []CoreResult   `json:"cores"`
	Regions     []RegionResult `json:"regions"`
	Host        HostResult     `json:"host"`
}

// CoreResult holds a core's counts at its last interaction. Cycles and Time include Wait.
type CoreResult struct {
	ID           int    `json:"id"`
	ISA          string `json:"isa"`
	Instructions uint64 `json:"instructions"`
	Cycles       uint64 `json:"cycles"`
	Time         Time   `json:"time_ps"`
	Wait         Time   `json:"wait_ps"`
	Lost         bool   `json:"lost,omitempty"`
}

// RegionResult holds one core's totals for a named region.
type RegionResult struct {
	Name         string `json:"name"`
	Core         int    `json:"core"`
	Calls        uint64 `json:"calls"`
	Instructions uint64 `json:"instructions"`
	Time         Time   `json:"time_ps"`
}

// HostResult says what the run cost.
type HostResult struct {
	Engine  string  `json:"engine"` // native or closure
	Threads int     `json:"threads"`
	Wall    float64 `json:"wall_s"`
	// Parallel is the part of Wall in which several threads could run cores.
	Parallel float64 `json:"parallel_s"`
	// MIPS counts the instructions that the host executed, committed or not.
	MIPS float64 `json:"mips"`
	// Memory is the process's proportional set size plus its page tables, in bytes.
	Memory uint64 `json:"memory_bytes"`
	// Limit is set if the host ended the run, which might then end otherwise next time.
	Limit HostLimit `json:"limit,omitempty"`
}

// HostLimit names a limit that is not in guest terms.
type HostLimit string

const (
	HostTimeLimit   HostLimit = "time"
	HostMemoryLimit HostLimit = "memory"
)

func (m *Machine) result(wall time.Duration) Result {
	r := Result{
		Outcome: m.ending.outcome, ExitCode: m.ending.exitCode, Report: m.ending.report, Warnings: m.warnings,
		Time: m.now, Cores: make([]CoreResult, len(m.cores)), Regions: []RegionResult{},
		Host: HostResult{
			Engine: "closure", Threads: m.config.Threads, Wall: wall.Seconds(),
			MIPS: float64(m.executed()) / 1e6 / max(wall, 1).Seconds(), Memory: hostmem.Footprint(m.imageBytes()), Limit: m.hostLimit,
		},
	}
	if m.programs[0].trusted.Native() {
		r.Host.Engine = "native"
	}
	if m.crew != nil {
		r.Host.Parallel = m.crew.parallel.Seconds()
	}
	if m.droppedWarnings > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("%d more warnings are not shown", m.droppedWarnings))
	}
	for id := range m.cores {
		c := &m.cores[id]
		r.Cores[id] = CoreResult{
			ID: id, ISA: c.group.image.Arch.Name, Instructions: c.committed.instructions, Cycles: c.committed.cycles,
			Time: c.Clock().Time(c.committed.cycles), Wait: c.Clock().Time(c.committed.waited), Lost: c.lost,
		}
		r.Instructions += c.committed.instructions
		r.Time = max(r.Time, r.Cores[id].Time)
		r.Regions = append(r.Regions, c.regionResults()...)
	}
	r.NetworkTime = m.networkTime(r.Cores)
	return r
}

// imageBytes returns the size of the programs, whose pages their cores share.
func (m *Machine) imageBytes() (total uint64) {
	for _, p := range m.programs {
		for _, segment := range p.image.Segments {
			total += uint64(len(segment.Bytes))
		}
	}
	return total
}

func (m *Machine) executed() uint64 {
	var total uint64
	for id := range m.cores {
		if c := &m.cores[id]; c.booted {
			total += c.state.Instructions
		}
	}
	return total - m.skipped
}
