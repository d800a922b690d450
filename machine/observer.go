package machine

import (
	"context"

	"github.com/coremesh/coremesh/machine/image"
	"github.com/coremesh/coremesh/machine/internal/core"
	"github.com/coremesh/coremesh/machine/internal/schedule"
	"github.com/coremesh/coremesh/machine/internal/watchdog"
	"github.com/coremesh/coremesh/translate/ir"
)

// Observer watches a run, and changes no result. Packages record and debug have one each.
type Observer interface {
	// Instrument returns what the observer needs added to the translation of an image.
	Instrument(im *image.Image) []ir.Pass
	// Observe is called for each core, in order, and returns what watches it.
	Observe(c *core.Core) core.Observer
	// Flush is called a few times a second, between commits.
	Flush()
	Finish(result *Result)
}

// Observer returns that of the Config, or nil.
func (m *Machine) Observer() Observer { return m.observer }

// Driver is an Observer that steps the machine itself.
type Driver interface {
	Observer
	// Include comes first, with the Observer whose work it must pass on, or nil.
	Include(other Observer)
	// Drive is called before any core has run. Ctx ends when the host ends the run.
	Drive(ctx context.Context, control Control)
	// RunAwaited must call Control.RunSlice for a core that others wait for.
	RunAwaited(rank int, slice uint64)
}

// Control is how a Driver moves the machine. Its Probe is for a Debugger.
type Control struct {
	*Probe
	Watchdog *watchdog.Watchdog
}

func newControl(m *Machine) Control {
	m.scheduler.RunAwaited = func(t *schedule.Task, slice uint64) { m.config.Driver.RunAwaited(t.Index(), slice) }
	return Control{&Probe{machine: m}, &m.watchdog}
}

// Step does the next piece of the run.
func (c Control) Step() { c.machine.step() }

// Ended reports whether the run is over, and the core that has been blamed for that, if any.
func (c Control) Ended() (ended bool, culprit *Core) {
	if e := c.machine.ending; e != nil {
		return true, e.culprit
	}
	return false, nil
}

// Earliest returns the rank of the core that is furthest behind.
func (c Control) Earliest() int { return c.machine.scheduler.Earliest() }

// Running reports whether a core is between two interactions.
func (c Control) Running(rank int) bool { return c.machine.cores[rank].running() }

// RunSlice runs such a core for about slice cycles.
func (c Control) RunSlice(rank int, slice uint64) {
	c.machine.scheduler.RunSlice(&c.machine.cores[rank].task, slice)
}

// Interrupted reports whether Probe.Interrupt has asked for a stop.
func (c Control) Interrupted() bool { return c.interrupted.Load() }

// Frozen reports whether Freeze is under way.
func (c Control) Frozen() bool { return c.machine.frozen }

// Freeze shows the guests' output so far, and calls look, during which no core moves.
func (c Control) Freeze(look func()) {
	m := c.machine
	m.host.Flush() // an error stays for the next flush
	m.frozen = true
	look()
	m.frozen = false
}
