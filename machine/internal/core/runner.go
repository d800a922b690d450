package core

import (
	"time"

	"github.com/coremesh/coremesh/blockcache"
	"github.com/coremesh/coremesh/machine/internal/memory"
	"github.com/coremesh/coremesh/machine/internal/meter"
	"github.com/coremesh/coremesh/machine/semihost"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/translate/cpu"
)

// Bus is the devices, as one thread sees them.
type Bus interface {
	// Offer reports whether the access in a core's State.Exit is to a device, and whether that
	// device has served it privately, with a value.
	Offer(c *Core) (value uint64, mapped, served bool)
	// Maps reports whether size bytes at an address are a device's.
	Maps(address, size uint64) bool
}

// Runner runs cores on one host thread. It touches nothing but the core in hand.
type Runner struct {
	engine *blockcache.Worker
	bus    Bus
	// call is lent to semihosting, to spare allocations.
	call semihost.Call
}

// NewRunner returns a runner, which the caller closes.
func NewRunner(bus Bus) Runner { return Runner{engine: blockcache.NewWorker(), bus: bus} }

// Close frees the runner's memory.
func (r *Runner) Close() { r.engine.Close() }

// Advance runs a core for about slice cycles, or until it stops at an interaction. Where
// it stops does not depend on the slices.
func (r *Runner) Advance(c *Core, slice uint64) Progress {
	if c.threads != nil {
		return c.threads.advance(r, slice)
	}
	return r.run(c, slice)
}

// run is Advance for one thread. Beside others, it stops at every exit.
func (r *Runner) run(c *Core, slice uint64) Progress {
	c.Boot()
	if c.PausedForDRAM() {
		runs := r.endPause(c)
		if !runs {
			return Exited
		}
	}
	s, g := c.State, c.Group
	for sliceEnd := s.Cycles + slice; ; {
		// An interrupt's entry may have an exit of its own.
		runs := c.pins == nil || !c.pins.outlook.Due || c.takeInterrupt()
		mustStop := min(c.sampleAt, g.CycleLimit)
		latest := min(mustStop, c.epochEnd, c.limitDeadline())
		deadline, progress := min(sliceEnd, latest), Exited
		if runs && c.Observer == nil {
			r.engine.RunSlice(c.Cache(), s, min(sliceEnd, c.lookAt), latest)
		} else if runs {
			progress = c.Observer.Run(r.engine, c.Cache(), deadline)
		}
		c.Time = g.Clock.Time(s.Cycles)
		switch {
		case progress != Exited:
			return progress
		case s.Exit.Reason != cpu.Deadline:
			served := c.threads == nil && r.servePrivately(c, deadline)
			if !served {
				return Exited
			}
		case s.Cycles >= mustStop || c.OverLimit():
			return Exited
		case s.Cycles >= c.epochEnd:
			paused := c.pauseForDRAM(atEpochEnd)
			if paused {
				return Exited
			}
			c.beginEpoch()
			if s.Cycles >= sliceEnd {
				return Paused
			}
		default:
			if s.Cycles >= c.lookAt {
				r.lookForWait(c, latest)
			}
			if s.Cycles >= sliceEnd {
				return Paused
			}
		}
	}
}

// limitDeadline is one that is never late for the limit on instructions.
func (c *Core) limitDeadline() uint64 {
	s, g := c.State, c.Group
	allowed := g.InstructionLimit + 1 - min(s.Instructions, g.InstructionLimit+1)
	if g.Timer != nil {
		allowed /= uint64(g.Timer.IssueWidth())
	}
	return s.Cycles + allowed
}

