package core

import (
	"github.com/coremesh/coremesh/machine/semihost"
	"github.com/coremesh/coremesh/translate/cpu"
)

// Action is what an interaction asks of the machine.
type Action uint8

const (
	// GoOn: nothing; the core can run on at once.
	GoOn Action = iota
	// AccessDevice: to pass the access in State.Exit to its device.
	AccessDevice
	// AccessBit: likewise, for the AliasedBit of a device's register.
	AccessBit
	// Sleep: to wake the core after Request.Value nanoseconds.
	Sleep
	// AwaitInterrupt: to leave it until one comes.
	AwaitInterrupt
	// Idle: to leave it until a device wakes one of its threads.
	Idle
	// Exit: to end it, with the code in Request.Value.
	Exit
	// Kill: to end the run for the signal in Request.Value.
	Kill
	// Arrive: to end the run at the symbol that the user has named.
	Arrive
	// Fault: to end the run for what State.Exit says.
	Fault
)

// Request is an Action with its number.
type Request struct {
	Action Action
	Value  int64
}

// Interact does the core's own part of the interaction at which it has stopped. Mapped says
// whether its last access was to a device.
func (r *Runner) Interact(c *Core, mapped bool) Request {
	if c.threads != nil {
		request, served := c.threads.interact()
		if served {
			return request
		}
	}
	if c.State.Exit.Reason == cpu.Access && !mapped {
		printed := c.serveOutput()
		if printed {
			return Request{Action: GoOn}
		}
	}
	if c.firmware != nil {
		request, served := c.firmware.interact(r, c, mapped)
		if served {
			return request
		}
	}
	switch reason := c.State.Exit.Reason; {
	case reason == cpu.Access && mapped:
		c.effects++
		return Request{Action: AccessDevice}
	case reason == cpu.Deadline && (c.alarm != 0 && c.State.Cycles >= c.alarm || c.threads != nil):
		c.Process.Interrupt(&r.call, c.State, c.now())
		return r.request(c)
	case reason == cpu.Deadline: // a sampling point
		return Request{Action: GoOn}
	case reason == cpu.SystemCall:
		c.Process.Serve(&r.call, c.State, c.now())
		return r.request(c)
	case reason == cpu.BadFetch && c.Process.LeavesHandler(c.State):
		c.State.Instructions += 2
		c.State.Cycles += uint64(c.Group.Costs[cpu.ClassALU]) + uint64(c.Group.Costs[cpu.ClassSystem])
		c.Process.LeaveHandler(&r.call, c.State)
		return r.request(c)
	case reason == cpu.Protected:
		caught := c.Process.CatchFault(&r.call, c.State)
		if caught {
			return r.request(c)
		}
	case reason == cpu.Hook:
		return Request{Action: Arrive}
	case reason == cpu.Sleep:
		return Request{Action: AwaitInterrupt}
	}
	return Request{Action: Fault}
}

// request passes on what the process asks for after a system call or a signal.
func (r *Runner) request(c *Core) Request {
	c.warnOf(r.call.Omitted)
	c.planAlarm()
	if c.threads != nil {
		c.threads.followExit()
	} else if cluster := c.Process.Cluster(); cluster != nil {
		c.threads = newThreads(c, cluster)
	}
	c.chooseVariant()
	if r.call.Action != semihost.Sleep || c.alarm != 0 { // a loop may sleep between its polls, and still spin
		c.effects++
	}
	actions := [...]Action{semihost.Return: GoOn, semihost.Sleep: Sleep, semihost.Exit: Exit, semihost.Kill: Kill, semihost.Block: AwaitInterrupt}
	return Request{actions[r.call.Action], r.call.Value}
}

func (c *Core) planAlarm() {
	c.alarm = 0
	if due := c.Process.Alarm(); due != 0 {
		c.alarm = c.Group.Start.CycleAt(due)
	}
}
