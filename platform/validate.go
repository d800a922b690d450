package platform

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/coremesh/coremesh/devices"
	"github.com/coremesh/coremesh/devices/noc"
	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/machine/image"
	"github.com/coremesh/coremesh/sim"
)

const (
	minRAM, minStack = 8 * sim.KiB, sim.Size(256)
	// maxAllCores bounds the product of ranks and cores in a rank, each of which takes memory from the start.
	maxAllCores = 1 << 22
)

// KeyError says which setting of a Chip is wrong.
type KeyError = devices.KeyError

func badKey(key, format string, args ...any) *KeyError { return devices.BadKey(key, format, args...) }

// Validate returns a *KeyError for the first setting that no program could run with.
func (c Chip) Validate() error {
	if len(c.Cores) > machine.MaxCores {
		return badKey("cores", "cannot run %d groups of cores: use at most %d", len(c.Cores), machine.MaxCores)
	}
	for i, group := range c.withDefaults().Cores {
		if err := group.validate(isaNames()); err != nil {
			return err.In(fmt.Sprint("cores.", i))
		}
	}
	if err := checkCount("cores", c.CoreCount()); err != nil {
		return err
	}
	if c.AllCores() > maxAllCores {
		widest := slices.IndexFunc(c.Cores, func(g CoreGroup) bool { return g.PerRank*c.CoreCount() > maxAllCores })
		return badKey(fmt.Sprintf("cores.%d.per_rank", widest), "cannot run %s: keep all ranks together within %d cores", c.Size(), maxAllCores)
	}
	if key, err := c.Collectives.Validate(); err != nil {
		return badKey("collectives."+key, "%v", err)
	}
	if err := cmp.Or(c.Own.validateCosts(), c.validateAddressSpace()); err != nil {
		return err
	}
	if _, err := c.networkEnergy(c.CoreCount()); err != nil {
		return err.In("noc_energy")
	}
	if err := c.validateDRAM(); err != nil {
		return err
	}
	err := c.NoC.Validate(c.CoreCount())
	if bad, ok := errors.AsType[*noc.ConfigError](err); ok {
		return badKey("noc."+bad.Key, "the network's %s %s", bad.Key, bad.Problem)
	}
	if err != nil {
		return err
	}
	if _, err := c.codeWaitStates(); err != nil {
		return err
	}
	return nil
}

// validateAddressSpace checks the devices, their windows, and each group's memory beside these.
func (c Chip) validateAddressSpace() *KeyError {
	plan, err := c.planDevices()
	if err != nil {
		return err
	}
	mapped, err := addWindows(nil, fixedFirst(plan.windows))
	for i := 0; i < len(c.Cores) && err == nil; i++ {
		err = c.Cores[i].validateMemory(fmt.Sprint("cores.", i), mapped)
	}
	return err
}

func checkCount(key string, cores int) *KeyError {
	if cores < 1 || cores > machine.MaxCores {
		return badKey(key, "cannot run %d cores: use 1 to %d", cores, machine.MaxCores)
	}
	return nil
}

func (g CoreGroup) validate(isas []string) *KeyError {
	switch {
	case g.ISA != "" && !slices.Contains(isas, g.ISA):
		return badKey("isa", "unknown instruction set %q: use %s", g.ISA, strings.Join(isas, ", "))
	case g.PerRank < 0 || g.PerRank > machine.MaxCoresPerRank:
		return badKey("per_rank", "a rank cannot have %d cores: use 1 to %d", g.PerRank, machine.MaxCoresPerRank)
	case g.Clock > sim.MaxFrequency:
		return badKey("clock", "%v is too fast: use at most %v", g.Clock, sim.MaxFrequency)
	case g.RAM != 0 && g.RAM < minRAM || g.RAM > image.MaxRAM:
		return badKey("ram", "a core cannot have %v of RAM: use %v to %v", g.RAM, minRAM, sim.Size(image.MaxRAM))
	case g.Stack != 0 && (g.Stack < minStack || g.Stack >= cmp.Or(g.RAM, image.MaxRAM)):
		return badKey("stack", "a stack cannot have %v: use %v or more, and less than the RAM", g.Stack, minStack)
	}
	if _, err := g.timingModel(); err != nil {
		return err
	}
	return cmp.Or(g.validateEnergy(), g.validateMarch(), checkCount("count", g.Count))
}
