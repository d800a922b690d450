// Package machine runs cores in virtual time. Cores run ahead on their private
// RAM, in parallel; whatever others can observe is an interaction, and
// interactions and timed events commit one at a time, in order of time. So a run
// does not depend on the host. The package knows devices only as Device.
package machine

import (
	"fmt"

	"github.com/coremesh/coremesh/translate/cpu"
)

// Machine is a chip: its cores, its bus and its virtual time. It runs once.
type Machine struct {
	cores    []Core
	windows  []window
	events   eventQueue
	now      Time
	woken    []*Core
	ending   *ending
	warnings []string
}

type window struct {
	name   string
	span   cpu.Range
	device Device
}

type ending struct {
	core    *Core
	code    int
	message string
}

// Cores returns the number of cores.
func (m *Machine) Cores() int { return len(m.cores) }

// Core returns the core with an id from 0 up to Cores.
func (m *Machine) Core(id int) *Core { return &m.cores[id] }

// Now returns the time of the current commit.
func (m *Machine) Now() Time { return m.now }

// Map gives a device the size bytes of every core's bus from base.
func (m *Machine) Map(name string, base, size uint64, device Device) error {
	m.windows = append(m.windows, window{name, cpu.Range{Start: base, End: base + size}, device})
	return nil
}

// Schedule makes event fire at a time, or now if that has passed. Events of one
// time fire in the order they were scheduled, before any core's interaction.
func (m *Machine) Schedule(at Time, event Event) { m.events.push(max(at, m.now), event) }

// Warn adds a line to the run's warnings.
func (m *Machine) Warn(format string, args ...any) {
	m.warnings = append(m.warnings, fmt.Sprintf(format, args...))
}