// servePrivately serves an exit that no other core can observe, and reports whether this was one.
func (r *Runner) servePrivately(c *Core, deadline uint64) bool {
	if c.dram != nil && r.mayReadClock(c) {
		paused := c.pauseForDRAM(beforeExit)
		if paused {
			return false
		}
	}
	switch s := c.State; s.Exit.Reason {
	case cpu.Access:
		value, mapped, served := r.bus.Offer(c)
		if !mapped {
			return !c.storesToHost() && c.serveMemory() || r.skipDelay(c, deadline) || c.serveInterrupts() || c.serveBitOfMemory(&s.Exit)
		}
		if served {
			if c.Observer != nil {
				c.Observer.Accessing()
			}
			s.Answer(value)
		}
		return served
	case cpu.SystemCall:
		if c.firmware != nil {
			return false
		}
		served := c.Process.ServePrivate(&r.call, s, c.now())
		if served && !r.call.Pure() {
			c.effects++
			c.chooseVariant()
		}
		c.warnOf(r.call.Omitted)
		return served
	case cpu.Marker:
		c.effects++
		return c.serveMarker()
	case cpu.Hook:
		c.effects++
		return c.changeMeter().ServeHook(&c.Group.Symbols)
	case cpu.Unsettled, cpu.Atomic:
		return true
	case cpu.LibraryEntry, cpu.LibraryReturn:
		c.threads.waits.serveLibrary()
		return true
	case cpu.BadFetch:
		return c.serveInterrupts() || s.Exit.Reason == cpu.BadFetch && c.distrustCode()
	case cpu.Ignored:
		c.warnOf(c.Group.Arch.Firmware.Ignored(s.Exit.Code))
		return true
	case cpu.Unmask, cpu.Return:
		return c.serveInterrupts()
	}
	return false
}

func (c *Core) now() time.Duration { return time.Duration(c.Time / sim.Nanosecond) }

// serveMarker returns false for a bad one.
func (c *Core) serveMarker() bool {
	exit := &c.State.Exit
	if exit.Code == meter.MarkerEvent {
		c.changeMeter().CountEvent(exit.Value)
		return true
	}
	name, ok := c.Memory.Text(exit.Value, meter.MaxName+1)
	return ok && c.changeMeter().Mark(exit.Code, name)
}

// serveMemory serves an access to the part of a core's own memory that the engines leave
// out, and reports whether this was one.
func (c *Core) serveMemory() bool {
	s, arch := c.State, c.Group.Arch
	exit, reach := s.Exit, c.Memory.Reach
	if c.Group.BankAt(exit.Address, uint64(exit.Size)) == nil {
		return false // at once, since a refusal costs far more than a system register's access
	}
	if !exit.Kind.Writes() {
		bytes, err := c.Memory.Readable(exit.Address, uint64(exit.Size))
		if err == nil {
			s.Answer(arch.Number(bytes))
		}
		return err == nil
	}
	bytes, err := c.Memory.Writable(exit.Address, uint64(exit.Size))
	if err != nil {
		return false
	}
	if c.Memory.Reach != reach && c.Group.Writable.Holds(exit.Address, uint64(exit.Size)) {
		return true // the core's new cache makes the store itself
	}
	s.Answer(1)
	if exit.Kind == cpu.AtomicStore {
		c.step() // the instruction starts over, and must load the old value again
	}
	arch.PutNumber(bytes, exit.Value)
	return true
}

// distrustCode moves a core that runs its data to the cache that checks what it runs.
// It reports whether that was why the core stopped.
func (c *Core) distrustCode() bool {
	_, writable := c.Memory.InBank(c.State.PC, 1)
	if !writable || c.Process.LeavesHandler(c.State) || !c.Group.WritableCode() && !c.Process.MayExecute(c.State.PC) || c.Memory.Reach == memory.Code {
		return false
	}
	c.Memory.Reach = memory.Code
	return true
}

// RetireStore finishes the store at which a core has stopped, if any, and no more.
func (c *Core) RetireStore() {
	s := c.State
	if s.Exit.Reason == cpu.Access && s.Exit.Kind == cpu.Store {
		if !s.Replaying() {
			s.Answer(0)
		}
		c.step()
	}
}
