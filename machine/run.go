package machine

import (
	"context"
	"errors"
	"time"

	"github.com/coremesh/coremesh/internal/hostio"
	"github.com/coremesh/coremesh/machine/internal/core"
	"github.com/coremesh/coremesh/machine/internal/watchdog"
)

// Run runs the machine until every core has exited, or something else ends the
// run; cancelling ctx interrupts it. The error is that of writing the guests'
// output, and comes with a valid Result.
func (m *Machine) Run(ctx context.Context) (Result, error) {
	started := time.Now()
	guard := watchdog.NewMemoryGuard(m.config.Limits.HostMemory, m.config.Threads, m.loader.SharedBytes)
	m.loader.AllowLargePages(len(m.cores), guard.Limit())
	ctx, stopWatchdog := m.watchdog.Start(ctx, m.config.Limits.Timeout, guard)
	defer stopWatchdog()
	m.host.StopOn(ctx)
	m.startThreads()
	defer m.stopThreads()
	m.planFailures()

	if m.config.Driver != nil {
		m.config.Driver.Drive(ctx, newControl(m))
	}
	for m.ending == nil {
		m.step()
	}
	for id := range m.cores {
		if c := &m.cores[id]; c.core.Spinning() {
			c.endSpin()
		}
	}
	m.explainEnding()
	err := m.finishOutput()
	result := m.result(time.Since(started))
	if m.config.Observer != nil {
		m.config.Observer.Finish(&result)
	}
	return result, err
}

func (m *Machine) startThreads() {
	m.threads = make([]hostThread, max(min(m.config.Threads, len(m.cores)), 1))
	for i := range m.threads {
		t := &m.threads[i]
		t.machine, t.runner = m, core.NewRunner(t)
	}
	m.scheduler.StartThreads(len(m.threads))
}

func (m *Machine) stopThreads() {
	m.scheduler.Close()
	for i := range m.threads {
		m.threads[i].runner.Close()
	}
}

// runner returns that of the thread that commits.
func (m *Machine) runner() *core.Runner { return &m.threads[0].runner }

func (m *Machine) step() {
	if m.watchdog.WantsAttention() {
		m.attend()
		return
	}
	if m.dram != nil {
		m.dram.CatchUp()
	}
	stepped := m.scheduler.Step(m.config.Limits.Time)
	if !stepped {
		m.endIdle()
	}
}

// attend does what the host needs done a few times a second.
func (m *Machine) attend() {
	m.scheduler.HoldAll()
	m.watchdog.Attend()
	m.heedHalt()
	if m.config.Observer != nil {
		m.config.Observer.Flush()
	}
	err := m.host.Flush()
	if err != nil {
		m.heedHalt() // which may be why
		m.end(endingFor(&watchdog.Halt{Cause: watchdog.OutputFailed}))
	}
	if m.config.Progress != nil && m.ending == nil {
		now := m.scheduler.Next()
		if now > m.config.Limits.Time {
			now = m.Now()
		}
		m.config.Progress(Progress{Time: now, Instructions: m.executed(), Cores: len(m.cores), Finished: len(m.cores) - m.scheduler.Unfinished()})
	}
}

func (m *Machine) heedHalt() {
	if halt := m.watchdog.Reason(); halt != nil && m.ending == nil {
		m.endWhereCoresAre(endingFor(halt))
	}
}

// finishOutput writes out the last of the guests' output. If the host ends the run
// while a reader takes none, the run has not succeeded, even if all cores have exited.
func (m *Machine) finishOutput() error {
	err := m.host.Finish()
	if !errors.Is(err, hostio.ErrAbandoned) {
		return err
	}
	m.Warn("the end of the output was dropped, because its reader had stalled")
	if m.ending.outcome == OutcomeOK {
		m.ending = endingFor(m.watchdog.Reason())
	}
	return nil
}
