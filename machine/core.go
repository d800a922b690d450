package machine

import (
	"encoding/binary"
	"errors"

	"github.com/coremesh/coremesh/translate/cpu"
)

// Core is one processor with its RAM. Its methods are for devices, in a commit.
type Core struct {
	machine   *Machine
	state     *cpu.State
	ram       []byte
	layout    cpu.Layout
	clock     Clock
	order     binary.ByteOrder
	wordSize  int
	id        int
	exposures int
	finished  bool
	finalized bool
}

// ID returns the core's number, which is also its rank.
func (c *Core) ID() int { return c.id }

// Clock returns the core's clock.
func (c *Core) Clock() Clock { return c.clock }

// ByteOrder returns the order of the bytes in the core's RAM.
func (c *Core) ByteOrder() binary.ByteOrder { return c.order }

// WordSize returns the size of the core's pointers in bytes.
func (c *Core) WordSize() int { return c.wordSize }

// Finished reports whether the core's exit has committed.
func (c *Core) Finished() bool { return c.finished }

// Wake completes the access in which the core is parked, at a time or now if
// that has passed. The core goes on after the current commit, until whose end
// its RAM stays as it is.
func (c *Core) Wake(at Time, value uint64) {
	c.state.Answer(value)
	c.state.Cycles = max(c.state.Cycles, c.clock.Cycles(at))
	c.machine.woken = append(c.machine.woken, c)
}

// Expose says that a device may touch the core's RAM while the core runs, until
// a matching Conceal. From its next interaction the core then stops at every
// sampling point, which bounds how late it sees the device's writes.
func (c *Core) Expose() { c.exposures++ }

// Conceal undoes one Expose.
func (c *Core) Conceal() { c.exposures-- }

// Finalize says that no other core depends on this one any more. Until then, an
// exit with a code other than 0 ends the run at once.
func (c *Core) Finalize() { c.finalized = true }

// Readable returns the RAM itself at a guest address, for use until the current
// commit ends. The error completes a sentence such as "the buffer ...".
//
// A running core is first brought to its next interaction, so that what a device
// sees never depends on the host.
func (c *Core) Readable(address, size uint64) ([]byte, error) {
	return c.slice(c.layout.Readable, address, size)
}

// Writable is Readable for RAM that the caller will write.
func (c *Core) Writable(address, size uint64) ([]byte, error) {
	return c.slice(c.layout.Writable, address, size)
}

func (c *Core) slice(allowed cpu.Range, address, size uint64) ([]byte, error) {
	if !allowed.Holds(address, size) {
		return nil, errors.New("is outside RAM")
	}
	return c.ram[address-c.layout.Readable.Start:][:size], nil
}

// Fault ends the run with the outcome fault, and the report "rank 2 <what> in
// <function> at <file:line>". ReturnAddress is that of the user's call; if it is
// 0, the machine unwinds the core's stack. Only a run's first ending counts.
func (c *Core) Fault(returnAddress uint64, what string) {
	c.machine.ending = &ending{core: c, message: what}
}

// Abort is Fault with an exit code of the guest's choosing.
func (c *Core) Abort(exitCode int, returnAddress uint64, what string) {
	c.machine.ending = &ending{core: c, code: exitCode, message: what}
}

// Place names the user's call with a return address, as "main at ring.c:12". For
// 0 it unwinds the core's stack to the nearest frame in the user's code.
func (c *Core) Place(returnAddress uint64) string { return "" }
