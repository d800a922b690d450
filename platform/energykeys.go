package platform

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/coremesh/coremesh/devices/noc"
	"github.com/coremesh/coremesh/energy"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/translate/cpu"
)

// NoCEnergy replaces the defaults of the network's energy and area.
type NoCEnergy struct {
	Voltage    *sim.Voltage `toml:"voltage,omitempty" json:"voltage,omitempty" comment:"default: 0.9V"`
	Leakage    *sim.Power   `toml:"leakage,omitempty" json:"leakage,omitempty" comment:"static power of a square millimetre"`
	Router     *sim.Energy  `toml:"router,omitempty" json:"router,omitempty" comment:"of a flit in a router"`
	Link       *sim.Energy  `toml:"link,omitempty" json:"link,omitempty" comment:"of a flit on a link"`
	Idle       *sim.Energy  `toml:"idle,omitempty" json:"idle,omitempty" comment:"of a router's clock in each cycle"`
	RouterArea *sim.Area    `toml:"router_area,omitempty" json:"router_area,omitempty" comment:"of one router"`
}

// Limits of the keys, far beyond any chip's.
const (
	minVoltage, maxVoltage = 100 * sim.Millivolt, 12 * sim.Volt
	maxLeakage             = 10 * sim.Watt
	maxEventEnergy         = 10 * sim.Microjoule
	maxArea                = 10_000 * sim.SquareMillimetre
)

// quantity is the type of a key of energy or area.
type quantity interface {
	sim.Energy | sim.Area | sim.Power | sim.Voltage
}

// readQuantity replaces a figure by a key's value, if it has one.
func readQuantity[Q quantity](r *keyReader, key string, figure, value *Q, least, most Q) {
	switch {
	case value == nil:
	case *value < least || *value > most:
		r.fail(key, "%s cannot be %v: use %v to %v", key, *value, least, most)
	default:
		*figure = *value
	}
}

// readQuantities does so for a table.
func readQuantities[Q quantity](r *keyReader, table string, figures map[string]*Q, given map[string]Q, most Q) {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if figures[name] == nil {
			r.fail(table+"."+name, "unknown key: use %s", strings.Join(slices.Sorted(maps.Keys(figures)), ", "))
			return
		}
		readQuantity(r, table+"."+name, figures[name], new(given[name]), 0, most)
	}
}

func (r *keyReader) supply(s *energy.Supply, voltage *sim.Voltage, leakage *sim.Power) {
	readQuantity(r, "voltage", &s.Voltage, voltage, minVoltage, maxVoltage)
	readQuantity(r, "leakage", &s.Leakage, leakage, 0, maxLeakage)
}

// energiesOf gives the figure that each key of a group's energy table sets.
func energiesOf(c *energy.Core) map[string]*sim.Energy {
	figures := map[string]*sim.Energy{
		"instruction": &c.Instruction, "stall": &c.Stall, "idle": &c.Idle, "sram": &c.SRAM, "dram": &c.DRAM,
		"icache": &c.ICache.Access, "dcache": &c.DCache.Access, "l2": &c.L2.Access,
	}
	for class := range cpu.ClassCount {
		figures[class.String()] = &c.Classes[class]
	}
	return figures
}

// areasOf does so for its area table.
func areasOf(c *energy.Core) map[string]*sim.Area {
	return map[string]*sim.Area{"core": &c.Area, "icache": &c.ICache.Area, "dcache": &c.DCache.Area, "l2": &c.L2.Area}
}

// energyModel returns the figures that the group's keys describe. Its keys of timing must be valid.
func (g CoreGroup) energyModel() (energy.Core, *KeyError) {
	var r keyReader
	model, _ := g.timingModel()
	g = g.withModel()
	area, isSet := g.Area["core"]
	if !isSet {
		area = energy.DefaultArea
	}
	core := energy.NewCore(min(area, maxArea), &model)
	r.supply(&core.Supply, g.Voltage, g.Leakage)
	readQuantities(&r, "energy", energiesOf(&core), g.Energy, maxEventEnergy)
	readQuantities(&r, "area", areasOf(&core), g.Area, maxArea)
	core.DropCachesNotIn(&model)
	for _, name := range slices.Sorted(maps.Keys(g.Energy)) {
		isCounted := name == "stall" || name != cpu.ClassALU.String() && slices.Contains(kindNames(), name)
		if isCounted && !g.Timed() {
			r.fail("energy."+name, "energy.%s prices an event that an ideal core does not count: give the cores a model, as with --core", name)
		}
	}
	return core, r.err
}

// networkEnergy returns the figures of a valid network with so many tiles.
func (c Chip) networkEnergy(tiles int) (energy.Network, *KeyError) {
	var r keyReader
	keys := c.NoCEnergy
	network := energy.NewNetwork(energy.Wiring{
		Routers: tiles, FlitBits: c.NoC.LinkWidth, PortFlits: c.NoC.VirtualChannels * c.NoC.BufferFlits, LinkMillimetres: linkLength(c.NoC, tiles),
	})
	r.supply(&network.Supply, keys.Voltage, keys.Leakage)
	readQuantity(&r, "router", &network.Router, keys.Router, 0, maxEventEnergy)
	readQuantity(&r, "link", &network.Link, keys.Link, 0, maxEventEnergy)
	readQuantity(&r, "idle", &network.Idle, keys.Idle, 0, maxEventEnergy)
	readQuantity(&r, "router_area", &network.RouterArea, keys.RouterArea, 0, maxArea)
	return network, r.err
}

// linkLength is in tiles, which are taken to be a millimetre apart. A torus or ring is folded, a bus passes
// every tile, and a crossbar lies in the middle of a square.
func linkLength(network noc.Config, tiles int) float64 {
	lengths := map[string]float64{"torus": 2, "ring": 2, "bus": float64(tiles), "crossbar": math.Sqrt(float64(tiles))}
	return cmp.Or(lengths[strings.ToLower(network.Topology)], 1)
}

// SetsEnergy reports whether any key of energy or area is set.
func (c Chip) SetsEnergy() bool {
	return c.NoCEnergy != NoCEnergy{} || slices.ContainsFunc(c.Cores, CoreGroup.setsEnergy)
}

func (g CoreGroup) setsEnergy() bool {
	return g.Voltage != nil || g.Leakage != nil || len(g.Energy)+len(g.Area) > 0
}

func (g CoreGroup) validateEnergy() (err *KeyError) {
	if g.setsEnergy() { // a file may have many groups
		_, err = g.energyModel()
	}
	return err
}
