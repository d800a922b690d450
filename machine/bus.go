package machine

import (
	"fmt"

	"github.com/coremesh/coremesh/translate/cpu"
)

// bus routes the accesses that miss a core's RAM.
type bus []*window

type window struct {
	span    cpu.Range
	device  Device
	private PrivateDevice // nil if every access is ordered
	name    string
}

// Map gives a device the size bytes of every core's bus from base.
func (m *Machine) Map(name string, base, size uint64, device Device) error {
	span := cpu.Range{Start: base, End: base + size}
	if span.End <= span.Start {
		return fmt.Errorf("%s cannot have %d bytes at %#x: give it a size that fits", name, size, base)
	}
	for _, other := range m.bus {
		if overlap(span, other.span) {
			return fmt.Errorf("%s at %#x overlaps %s at %#x: move one of them", name, base, other.name, other.span.Start)
		}
	}
	for _, p := range m.programs {
		for _, bank := range p.Banks {
			if overlap(span, bank.Range) {
				return fmt.Errorf("%s at %#x overlaps the RAM or flash of %s: move it to %#x or above", name, base, p.image.Name, bank.End)
			}
		}
	}
	private, _ := device.(PrivateDevice)
	m.bus = append(m.bus, &window{span, device, private, name})
	return nil
}

func overlap(a, b cpu.Range) bool { return a.Start < b.End && b.Start < a.End }

// find returns the window that holds an access, or nil.
func (b bus) find(exit *cpu.Exit) *window {
	for _, w := range b {
		if w.span.Holds(exit.Address, uint64(exit.Size)) {
			return w
		}
	}
	return nil
}

// at returns the window that holds an address, or nil.
func (b bus) at(address uint64) *window { return b.find(&cpu.Exit{Address: address, Size: 1}) }

// describe fills in a for the access at which c has stopped.
func (a *Access) describe(c *Core) *Access {
	exit := &c.state.Exit
	a.Core, a.Offset, a.Value = c, exit.Address-c.window.span.Start, exit.Value
	a.Time, a.Size, a.Kind = c.time, exit.Size, exit.Kind
	return a
}
