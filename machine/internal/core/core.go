// Package core executes one core. A Runner takes it ahead on its private memory, as far as
// its next interaction, and serves that interaction when told to. The package knows neither
// the other cores nor the order in which they run.
package core

import (
	"math"

	"github.com/coremesh/coremesh/blockcache"
	"github.com/coremesh/coremesh/machine/debuginfo"
	"github.com/coremesh/coremesh/machine/inspect"
	"github.com/coremesh/coremesh/machine/internal/memory"
	"github.com/coremesh/coremesh/machine/internal/meter"
	"github.com/coremesh/coremesh/machine/internal/program"
	"github.com/coremesh/coremesh/machine/internal/warning"
	"github.com/coremesh/coremesh/machine/semihost"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/cpu"
)

// SamplingPeriod is the number of cycles between an exposed core's sampling points.
const SamplingPeriod = 1 << 15

// NoInstructionLimit is a Group.InstructionLimit that is never reached.
const NoInstructionLimit = math.MaxInt64

// Group is what a run of alike cores shares.
type Group struct {
	*program.Program
	Clock sim.Clock
	// CycleLimit is the first count of cycles past the limit on virtual time.
	CycleLimit       uint64
	InstructionLimit uint64
	// TimesLibrary says that the translations have an instrument.LibraryTime.
	TimesLibrary bool
	// InterruptPeriod is the number of cycles between the sampling points of a core that another may interrupt.
	InterruptPeriod uint64
	Args            []string
	// Start is how their processes begin.
	Start *semihost.Layout
}

// Core is one processor with its memory.
type Core struct {
	// A message visits cores whose memory has left the host's caches, so the
	// fields that it needs come first, together.
	State *cpu.State
	Group *Group
	// Time is the core's clock when it last stopped running.
	Time sim.Time
	// sampleAt is the cycle from which a sampling point stops the core.
	sampleAt uint64
	// epochEnd is that from which one does if the core has requests of DRAM to settle.
	epochEnd uint64
	// lookAt is that from which it is looked at for a loop on a counter.
	lookAt   uint64
	dram     *dram    // or nil
	alarm    uint64   // the cycle at which the process's next timer expires, or 0
	Observer Observer // or nil
	threads  *Threads // nil until the rank needs a scheduler
	pins     *Pins    // nil until the core has to do with interrupts
	ID       int32
	// effects counts what the core has done that shows, and the changes of what it may poll.
	effects uint32

	exposures int32
	booted    bool
	variant   program.Variant
	look      uint8 // gives the distance to lookAt
	// metered says that meter holds counts that have not committed.
	metered bool
	// WatchesDMA says that the Inspector wants to hear of what arrives.
	WatchesDMA bool
	// Committed holds the counts at the last interaction that has committed.
	Committed Counts
	waited    uint64 // cycles, up to now
	// CommittedLibrary goes with Committed.
	CommittedLibrary LibraryCycles
	Memory           memory.Memory
	firmware         *firmware // nil for a program for Linux
	polling          *polling  // nil until the first poll
	// CommittedEvents go with Committed. They are nil unless the core's model counts them.
	CommittedEvents *cpu.Events
	Warnings        *warning.Pending // nil until the first

	Inspector inspect.Inspector // nil until its first exit

	Process *semihost.Process
	meter   *meter.Meter // nil until the first marker
}

// Counts are a core's. Cycles include those Waited.
type Counts struct{ Instructions, Cycles, Waited uint64 }

// Init places the core in a slot of its program's arena.
func (c *Core) Init(id int, g *Group, slot []byte, host *semihost.Host) {
	rights, state, ram := g.Divide(slot)
	*c = Core{
		State: state, Group: g, ID: int32(id), Memory: memory.New(ram, &g.Map),
		look: firstLook, lookAt: 1 << firstLook, sampleAt: math.MaxUint64, epochEnd: math.MaxUint64,
	}
	if g.Timer != nil {
		c.CommittedEvents = new(cpu.Events)
	}
	c.Process = host.NewProcess(g.Arch, &c.Memory, rights, g.Start)
	if g.Firmware {
		c.firmware = newFirmware(c)
	}
}

// Boot touches the core's first pages, unless that has been done. It is put off until the
// core is first needed, so that all threads share the page faults.
func (c *Core) Boot() {
	if !c.booted {
		c.reset()
	}
}

// Booted reports whether the State may be read.
func (c *Core) Booted() bool { return c.booted }

func (c *Core) reset() {
	// Go would check the pointer by reading, and the page would fault once more.
	c.State.Reg[0] = 0
	g := c.Group
	c.State.Reg[g.Arch.Stack], c.State.PC = c.Process.Start(), g.Image.Entry^g.Arch.CodeTag
	c.State.Hertz = uint64(g.Clock.Frequency())
	if g.Firmware {
		g.Arch.Firmware.Reset(c.State, &c.Memory, translate.Boot{Core: int(c.ID), Lowest: g.Image.Lowest()})
	}
	if g.Inspection != nil {
		c.State.Watch().Rank = uint32(c.ID)
	}
	if c.dram != nil {
		c.startDRAM()
	}
	c.booted = true
}

