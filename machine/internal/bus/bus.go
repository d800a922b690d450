// Package bus finds the device that an address outside a core's memory belongs to. It never calls one.
package bus

import (
	"github.com/coremesh/coremesh/machine/addressmap"
	"github.com/coremesh/coremesh/translate/cpu"
)

// Bus is windows that do not overlap. The zero Bus has none.
type Bus[Device, Private any] struct {
	// Windows are in the order of their adding.
	Windows   []*Window[Device, Private]
	addresses addressmap.Map
}

// Window is a device's addresses. A 64-bit core finds it at their sign-extended forms too.
type Window[Device, Private any] struct {
	span   cpu.Range
	Device Device
	// Private is the same device if it has registers that need no ordering, and otherwise zero.
	Private Private
	Name    string
}

// Add gives a device a window, unless that overlaps another.
func (b *Bus[Device, Private]) Add(name string, span cpu.Range, device Device, private Private) error {
	err := b.addresses.Add(name, span)
	if err == nil {
		b.Windows = append(b.Windows, &Window[Device, Private]{span, device, private, name})
	}
	return err
}

// Find returns the window that holds an access, or nil.
func (b *Bus[Device, Private]) Find(address, size uint64) *Window[Device, Private] {
	for _, w := range b.Windows {
		if w.span.Holds(plain(address), size) {
			return w
		}
	}
	return nil
}

// Offset returns how far an address lies from the window's start.
func (w *Window[Device, Private]) Offset(address uint64) uint64 { return plain(address) - w.span.Start }

// plain undoes the sign extension of an address.
func plain(address uint64) uint64 {
	if int64(address) == int64(int32(address)) {
		return uint64(uint32(address))
	}
	return address
}
