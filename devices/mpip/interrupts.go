package mpip

import (
	"github.com/coremesh/coremesh/devices/interrupt"
	"github.com/coremesh/coremesh/machine"
)

// Interrupt makes the device raise its lines on the cores that enable them.
func (d *Device) Interrupt(controller *interrupt.Controller) {
	d.controller = controller
	controller.RaiseOnEnabling(interrupt.LineArrival, func(c *machine.Core) bool {
		return d.channels[c.ID()].inbox.messages.head != nil
	})
}

func (c *channel) raise(line interrupt.Line) {
	if controller := c.device.controller; controller != nil {
		controller.RaiseIfEnabled(c.core, line)
	}
}
