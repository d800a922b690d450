package platform

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/coremesh/coremesh/devices"
	"github.com/coremesh/coremesh/machine/addressmap"
	"github.com/coremesh/coremesh/machine/image"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/translate/cpu"
)

// Memory is a region of each core's own.
type Memory struct {
	Kind       string      `toml:"kind" json:"kind" comment:"flash or ram"`
	Address    sim.Address `toml:"address" json:"address"`
	Size       sim.Size    `toml:"size" json:"size"`
	WaitStates *int        `toml:"wait_states,omitempty" json:"wait_states,omitempty" comment:"default: bus.wait_states"`
}

// The kinds of Memory.
const (
	Flash = "flash"
	RAM   = "ram"
)

// How a CoreGroup starts its program.
const (
	// BootAuto tells the other two apart by the group's Memory and by the ELF file.
	BootAuto     = "auto"
	BootLinux    = "linux"
	BootFirmware = "firmware"
)

func (g CoreGroup) validateMemory(key string, mapped addressmap.Map) *KeyError {
	boot := strings.ToLower(g.Boot)
	switch {
	case !slices.Contains([]string{"", BootAuto, BootLinux, BootFirmware}, boot):
		return badKey(key+".boot", "unknown way to boot %q: use %s, %s or %s", g.Boot, BootAuto, BootLinux, BootFirmware)
	case len(g.Memory) == 0:
		return nil
	case boot == BootLinux:
		return badKey(key+".boot", "only firmware has regions of memory: leave them out, and set ram")
	}
	if err := checkEntries(key+".memory", len(g.Memory)); err != nil {
		return err
	}
	var windows []window
	total := sim.Size(0)
	for i, region := range g.Memory {
		key, kind := fmt.Sprint(key, ".memory.", i), strings.ToLower(region.Kind)
		if kind != Flash && kind != RAM {
			return badKey(key+".kind", "unknown kind of memory %q: use %s or %s", region.Kind, Flash, RAM)
		}
		if region.Size > image.MaxFirmwareMemory-total {
			return badKey(key+".size", "a core cannot have %v more: keep its flash and RAM within %v", region.Size, sim.Size(image.MaxFirmwareMemory))
		}
		windows = append(windows, window{key, devices.Window{Name: kind, Address: region.Address, Size: region.Size}})
		total += region.Size
	}
	_, err := addWindows(mapped, windows)
	return err
}

// regions returns the flash and RAM of a group whose program boots as firmware, else nil.
func (g CoreGroup) regions(program *loadedProgram, windows []window, busWaitStates int) (regions []image.Region) {
	for _, m := range g.Memory {
		waitStates := *cmp.Or(m.WaitStates, &busWaitStates)
		regions = append(regions, image.Region{Range: span(m.Address, m.Size), Writable: strings.EqualFold(m.Kind, RAM), WaitStates: waitStates})
	}
	if boot := strings.ToLower(g.Boot); regions != nil || boot == BootLinux || boot != BootFirmware && !program.isFirmware {
		return regions
	}
	var taken []cpu.Range
	for _, w := range windows {
		taken = append(taken, span(w.Address, w.Size))
	}
	regions = program.image.GuessRegions(uint64(cmp.Or(g.RAM, DefaultRAM)), taken)
	for i := range regions {
		regions[i].WaitStates = busWaitStates
	}
	return regions
}
