package machine

import (
	"cmp"
	"fmt"

	"github.com/coremesh/coremesh/machine/internal/core"
	"github.com/coremesh/coremesh/machine/internal/explain"
	"github.com/coremesh/coremesh/machine/internal/watchdog"
)

type ending struct {
	outcome  Outcome
	exitCode int
	report   string
	// culprit is the core that a device or the guest itself has blamed, if any.
	culprit *Core
	// faulted is the core that could not carry out an instruction, if any.
	faulted *Core
	// callers holds the lines of that core's stack, which follow the report.
	callers   string
	hostLimit HostLimit
}

// end ends the run after the current commit. Only the first ending counts.
func (m *Machine) end(e *ending) {
	if m.ending == nil {
		m.ending = e
		m.scheduler.HoldAll()
		m.scheduler.Stop()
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
	c.hold()
	name := explain.Blame(&c.core, c.synchronize)
	c.warnOfShortage()
	place, known := c.userPlace(returnAddress)
	report := explain.Deed(name, what, place, known)
	c.machine.end(&ending{outcome: outcome, exitCode: exitCode, report: report, culprit: c, callers: c.callersOf(returnAddress)})
}

// warnOfShortage names what may be why a core is the first to fail.
func (c *Core) warnOfShortage() {
	if text := explain.Shortage(&c.core); text != "" && c.machine.failure == nil {
		c.machine.warnings.Add(text)
	}
}

// explainFailure ends the run with the user's line, if the core exits for an error of its language.
func (c *Core) explainFailure(exitCode int) {
	if !c.decoupled && !c.Lost() && c.machine.failure == nil && c.core.Booted() {
		if what := explain.LanguageError(&c.core); what != "" {
			c.Abort(exitCode, 0, what)
			return
		}
	}
	c.warnOfShortage()
}

// finish takes a core that has exited, or is lost, out of the run.
func (m *Machine) finish(c *Core, exitCode int) {
	if exitCode != 0 {
		c.explainFailure(exitCode)
	}
	if exitCode != 0 && m.failure == nil {
		m.failure = &ending{outcome: OutcomeFailed, exitCode: exitCode, report: fmt.Sprintf("rank %d exited with code %d", c.ID(), exitCode)}
	}
	m.scheduler.Finish(&c.task)
	for _, w := range m.bus.Windows {
		if listener, ok := w.Device.(FinishListener); ok {
			listener.CoreFinished(c, exitCode)
		}
	}
	switch {
	case m.scheduler.Unfinished() == 0:
		m.end(cmp.Or(m.failure, &ending{outcome: OutcomeOK}))
	case exitCode != 0 && !c.decoupled:
		c.Abort(m.failure.exitCode, 0, fmt.Sprintf("exited early with code %d", exitCode))
	}
}

// endIdle ends a run in which nothing more happens within the limit on time.
func (m *Machine) endIdle() {
	switch {
	case m.scheduler.Next() != Never:
		m.endAtTimeLimit()
	case m.scheduler.Unfinished() < len(m.cores) && m.othersHalted():
		m.end(cmp.Or(m.failure, &ending{outcome: OutcomeOK}))
	default:
		m.end(&ending{outcome: OutcomeDeadlock, exitCode: ExitDeadlock, report: "deadlock: no rank can go on" + m.survey((*Core).waits)})
	}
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

func (m *Machine) endAtTimeLimit() {
	limit := m.config.Limits.Time
	m.events.Now = limit + 1
	for id := range m.cores {
		m.cores[id].synchronize()
	}
	m.events.Now = limit
	m.endWhereCoresAre(limitReached(explain.TimeLimit(limit)))
}

func (m *Machine) endAtInstructionLimit(c *Core) {
	report := explain.InstructionLimit(&c.core, m.config.Limits.Instructions)
	m.end(limitReached(report + m.survey(func(other *Core) bool { return other != c && other.waits() })))
}

func (m *Machine) endAtSymbol(c *Core) {
	m.end(cmp.Or(m.failure, &ending{outcome: OutcomeOK, report: fmt.Sprintf("rank %d reached %s (--until)", c.ID(), m.config.Measure.Until)}))
}

// endWhereCoresAre ends the run with the counts and places that the cores have
// come to, whether committed or not.
func (m *Machine) endWhereCoresAre(e *ending) {
	m.scheduler.HoldAll()
	for id := range m.cores {
		if c := &m.cores[id]; c.core.Booted() && !c.parked() {
			c.commitCounts()
		}
	}
	e.report += m.survey((*Core).live)
	m.end(e)
}

// explainEnding adds what may have led to it: firmware's traps, and lost cores.
func (m *Machine) explainEnding() {
	cores := make([]*core.Core, len(m.cores))
	for id := range cores {
		cores[id] = &m.cores[id].core
	}
	e := m.ending
	e.report = explain.WithLosses(explain.WithFirmware(e.report, e.callers, e.outcome == OutcomeOK, cores, &m.warnings), m.losses)
}

func limitReached(report string) *ending {
	return &ending{outcome: OutcomeLimit, exitCode: ExitLimit, report: report}
}

func endingFor(halt *watchdog.Halt) *ending {
	outcome, exitCode, limit := halt.Outcome()
	return &ending{outcome: outcome, exitCode: exitCode, report: halt.Report, hostLimit: limit}
}
