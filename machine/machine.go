// Package machine runs cores in virtual time. Cores run ahead on their private
// RAM, in parallel; whatever others can observe is an interaction, and
// interactions and timed events commit one at a time, in order of time. So a run
// does not depend on the host.
//
// This package joins the parts under internal/, and is what devices, observers and
// debuggers see of them. It knows devices only as Device.
package machine

import (
	"cmp"
	"errors"

	hostcpu "golang.org/x/sys/cpu"

	"github.com/coremesh/coremesh/machine/internal/bus"
	"github.com/coremesh/coremesh/machine/internal/core"
	"github.com/coremesh/coremesh/machine/internal/loader"
	"github.com/coremesh/coremesh/machine/internal/prefetch"
	"github.com/coremesh/coremesh/machine/internal/schedule"
	"github.com/coremesh/coremesh/machine/internal/warning"
	"github.com/coremesh/coremesh/machine/internal/watchdog"
	"github.com/coremesh/coremesh/machine/semihost"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/translate/cpu"
)

// Machine is a chip: its cores, its bus and its virtual time. It runs once.
type Machine struct {
	observer Observer // the user's; a Driver has its place in config
	// All threads read these, so they share no cache line with what commits write.
	cores    []Core
	threads  []hostThread // the first commits; nil until Run
	bus      bus.Bus[Device, PrivateDevice]
	watchdog watchdog.Watchdog
	_        hostcpu.CacheLinePad

	events     sim.Queue
	scheduler  *schedule.Scheduler
	dram       DRAM // or nil
	prefetcher prefetch.Prefetcher
	// access is lent to the device that commits. A thread's own may change meanwhile.
	access Access

	config Config
	loader loader.Loader
	host   *semihost.Host
	// frozen is set while a debugger looks.
	frozen bool

	ending *ending
	// failure is the first exit with a code other than 0.
	failure *ending
	losses  []*core.Core // in order of time
	surveys int
	// surveying leaves cores in their spins, though devices read their RAM to explain the others.
	surveying bool

	warnings warning.List
}

// New loads the programs into the cores. The caller maps devices, calls Run, and
// then Close.
func New(config Config) (*Machine, error) {
	config.Limits.Instructions = min(cmp.Or(config.Limits.Instructions, core.NoInstructionLimit), core.NoInstructionLimit)
	config.Limits.Time = min(cmp.Or(config.Limits.Time, sim.Horizon), sim.Horizon)
	observer := config.Observer
	if config.Driver != nil {
		config.Driver.Include(observer)
		config.Threads, config.Observer = 1, config.Driver
	}
	var err error
	m := &Machine{config: config, observer: observer, events: sim.Queue{Limit: config.Limits.Time}}
	m.host, err = semihost.New(config.IO, m.Warn)
	if err != nil {
		return nil, err
	}
	m.host.Reach = m.reach
	m.loader = loader.Loader{Settings: config.loaderSettings(), Warn: m.Warn, Host: m.host}
	m.loader.Translation.Inspect = func(s *cpu.State) { m.cores[s.Watch().Rank].core.Inspect() }
	err = m.addCores()
	if err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

func (m *Machine) addCores() error {
	err := m.loader.Reserve(m.config.Groups)
	if err != nil {
		return err
	}
	count := 0
	for _, group := range m.config.Groups {
		count += group.Count
	}
	m.cores = make([]Core, count)
	tasks, targets := make([]*schedule.Task, 0, count), make([]*prefetch.Target, 0, count)
	for _, config := range m.config.Groups {
		group, slots, err := m.loader.Load(config)
		if err != nil {
			return err
		}
		for range config.Count {
			c := &m.cores[len(tasks)]
			c.core.Init(len(tasks), group, slots.Take(), m.host)
			c.machine, c.task.Work, c.target = m, work{c}, prefetch.NewTarget(c.core.State, group.Size)
			tasks, targets = append(tasks, &c.task), append(targets, &c.target)
			if m.config.Observer != nil {
				c.core.Observer = m.config.Observer.Observe(&c.core)
			}
		}
	}
	m.scheduler = schedule.New(tasks, &m.events, &m.watchdog)
	m.prefetcher = prefetch.New(targets, m.scheduler.Lent)
	return nil
}

// Close returns the machine's memory and files to the host.
func (m *Machine) Close() error { return errors.Join(m.host.Close(), m.loader.Close()) }

// Cores returns the number of cores.
func (m *Machine) Cores() int { return len(m.cores) }

// Core returns the core with an id from 0 up to Cores.
func (m *Machine) Core(id int) *Core { return &m.cores[id] }

// Now returns the time of the current commit.
func (m *Machine) Now() Time { return m.events.Now }

// Post makes event fire at a time, or now if that has passed. Events of one
// time fire in the order they were posted, before any core's interaction.
func (m *Machine) Post(at Time, event Event) { m.events.Post(at, event) }

// Queue returns what Now and Post use, for a part that needs nothing else of the machine.
func (m *Machine) Queue() *sim.Queue { return &m.events }

// Copy is the built-in copy for a transfer of any size, within which the limits on the
// host's memory and time still hold. If it returns false, it has stopped short and the
// run ends with this commit: the device must leave the transfer unfinished.
func (m *Machine) Copy(target, source []byte) bool { return m.watchdog.Copy(target, source) }
