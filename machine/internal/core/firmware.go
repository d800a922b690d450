package core

import (
	"fmt"
	"strings"
	"time"

	"github.com/coremesh/coremesh/machine/image"
	"github.com/coremesh/coremesh/machine/semihost"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/cpu"
)

// firmware serves the interactions that mean something else without an operating system.
type firmware struct {
	host semihost.Firmware
	// toHostWritten has a bit for each byte of tohost that holds a part of a command.
	toHostWritten uint8
	usedSpareRAM  bool
	traps         Traps
}

func newFirmware(c *Core) *firmware {
	f := &firmware{host: semihost.Firmware{Process: c.Process}}
	c.Memory.OnSpareWrite = func(address uint64) { // it may be meant for a device
		if !f.usedSpareRAM {
			f.usedSpareRAM = true
			c.Warn(fmt.Sprintf("wrote to address %#x, far past the RAM that its file uses,", address),
				"that is taken for more RAM, so list the board's memory and devices in a platform file")
		}
	}
	return f
}

func (f *firmware) interact(r *Runner, c *Core, mapped bool) (request Request, served bool) {
	if c.storesToHost() {
		return f.storeToHost(c), true
	}
	// Firmware that writes only a half of tohost has finished its command by now.
	if f.toHostWritten != 0 {
		request = f.serveToHost(c)
		if request.Action == Exit {
			return request, true
		}
	}
	switch s := c.State; s.Exit.Reason {
	case cpu.Deadline, cpu.Sleep, cpu.Hook, cpu.Marker:
		return Request{}, false
	case cpu.Halt:
		return Request{Action: AwaitInterrupt}, true
	case cpu.Access:
		if mapped {
			return Request{}, false
		}
		if target, ok := c.AliasedBit(); ok && r.bus.Maps(target.Address, uint64(s.Exit.Size)) {
			return Request{Action: AccessBit}, true
		}
	case cpu.Breakpoint:
		if size := c.Group.Arch.Firmware.Semihosting(s, &c.Memory); size != 0 {
			return f.serveSemihosting(c, size), true
		}
	}
	return f.trap(c), true
}

func (f *firmware) trap(c *Core) Request {
	s := c.State
	trap := Trap{s.Exit, s.PC, s.Reg[c.Group.Arch.Syscall.Number]}
	handled := c.Group.Arch.Firmware.Trap(s, &c.Memory)
	if !handled {
		return Request{Action: Fault}
	}
	f.traps.add(trap)
	if trap.Reason != cpu.SystemCall {
		c.chargeTrap()
	}
	s.DropAnswers()
	s.Reg[cpu.EntryPassed] = 0
	c.effects++
	return Request{Action: GoOn}
}

func (f *firmware) serveSemihosting(c *Core, size uint64) Request {
	s, arch := c.State, c.Group.Arch
	result := f.host.ServeStandard(semihost.StandardCall{
		Operation: s.Reg[arch.Firmware.Operation], Parameter: s.Reg[arch.Firmware.Parameter],
		Now: time.Duration(c.Time / sim.Nanosecond), CommandLine: strings.Join(c.Group.Args, " "),
		Callers: func(depth int) []string { return c.Group.DebugInfo().Callers(c.Thread(), depth) },
	})
	f.unserved(c, result.Omitted)
	s.PC, s.Reg[cpu.EntryPassed] = s.PC+size, 0
	c.retireSystemInstruction()
	if result.Action == semihost.Exit {
		return Request{Exit, result.Value}
	}
	s.Reg[arch.Firmware.Operation] = uint64(result.Value) & arch.Word().Mask()
	c.effects++
	return Request{Action: GoOn}
}

// unserved tells of a request that the host could not serve, if any.
func (f *firmware) unserved(c *Core, omitted translate.Omission) {
	if omitted != (translate.Omission{}) {
		f.traps.Unserved = omitted
		c.warnOf(omitted)
	}
}

func (c *Core) storesToHost() bool {
	exit, toHost := &c.State.Exit, c.Group.ToHost
	return toHost != 0 && exit.Reason == cpu.Access && exit.Kind.Writes() &&
		cpu.Range{Start: toHost, End: toHost + image.ToHostSize}.Holds(exit.Address, uint64(exit.Size))
}

// storeToHost serves the command once it is whole, or a part of it is written again.
func (f *firmware) storeToHost(c *Core) Request {
	exit := c.State.Exit
	written := uint8((1<<exit.Size - 1) << (exit.Address - c.Group.ToHost))
	if f.toHostWritten&written != 0 {
		request := f.serveToHost(c)
		if request.Action == Exit {
			return request
		}
	}
	stored := c.serveMemory()
	if !stored {
		return f.trap(c)
	}
	if f.toHostWritten == 0 {
		c.Expose() // so that a core which then waits in a loop comes to an interaction
	}
	f.toHostWritten |= written
	c.effects++
	if f.toHostWritten == 0xff {
		return f.serveToHost(c)
	}
	return Request{Action: GoOn}
}

func (f *firmware) serveToHost(c *Core) Request {
	f.toHostWritten = 0
	c.Conceal()
	c.effects++
	result := f.host.ServeToHost(c.Group.ToHost, c.Group.FromHost)
	f.unserved(c, result.Omitted)
	if result.Action == semihost.Exit {
		return Request{Exit, result.Value}
	}
	return Request{Action: GoOn}
}
