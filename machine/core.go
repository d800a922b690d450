package machine

import (
	"encoding/binary"
	"fmt"

	"github.com/coremesh/coremesh/machine/internal/core"
	"github.com/coremesh/coremesh/machine/internal/prefetch"
	"github.com/coremesh/coremesh/machine/internal/schedule"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/cpu"
)

// SamplingPeriod is the number of cycles between an exposed core's sampling points.
const SamplingPeriod = core.SamplingPeriod

// Core is one processor with its RAM. Its methods are for devices, in a commit.
type Core struct {
	task         schedule.Task
	lag          sim.Lag
	stalledUntil Time
	decoupled    bool
	lost         bool
	nudged       bool
	hasPins      bool
	threaded     bool

	// The rest belongs to the thread that runs the core.
	backlogged bool
	target     prefetch.Target
	machine    *Machine
	// window is that of the core's last access outside its memory, or nil.
	window *window
	// burstStart is the cycle of the core's last interaction.
	burstStart uint64
	core       core.Core
}

// ID returns the core's number, which is also its rank.
func (c *Core) ID() int { return int(c.core.ID) }

// Clock returns the core's clock.
func (c *Core) Clock() Clock { return c.core.Group.Clock }

// ByteOrder returns the order of the bytes in the core's RAM.
func (c *Core) ByteOrder() binary.ByteOrder { return c.core.Memory.ByteOrder() }

// Arch returns the core's instruction set.
func (c *Core) Arch() *translate.Arch { return c.core.Group.Arch }

// WordSize returns the size of the core's pointers in bytes.
func (c *Core) WordSize() int { return c.Arch().WordSize() }

// Finished reports whether the core's exit has committed.
func (c *Core) Finished() bool { return c.task.State() == schedule.Finished }

func (c *Core) running() bool { return c.task.State() == schedule.Running }
func (c *Core) parked() bool  { return c.task.State() == schedule.Blocked }
func (c *Core) waits() bool   { return c.parked() || c.core.Spinning() }

// Wake completes the access in which the core is parked, at a time or now if
// that has passed. The core goes on after the current commit, until whose end
// its RAM stays as it is.
func (c *Core) Wake(at Time, value uint64) {
	if c.threaded && c.core.Threads().HasParked() {
		c.unpark(at, func(s *cpu.State) { s.Answer(value) })
		return
	}
	if !c.parked() || c.core.State.Exit.Reason != cpu.Access {
		if c.lost {
			return
		}
		panic(fmt.Sprintf("a device woke rank %d, which is not parked in an access", c.ID()))
	}
	c.core.State.Answer(value)
	c.resumeAt(at)
}

// Restart makes the core try the instruction in which it is parked again, now and from
// its first access.
func (c *Core) Restart() {
	if c.threaded && c.core.Threads().HasParked() {
		c.unpark(0, (*cpu.State).DropAnswers)
		return
	}
	c.Wake(c.machine.Now(), 0)
	c.core.State.DropAnswers()
}

func (c *Core) earliestWake() Time { return max(c.machine.Now(), c.stalledUntil) }

func (c *Core) resumeAt(at Time) {
	if at := max(at, c.earliestWake()); at > c.core.Time {
		c.core.WaitUntil(at)
		c.takeLag()
	}
	c.machine.scheduler.Wake(&c.task)
}

func (c *Core) takeLag() {
	if lag := c.machine.events.Lag; lag != sim.NoLag {
		c.lag = lag
	}
}

// Readable returns the RAM, or the Memory, itself at a guest address, for use until the current
// commit ends. The error completes a sentence such as "the buffer ...".
//
// A running core is first brought to its next interaction, so that what a device
// sees never depends on the host.
func (c *Core) Readable(address, size uint64) ([]byte, error) {
	c.synchronize()
	if memory := &c.core.Memory; memory.HoldsData(address, size) {
		return memory.Data(address, size), nil
	}
	bytes, err := c.core.Memory.Readable(address, size)
	if err != nil {
		return c.machine.reach(c.ID(), address, size, false, err)
	}
	return bytes, nil
}

// Writable is Readable for the core's own RAM, which the caller will write.
func (c *Core) Writable(address, size uint64) ([]byte, error) {
	c.synchronize()
	if memory := &c.core.Memory; memory.HoldsData(address, size) {
		return memory.Data(address, size), nil
	}
	bytes, err := c.core.Memory.Writable(address, size)
	if c.parked() {
		c.takeWarnings()
	}
	return bytes, err
}

// DMATarget is Writable for a payload, which may also go to a Memory. The core's caches lose its lines.
// An access that is answered by Poll must not call it.
func (c *Core) DMATarget(address, size uint64) ([]byte, error) {
	bytes, err := c.Writable(address, size)
	if err != nil {
		return c.machine.reach(c.ID(), address, size, true, err)
	}
	if c.core.Group.Timer != nil {
		c.core.Invalidate(cpu.Range{Start: address, End: address + size})
	}
	return bytes, nil
}

// reach is DMA beyond a core's own memory, which has refused it.
func (m *Machine) reach(id int, address, size uint64, write bool, refusal error) ([]byte, error) {
	if w := m.bus.Find(address, size); w != nil {
		if memory, ok := w.Device.(Memory); ok {
			return memory.DMA(m.Core(id), w.Offset(address), size, write)
		}
	}
	return nil, refusal
}

// StallUntil lets no access of the core end before a time.
func (c *Core) StallUntil(at Time) { c.stalledUntil = max(c.stalledUntil, at) }

// StalledUntil returns the latest such time.
func (c *Core) StalledUntil() Time { return c.stalledUntil }

// Owns reports whether some bytes surely are the core's own RAM. A debugger does not change the answer.
func (c *Core) Owns(address, size uint64) bool {
	return size == 0 || c.core.Memory.Owns(address, size)
}

// Expose says that a device may touch the core's RAM while the core runs, until
// a matching Conceal. From its next interaction the core then stops at every
// sampling point, which bounds how late it sees the device's writes.
func (c *Core) Expose() { c.core.Expose() }

// Conceal undoes one Expose.
func (c *Core) Conceal() { c.core.Conceal() }

// Undisturbed reports whether only the device in which the core is parked has anything to do with it.
func (c *Core) Undisturbed() bool { return c.core.Undisturbed() }

// Prefetch says that a device is about to write a record into the core's RAM, and that the
// core will go on with it and with what lies just before. It affects only speed.
func (c *Core) Prefetch(record uint64) {
	if c.parked() {
		c.target.SetRecord(record - c.core.Group.Readable.Start)
		c.machine.prefetcher.Turn(&c.target)
	}
}

// Print adds text to the core's standard output.
func (c *Core) Print(text []byte) { c.core.Process.Print(text) }

// Exit ends a core that is parked, after the store in which it is, if any. A device
// that calls it from Access answers Park.
func (c *Core) Exit(exitCode int) {
	c.core.RetireStore()
	c.commitCounts()
	c.machine.finish(c, processExitCode(exitCode))
}

// Decouple says that no other core depends on this one any more. Until then, an
// exit with a code other than 0 ends the run at once.
func (c *Core) Decouple() { c.decoupled = true }
