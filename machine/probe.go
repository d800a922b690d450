package machine

import (
	"sync/atomic"

	"github.com/coremesh/coremesh/machine/internal/core"
	"github.com/coremesh/coremesh/machine/internal/peek"
	"github.com/coremesh/coremesh/machine/internal/schedule"
	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/cpu"
)

// Probe lets a Debugger look at cores and change them, during a stop.
type Probe struct {
	machine     *Machine
	interrupted atomic.Bool
}

// Interrupt asks for a stop. Any goroutine may call it, at any time.
func (p *Probe) Interrupt() { p.interrupted.Store(true) }

// ForgetInterrupt takes that back.
func (p *Probe) ForgetInterrupt() { p.interrupted.Store(false) }

// Machine returns the machine that is probed.
func (p *Probe) Machine() *Machine { return p.machine }

// Program returns the Group.Path of a core.
func (p *Probe) Program(c *Core) string {
	return p.machine.loader.PathOf(c.core.Group.Program)
}

// HasThreadLocals reports whether a core's program describes thread-local variables.
func (p *Probe) HasThreadLocals(c *Core) bool { return c.core.Group.DebugInfo().HasThreadLocals() }

// State returns the registers and counts of the thread of a rank that has run last, for reading.
func (p *Probe) State(c *Core) *cpu.State { return p.StateOf(c, c.core.LoadedThread()) }

// StateOf returns those of any of its threads.
func (p *Probe) StateOf(c *Core, thread int) *cpu.State {
	c.core.Boot()
	return c.core.StateOf(thread)
}

// Thread is one of a rank's, as a debugger lists it.
type Thread = core.ThreadView

// Threads returns those that have not exited, and the number of the one that has run last.
func (p *Probe) Threads(c *Core) (all []Thread, latest int) {
	return p.view(c).Threads(c.waits())
}

// Survey says what the cores are doing, as the report of a deadlock does.
func (p *Probe) Survey() string { return p.machine.survey((*Core).live) }

// SetRegister changes a register.
func (p *Probe) SetRegister(c *Core, thread int, register translate.DebugRegister, value uint64) error {
	held := !c.running() && c.task.State() != schedule.Woken
	return p.view(c).SetRegister(thread, held, register, value)
}

// Read fills buffer from a core's memory, its system registers or shared memory, and returns the
// part that it could. It never reads a device's registers.
func (p *Probe) Read(c *Core, address uint64, buffer []byte) []byte {
	return p.view(c).Read(address, buffer)
}

// Write changes what the core itself could. It lets other bytes be written with the value that they have.
func (p *Probe) Write(c *Core, address uint64, data []byte) error {
	return p.view(c).Write(address, data)
}

func (p *Probe) view(c *Core) peek.View {
	return peek.View{Core: &c.core, Shared: p.inspectable, BeforeChange: c.breakSpin}
}

// IsMapped reports whether an address belongs to a device, and IsShared whether that is memory.
func (p *Probe) IsMapped(address uint64) bool {
	return p.machine.bus.Find(address, 1) != nil
}

func (p *Probe) IsShared(address uint64) bool {
	memory, _ := p.inspectable(address)
	return memory != nil
}

func (p *Probe) inspectable(address uint64) (memory Inspectable, offset uint64) {
	if w := p.machine.bus.Find(address, 1); w != nil {
		memory, _ = w.Device.(Inspectable)
		offset = w.Offset(address)
	}
	return memory, offset
}

// breakSpin makes a core that spins poll again, since it may no longer spin. It
// leaves the core where the debugger has seen it.
func (c *Core) breakSpin() {
	if ts := c.core.Threads(); ts != nil && !c.Finished() {
		wasIdle := ts.BreakSpins(c.machine.Now())
		if wasIdle && c.parked() {
			c.machine.scheduler.Schedule(&c.task, c.core.Time)
		}
	}
	if c.core.Spinning() {
		c.core.BreakSpin(c.machine.Now())
		c.machine.scheduler.Schedule(&c.task, c.core.Time)
	}
}