// Cache returns the translations that the core runs.
func (c *Core) Cache() *blockcache.Cache { return c.Group.Cache(c.variant, c.Memory.Reach) }

// chooseVariant follows a system call.
func (c *Core) chooseVariant() {
	c.variant = program.Plain
	if c.threads != nil {
		c.variant |= program.Threaded
		if c.Process.SharesLibrary() {
			c.variant |= program.Exclusive
		}
	}
	if c.Process.ChecksRights() {
		c.variant |= program.Protected
	}
}

func (c *Core) step() { c.Cache().Step(c.State, blockcache.NoDeadline) }

// Thread returns the core as an unwinder sees it.
func (c *Core) Thread() debuginfo.Thread {
	s := c.State
	thread := debuginfo.Thread{PC: s.PC, Registers: s.Reg[:], Memory: c.Memory.From}
	switch s.Exit.Reason {
	case cpu.SystemCall, cpu.Marker, cpu.Sleep, cpu.Ignored:
		thread.PC = s.Exit.Address
	}
	return thread
}

// Warn keeps a warning about the core's present instruction.
func (c *Core) Warn(what, effect string) {
	c.needWarnings().Add(warning.Warning{What: what, Effect: effect}, func() []uint64 {
		return c.Group.DebugInfo().AppendStack(nil, c.Thread())
	})
}

func (c *Core) needWarnings() *warning.Pending {
	if c.Warnings == nil {
		c.Warnings = &warning.Pending{}
	}
	return c.Warnings
}

func (c *Core) warnOf(omitted translate.Omission) {
	if omitted != (translate.Omission{}) {
		c.Warn(omitted.Request, omitted.Effect)
	}
}

// StackPointer returns the value of that register.
func (c *Core) StackPointer() uint64 { return c.State.Reg[c.Group.Arch.Stack] }

// Expose says that the core must stop at every sampling point, from its next interaction
// until a matching Conceal.
func (c *Core) Expose() { c.exposures++ }

// Conceal undoes one Expose.
func (c *Core) Conceal() { c.exposures-- }

// Undisturbed reports whether the core is not exposed, and has neither threads nor to do with interrupts.
func (c *Core) Undisturbed() bool { return c.exposures == 0 && c.pins == nil && c.threads == nil }

// Resume prepares the core to run on from an interaction, or from a pause.
func (c *Core) Resume() {
	if c.threads != nil {
		c.threads.resume()
		return
	}
	if c.dram != nil {
		c.beginEpoch()
	}
	if c.PausedForDRAM() {
		return
	}
	c.sampleAt = math.MaxUint64
	if c.exposures > 0 {
		c.sampleAt = (c.State.Cycles/SamplingPeriod + 1) * SamplingPeriod
	}
	if c.alarm != 0 {
		c.sampleAt = min(c.sampleAt, c.alarm)
	}
	if c.pins != nil {
		c.samplePins()
	}
}

// WaitUntil moves the clock of a core that is at an interaction on to a later time.
func (c *Core) WaitUntil(at sim.Time) {
	c.waitCycles(c.Group.Clock.Cycles(min(at, sim.Horizon+1)) - c.State.Cycles)
}

func (c *Core) waitCycles(cycles uint64) {
	if c.Observer != nil {
		c.Observer.Waiting(c.State.Cycles + cycles)
	}
	c.passCycles(cycles)
}

func (c *Core) passCycles(cycles uint64) {
	if c.Group.TimesLibrary {
		c.discountWait(cycles)
	}
	c.waited += cycles
	c.State.Cycles += cycles
}

// Waited returns the part of the core's cycles in which it has not run.
func (c *Core) Waited() uint64 { return c.waited }

// CommitCounts makes all that the core has counted a part of the run's result.
func (c *Core) CommitCounts() {
	if c.threads != nil {
		c.threads.commitCounts()
	} else {
		c.Committed = Counts{c.State.Instructions, c.State.Cycles, c.waited}
		if c.Group.TimesLibrary {
			c.CommittedLibrary = libraryCycles(c.State)
		}
		if c.CommittedEvents != nil {
			*c.CommittedEvents = c.State.Events
		}
	}
	if c.metered && c.meter != nil { // the thread that has counted may have made way
		c.meter.Commit()
		c.metered = false
	}
	if c.firmware != nil {
		c.firmware.traps.commit()
	}
	if c.Observer != nil {
		c.Observer.Committed()
	}
}

// Worked returns a count that grows by the cycles which the host runs for the rank.
func (c *Core) Worked() uint64 {
	if c.threads != nil {
		return c.threads.worked
	}
	return c.State.Cycles
}

// Invalidate drops from the rank's caches the lines of some memory.
func (c *Core) Invalidate(span cpu.Range) {
	if c.threads != nil {
		c.threads.tables.Invalidate(span)
	} else {
		c.Group.Timer.Invalidate(c.State, span)
	}
}

// OverLimit reports whether the core has run more instructions than it may.
func (c *Core) OverLimit() bool { return c.State.Instructions > c.Group.InstructionLimit }

// changeMeter returns the meter, for the caller to count with.
func (c *Core) changeMeter() *meter.Meter {
	if c.meter == nil {
		c.meter = meter.New(c.State, c.events(), c.Observer)
	}
	c.metered = true
	return c.meter
}
