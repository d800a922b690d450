// Package platform is the Go API of coremesh. A Chip describes the hardware, a
// Job says what to run on it, and Run validates both, assembles the machine and
// its devices, and returns the Result.
package platform

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/coremesh/coremesh/devices/board"
	"github.com/coremesh/coremesh/devices/dram"
	"github.com/coremesh/coremesh/devices/interrupt"
	"github.com/coremesh/coremesh/devices/mailbox"
	"github.com/coremesh/coremesh/devices/mpip"
	"github.com/coremesh/coremesh/devices/noc"
	"github.com/coremesh/coremesh/devices/shared"
	"github.com/coremesh/coremesh/devices/timer"
	"github.com/coremesh/coremesh/devices/uart"
	"github.com/coremesh/coremesh/mpi"
	"github.com/coremesh/coremesh/sim"
)

// What a CoreGroup has unless it says otherwise.
const (
	DefaultClock = sim.Gigahertz
	DefaultRAM   = 256 * sim.MiB
	// DefaultRAM64 is for a 64-bit program, but is halved down to DefaultRAM where it would not fit the chip.
	DefaultRAM64 = 2 * sim.GiB
)

// Chip describes the hardware. Its tags are the keys of a platform file. Start from NewChip.
// A field that is a devices.Config, or a slice of them, puts that device on the chip.
type Chip struct {
	Cores       []CoreGroup    `toml:"cores" json:"cores" comment:"one table for each group; ranks follow in order"`
	NoC         noc.Config     `toml:"noc" json:"noc"`
	NoCEnergy   NoCEnergy      `toml:"noc_energy,omitempty" json:"noc_energy,omitzero"`
	MPIP        mpip.Config    `toml:"mpip" json:"mpip"`
	Mailbox     mailbox.Config `toml:"mailbox" json:"mailbox"`
	Interrupts  Interrupts     `toml:"interrupts" json:"interrupts"`
	Collectives mpi.Algorithms `toml:"collectives,omitempty" json:"collectives,omitempty" comment:"MPI's algorithms; default: auto"`

	Shared    []shared.Config     `toml:"shared" json:"shared" comment:"memory that all cores can address"`
	UARTs     []uart.Config       `toml:"uart,omitempty" json:"uart,omitempty"`
	CLINTs    []timer.CLINTConfig `toml:"clint,omitempty" json:"clint,omitempty"`
	Exits     []board.Exit        `toml:"exit,omitempty" json:"exit,omitempty"`
	Constants []board.Constant    `toml:"constant,omitempty" json:"constant,omitempty"`
	DRAM      []dram.Config       `toml:"dram,omitempty" json:"dram,omitempty" comment:"controllers that the cores' caches share"`

	Own Own `toml:"-" json:"own,omitzero"`
}

// standardDevices are on every chip, and have no settings.
type standardDevices struct {
	Directory shared.DirectoryConfig
	Timers    timer.Config
}

// Interrupts describes how cores notice interrupts.
type Interrupts = interrupt.Config

