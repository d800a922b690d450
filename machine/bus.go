package machine

import (
	"fmt"

	hostcpu "golang.org/x/sys/cpu"

	"github.com/coremesh/coremesh/machine/image"
	"github.com/coremesh/coremesh/machine/internal/bus"
	"github.com/coremesh/coremesh/machine/internal/core"
	"github.com/coremesh/coremesh/translate/cpu"
)

type window = bus.Window[Device, PrivateDevice]

// Map gives a device the size bytes of every core's bus from base.
func (m *Machine) Map(name string, base, size uint64, device Device) error {
	span := cpu.Range{Start: base, End: base + size}
	if span.End <= span.Start {
		return fmt.Errorf("%s cannot have %d bytes at %#x: give it a size that fits", name, size, base)
	}
	for _, p := range m.loader.Programs {
		for _, bank := range p.Banks {
			if span.Overlaps(bank.Range) && (p.Arch.WordSize() == 4 || p.Firmware || base < image.DeviceBase) {
				return fmt.Errorf("%s at %#x overlaps the RAM or flash of %s: move it to %#x or above", name, base, p.Image.Name, bank.End)
			}
		}
	}
	private, _ := device.(PrivateDevice)
	return m.bus.Add(name, span, device, private)
}

// DeviceAt returns the device that is mapped at an address, or nil.
func (m *Machine) DeviceAt(address uint64) Device {
	if w := m.bus.Find(address, 1); w != nil {
		return w.Device
	}
	return nil
}

// NameAt returns the name of the device whose window holds size bytes at an address, if any does.
func (m *Machine) NameAt(address, size uint64) (name string, mapped bool) {
	if w := m.bus.Find(address, size); w != nil {
		return w.Name, true
	}
	return "", false
}

// hostThread runs cores, and is their way to the bus.
type hostThread struct {
	runner  core.Runner
	machine *Machine
	// access is lent to devices, to spare allocations.
	access Access
	_      hostcpu.CacheLinePad
}

// Offer and Maps make it a core.Bus.
func (t *hostThread) Offer(running *core.Core) (value uint64, mapped, served bool) {
	c, exit := &t.machine.cores[running.ID], &running.State.Exit
	c.window = t.machine.bus.Find(exit.Address, uint64(exit.Size))
	if !running.Group.Firmware && running.AccessesBelowStack() {
		c.window = nil
	}
	if c.window == nil || c.window.Private == nil {
		return 0, c.window != nil, false
	}
	value, served = c.window.Private.PrivateAccess(t.access.describe(c))
	return value, true, served
}

func (t *hostThread) Maps(address, size uint64) bool { return t.machine.bus.Find(address, size) != nil }

// describe fills in a for the access at which c has stopped.
func (a *Access) describe(c *Core) *Access {
	exit := &c.core.State.Exit
	a.Core, a.Offset, a.Value = c, c.window.Offset(exit.Address), exit.Value
	a.Time, a.Size, a.Kind = c.core.Time, exit.Size, exit.Kind
	return a
}
