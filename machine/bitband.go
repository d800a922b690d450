package machine

import "github.com/coremesh/coremesh/translate/cpu"

// accessBit serves an access to the bit-band alias of a device's register, which a store reads and writes back.
func (c *Core) accessBit() Reply {
	exit := c.core.State.Exit
	target, _ := c.core.AliasedBit()
	c.window = c.machine.bus.Find(target.Address, uint64(exit.Size))
	reply := c.accessInstead(target.Address, cpu.Load, 0)
	switch {
	case reply.at == Never:
		c.Fault(0, "used the bit-band alias of "+c.window.Name+", which cannot answer at once,")
	case exit.Kind.Writes():
		reply = c.accessInstead(target.Address, cpu.Store, target.Merge(reply.value, exit.Value))
		reply.value = 1
	default:
		reply.value = target.Extract(reply.value)
	}
	return reply
}

// accessInstead makes another access in place of the one at which the core has stopped.
func (c *Core) accessInstead(address uint64, kind cpu.AccessKind, value uint64) Reply {
	a := c.machine.access.describe(c)
	a.Offset, a.Kind, a.Value = c.window.Offset(address), kind, value
	c.core.ForgetPolls() // a spin would repeat the device's answer, and not the bit
	if private := c.window.Private; private != nil {
		value, served := private.PrivateAccess(a)
		if served {
			return Done(value)
		}
	}
	return c.window.Device.Access(a)
}
