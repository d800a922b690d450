package machine

import (
	"fmt"

	"github.com/coremesh/coremesh/machine/debuginfo"
	"github.com/coremesh/coremesh/machine/internal/explain"
	"github.com/coremesh/coremesh/machine/internal/schedule"
)

// Place names the user's call with a return address, as "main at ring.c:12". For
// 0 it unwinds the core's stack to the nearest frame in the user's code.
func (c *Core) Place(returnAddress uint64) string {
	place, _ := c.userPlace(returnAddress)
	return place.String()
}

// userPlace returns a place in a library, and false, if it finds none in the user's code.
func (c *Core) userPlace(returnAddress uint64) (debuginfo.Location, bool) {
	c.hold()
	spinning := c.core.Spinning() // and so its stack stays as it is
	if returnAddress != 0 {
		movedOn := c.running() || c.task.State() == schedule.Ready && !spinning
		if place, users := explain.Call(&c.core, returnAddress); users || movedOn {
			return place, true
		}
	}
	if !spinning {
		c.synchronize()
	}
	return explain.UserFrame(&c.core)
}

// callersOf returns the lines for the calls that lead to a userPlace, unless the core has moved on from there.
func (c *Core) callersOf(returnAddress uint64) string {
	if returnAddress != 0 && !c.waits() {
		return ""
	}
	place, _ := c.userPlace(returnAddress)
	return explain.Callers(&c.core, place)
}

// Surveys counts the lists of what cores are doing. The machine stands still while it makes one.
func (m *Machine) Surveys() int { return m.surveys }

// survey returns indented lines, each after a newline, on what the chosen cores are doing.
func (m *Machine) survey(chosen func(*Core) bool) string {
	m.scheduler.HoldAll()
	m.surveys, m.surveying = m.surveys+1, true
	defer func() { m.surveying = false }()
	var statuses []explain.Status
	for id := range m.cores {
		if c := &m.cores[id]; chosen(c) && c.core.Threads() != nil {
			statuses = append(statuses, explain.OfThreads(&c.core, c.waiting)...)
		} else if chosen(c) {
			statuses = append(statuses, c.status())
		}
	}
	return explain.List(statuses)
}

func (c *Core) live() bool { return c.core.Booted() && !c.Finished() }

func (c *Core) status() explain.Status {
	switch {
	case c.halted():
		return explain.Halted(&c.core)
	case !c.waits():
		return explain.Running(&c.core, c.Place(0))
	}
	return c.waiting()
}

func (c *Core) waiting() explain.Status {
	wait := c.wait()
	return explain.Waiting(&c.core, c.Place(wait.ReturnAddress), wait.What, wait.Obstacle, wait.Group)
}

func (c *Core) wait() Wait {
	if wait, asleep := explain.Sleep(&c.core); asleep {
		return wait
	}
	exit := &c.core.State.Exit
	w := c.window
	if c.core.Threads() != nil {
		w = c.machine.bus.Find(exit.Address, uint64(exit.Size))
	}
	if explainer, ok := w.Device.(Explainer); ok {
		return explainer.Explain(c)
	}
	return Wait{What: fmt.Sprintf("for %s, register %#x,", w.Name, w.Offset(exit.Address))}
}
