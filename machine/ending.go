package machine

import (
	"cmp"
	"fmt"
	"strings"
)

// Outcome says how a run ended.
type Outcome string

const (
	OutcomeOK          Outcome = "ok"
	OutcomeFailed      Outcome = "failed"
	OutcomeDeadlock    Outcome = "deadlock"
	OutcomeFault       Outcome = "fault"
	OutcomeLimit       Outcome = "limit"
	OutcomeInterrupted Outcome = "interrupted"
)

// The exit codes that are not a guest's own.
const (
	ExitDeadlock    = 121
	ExitFault       = 122
	ExitLimit       = 124
	ExitSetup       = 125
	ExitInterrupted = 130
)

type ending struct {
	outcome  Outcome
	exitCode int
	report   string
}

// end ends the run after the current commit. Only the first ending counts.
func (m *Machine) end(e *ending) {
	if m.ending == nil {
		m.ending = e
	}
}

// Fault ends the run with the outcome fault, and the report "rank 2 <what> in
// <function> at <file:line>". ReturnAddress is that of the user's call; if it is
// 0, the machine unwinds the core's stack. Only a run's first ending counts.
func (c *Core) Fault(returnAddress uint64, what string) {
	c.endRun(OutcomeFault, ExitFault, returnAddress, what)
}

// FaultBecause is Fault with a reason, which follows the place.
func (c *Core) FaultBecause(returnAddress uint64, what, reason string) {
	if c.machine.ending == nil {
		c.Fault(returnAddress, what)
		c.machine.ending.report += ": " + reason
	}
}

// Abort is Fault with the outcome failed and an exit code of the guest's choosing.
func (c *Core) Abort(exitCode int, returnAddress uint64, what string) {
	c.endRun(OutcomeFailed, processExitCode(exitCode), returnAddress, what)
}

func processExitCode(code int) int {
	if uint8(code) == 0 && code != 0 {
		return 1 // a multiple of 256 must not pass for success
	}
	return int(uint8(code))
}

func (c *Core) endRun(outcome Outcome, exitCode int, returnAddress uint64, what string) {
	if c.machine.ending != nil {
		return
	}
	c.machine.probe.blame(c)
	report := fmt.Sprintf("rank %d %s", c.id, strings.TrimSuffix(what, ","))
	if place, ok := c.userPlace(returnAddress); ok {
		report = fmt.Sprintf("rank %d %s in %v", c.id, what, place)
	}
	c.machine.end(&ending{outcome, exitCode, report})
}

// endIdle ends a run in which nothing happens before next, which is past the time limit.
func (m *Machine) endIdle(next Time) {
	if next == Never && m.finished > 0 && m.othersHalted() {
		m.end(cmp.Or(m.failure, &ending{outcome: OutcomeOK}))
		return
	}
	if next == Never {
		m.end(&ending{OutcomeDeadlock, ExitDeadlock, "deadlock: no rank can go on" + m.roster(waitingCores)})
		return
	}
	m.now = m.config.Limits.Time + 1
	for id := range m.cores {
		m.cores[id].settle()
	}
	m.now = m.config.Limits.Time
	source := "--max-time"
	if m.now == Horizon {
		source = "the longest that a run can be"
	}
	m.endWhereCoresAre(limitReached("virtual time passed %v (%s)", m.now, source))
}

// othersHalted reports whether all cores that have not exited are firmware that has put
// itself to rest, as all but one do where the program is written for one.
func (m *Machine) othersHalted() bool {
	for id := range m.cores {
		if c := &m.cores[id]; !c.Finished() && !c.halted() {
			return false
		}
	}
	return true
}

func (m *Machine) endAtInstructionLimit(c *Core) {
	m.end(limitReached("rank %d ran more than %d instructions (--max-instructions), and is in %s%s",
		c.id, m.config.Limits.Instructions, c.whereabouts(), m.roster(func(other *Core) bool {
			return other != c && waitingCores(other)
		})))
}

// endWhereCoresAre ends the run with the counts and places that the cores have
// come to, whether committed or not.
func (m *Machine) endWhereCoresAre(e *ending) {
	for id := range m.cores {
		if c := &m.cores[id]; c.booted && c.phase != parked {
			c.commitCounts()
		}
	}
	m.end(&ending{e.outcome, e.exitCode, e.report + m.roster(func(c *Core) bool { return c.booted && !c.Finished() })})
}

func waitingCores(c *Core) bool { return c.phase == parked || c.phase == napping }