// CoreGroup is a run of ranks that are alike. But for Count, a zero stands for the default.
type CoreGroup struct {
	Count   int           `toml:"count" json:"count"`
	PerRank int           `toml:"per_rank,omitempty" json:"per_rank,omitempty" comment:"cores that share each rank's RAM; default 1"`
	ISA     string        `toml:"isa,omitempty" json:"isa" comment:"default: the program's"`
	Clock   sim.Frequency `toml:"clock" json:"clock"`
	RAM     sim.Size      `toml:"ram,omitempty" json:"ram,omitempty" comment:"for each rank, committed lazily"`
	Stack   sim.Size      `toml:"stack,omitempty" json:"stack,omitempty" comment:"its part of ram; default: 8MiB, or half of what a small core has left"`
	Program string        `toml:"program,omitempty" json:"program,omitempty" comment:"default: the command line's"`
	Args    []string      `toml:"args,omitzero" json:"args,omitzero" comment:"default: the command line's, for its program"`
	Boot    string        `toml:"boot,omitempty" json:"boot,omitempty" comment:"auto, linux or firmware"`

	// Model names a set of the keys below it, for those that are left out.
	Model      string         `toml:"model,omitempty" json:"model,omitempty" comment:"a named set of the keys of timing; default: ideal"`
	March      string         `toml:"march,omitempty" json:"march,omitempty" comment:"the RISC-V extensions that the core has, as in rv32imc"`
	Cycles     map[string]int `toml:"cycles,omitempty" json:"cycles,omitempty" comment:"for each class of instruction; default 1"`
	Latency    map[string]int `toml:"latency,omitempty" json:"latency,omitempty" comment:"cycles until each class's result can be used"`
	WritePort  map[string]int `toml:"write_port,omitempty" json:"write_port,omitempty" comment:"the cycle in which each class takes the FPU's write port"`
	Pipeline   Pipeline       `toml:"pipeline,omitempty" json:"pipeline,omitzero"`
	Multiplier Iteration      `toml:"multiplier,omitempty" json:"multiplier,omitzero"`
	Divider    Iteration      `toml:"divider,omitempty" json:"divider,omitzero"`
	Predictor  Predictor      `toml:"predictor,omitempty" json:"predictor,omitzero"`
	ICache     Cache          `toml:"icache,omitempty" json:"icache,omitzero"`
	DCache     Cache          `toml:"dcache,omitempty" json:"dcache,omitzero"`
	L2         Cache          `toml:"l2,omitempty" json:"l2,omitzero"`
	Bus        Bus            `toml:"bus,omitempty" json:"bus,omitzero"`

	// These replace the defaults of the estimates of energy and area. They change no time.
	Voltage *sim.Voltage          `toml:"voltage,omitempty" json:"voltage,omitempty" comment:"default: 0.9V"`
	Leakage *sim.Power            `toml:"leakage,omitempty" json:"leakage,omitempty" comment:"static power of a square millimetre"`
	Energy  map[string]sim.Energy `toml:"energy,omitempty" json:"energy,omitempty" comment:"of each event, at 0.9V"`
	Area    map[string]sim.Area   `toml:"area,omitempty" json:"area,omitempty" comment:"of the core and of each cache"`

	// Memory, if there is any, takes the place of RAM, and the program boots as firmware.
	Memory []Memory `toml:"memory,omitempty" json:"memory,omitempty" comment:"firmware's regions, in place of ram"`
}

// NewChip returns the default chip with a number of equal cores.
func NewChip(cores int) Chip { return Extensions{}.NewChip(cores) }

// NewChip returns the default chip, with the extensions at their defaults.
func (e Extensions) NewChip(cores int) Chip {
	chip := Chip{Own: e.newOwn(), Cores: []CoreGroup{newGroup(cores)}, NoC: noc.DefaultConfig()}
	for _, table := range chip.deviceTables() {
		table.setDefault()
	}
	return chip
}

func newGroup(cores int) CoreGroup {
	return CoreGroup{Count: cores, Clock: DefaultClock}
}

// CoreCount returns the number of ranks in all groups.
func (c Chip) CoreCount() int {
	count := 0
	for _, group := range c.Cores {
		count += group.Count
	}
	return count
}

// AllCores counts each of the cores that share a rank.
func (c Chip) AllCores() (cores int) {
	for _, group := range c.Cores {
		cores += group.Count * max(group.PerRank, 1)
	}
	return cores
}

// Size gives "4 cores" or, if ranks have several, "2 ranks of 8 cores".
func (c Chip) Size() string {
	counted := func(count int, noun string) string {
		return humanize.Comma(int64(count)) + " " + english.PluralWord(count, noun, "")
	}
	ranks, cores := c.CoreCount(), c.AllCores()
	switch {
	case cores == ranks:
		return counted(cores, "core")
	case !slices.ContainsFunc(c.Cores, func(g CoreGroup) bool { return g.PerRank != c.Cores[0].PerRank }):
		return counted(ranks, "rank") + " of " + counted(c.Cores[0].PerRank, "core")
	}
	return counted(ranks, "rank") + " with " + counted(cores, "core")
}

// withDefaults returns a copy of c with the defaults filled in, but for RAM, whose default depends on the program.
func (c Chip) withDefaults() Chip {
	c.Cores = slices.Clone(c.Cores)
	for i := range c.Cores {
		group := &c.Cores[i]
		group.ISA, group.Model, group.March = strings.ToLower(group.ISA), strings.ToLower(group.Model), plainMarch(group.March)
		group.Clock = cmp.Or(group.Clock, DefaultClock)
	}
	return c
}
