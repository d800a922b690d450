// Package loader makes the programs and the memory of a machine's cores, and owns them.
package loader

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/coremesh/coremesh/blockcache"
	"github.com/coremesh/coremesh/internal/arena"
	"github.com/coremesh/coremesh/machine/image"
	"github.com/coremesh/coremesh/machine/inspect"
	"github.com/coremesh/coremesh/machine/internal/core"
	"github.com/coremesh/coremesh/machine/internal/meter"
	"github.com/coremesh/coremesh/machine/internal/program"
	"github.com/coremesh/coremesh/machine/semihost"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/instrument"
	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/timing"
)

// Group is a run of ranks that are all alike.
type Group struct {
	Count int
	// CoresPerRank is how many share each rank's RAM. 0 stands for 1.
	CoresPerRank int
	Image        *image.Image
	// Path is the image's file, for a debugger.
	Path string
	// Args starts with the program's name.
	Args []string
	// Env, if not nil, takes the place of the machine's.
	Env []string
	// Folder is the host's path of the working directory; empty for the guests' root.
	Folder string
	Clock  sim.Frequency
	RAM    sim.Size
	// Stack, unless it is 0, is the stack's part of RAM.
	Stack sim.Size
	// SharedCode says that code and constants lie outside RAM, where they have CodeWaitStates in a Model.
	SharedCode     bool
	CodeWaitStates int
	Costs          cpu.Costs
	// Model, unless it is zero, times the cores. Costs must then be its own.
	Model timing.Model
	// Regions, if there are any, take the place of RAM, and the image boots as firmware.
	Regions []image.Region
}

// Settings hold for all groups.
type Settings struct {
	Env                               []string
	TimeLimit                         sim.Time
	InstructionLimit, InterruptPeriod uint64
	// Functions and Until are the symbols that are measured.
	Functions []string
	Until     string
	// Translation lacks what is a group's own.
	Translation blockcache.Config
	// SharedLibrary, if set, finds in an image the library that threads may ask to enter one at a time.
	SharedLibrary func(im *image.Image) instrument.Library
	// Instrument, if set, returns passes for an image.
	Instrument func(im *image.Image) []ir.Pass
	// TimeLibrary, if set, returns the instrument.LibraryTime of an image.
	TimeLibrary func(im *image.Image) ir.Pass
	// Inspect, if set, returns what inspects an image, or nil.
	Inspect func(im *image.Image) inspect.Program
}

// Loader loads the groups of one machine.
type Loader struct {
	Settings
	Warn     func(format string, args ...any)
	Host     *semihost.Host
	Programs []*program.Program
	// sources holds the first group that asked for each.
	sources []Group
	arenas  []*arena.Arena // one for each program
}

// PathOf returns the Path of the first group that asked for a program.
func (l *Loader) PathOf(p *program.Program) string {
	return l.sources[slices.Index(l.Programs, p)].Path
}

// Reserve makes the memory of all groups. Those of one program share an arena, since the host
// has too few mappings for one each.
func (l *Loader) Reserve(groups []Group) error {
	if err := l.checkSymbols(groups); err != nil {
		return err
	}
	counts, total := map[*program.Program]int{}, 0
	for _, config := range groups {
		p, err := l.programFor(config)
		if err != nil {
			return err
		}
		counts[p] += config.Count
		total += config.Count
	}
	for _, p := range l.Programs {
		slots, err := p.NewArena(counts[p], total)
		if err != nil {
			return err
		}
		l.arenas = append(l.arenas, slots)
	}
	return nil
}

// Load returns what a reserved group's cores share, and the arena from which they take their memory.
func (l *Loader) Load(config Group) (*core.Group, *arena.Arena, error) {
	p, err := l.programFor(config)
	if err != nil {
		return nil, nil, err
	}
	clock := sim.NewClock(config.Clock)
	g := &core.Group{
		Program: p, Clock: clock, CycleLimit: clock.Cycles(l.TimeLimit + 1), InstructionLimit: l.InstructionLimit,
		InterruptPeriod: l.InterruptPeriod, Args: config.Args, TimesLibrary: l.TimeLibrary != nil,
	}
	env := config.Env
	if env == nil {
		env = l.Env
	}
	g.Start = semihost.NewLayout(p.Image, &p.Plan, config.Args, withThreadDefaults(env, config))
	g.Start.Clock, g.Start.Cores = config.Clock, max(config.CoresPerRank, 1)
	g.Start.FindsLibrary = func() bool { return l.SharedLibrary != nil && len(p.Library().Entries) > 0 }
	if size := g.Start.InitialStackSize(); size > p.Stack.Size()/2 {
		return nil, nil, fmt.Errorf("arguments and environment of %d bytes do not fit the stack of %s: shorten them, or raise cores.stack", size, p.Image.Name)
	}
	if config.Folder != "" {
		g.Start.Folder, err = l.Host.FolderName(config.Folder)
	}
	return g, l.arenas[slices.Index(l.Programs, p)], err
}

func (l *Loader) programFor(config Group) (*program.Program, error) {
	for i, p := range l.Programs {
		if source := l.sources[i]; p.Image == config.Image && source.Room() == config.Room() && p.Costs == config.Costs && source.Model == config.Model &&
			source.CodeWaitStates == config.CodeWaitStates && slices.Equal(source.Regions, config.Regions) {
			return p, nil
		}
	}
	plan, err := config.plan()
	if err != nil {
		return nil, err
	}
	symbols := meter.Locate(config.Image, l.Functions, l.Until)
	translation := l.Translation
	translation.Costs = config.Costs
	if l.Instrument != nil {
		translation.Passes = l.Instrument(config.Image)
	}
	var inspection inspect.Program
	if l.Inspect != nil {
		inspection = l.Inspect(config.Image)
	}
	if inspection != nil { // its traps must precede the others' tallies
		translation.Passes = slices.Insert(translation.Passes, 0, inspection.Pass())
	}
	if l.TimeLibrary != nil {
		translation.Passes = append(translation.Passes, l.TimeLibrary(config.Image))
	}
	var timer *timing.Timer
	if config.Model != (timing.Model{}) {
		timer = program.NewTimer(config.Model, config.Image, plan, config.timedRegions(plan))
	}
	p := program.New(config.Image, plan, symbols, timer, translation)
	if timer == nil && !plan.Firmware {
		p.Clocks = l.Host.NewClocks(config.Image.Arch, plan.Trusted.Writable, plan.Code)
	}
	p.Inspection = inspection
	p.Library = sync.OnceValue(func() *instrument.Library { return new(l.SharedLibrary(config.Image)) })
	for _, name := range symbols.Functions() {
		if p.DebugInfo().IsInlined(name) {
			l.Warn("--region %s leaves out the copies that the compiler has inlined: mark it __attribute__((noinline))", name)
		}
	}
	l.Programs, l.sources = append(l.Programs, p), append(l.sources, config)
	return p, nil
}

func (g Group) plan() (image.Plan, error) {
	if len(g.Regions) > 0 {
		return g.Image.PlanFirmware(g.Regions)
	}
	return g.Image.Plan(g.Room())
}

// Room returns what each core has for a program that is not firmware.
func (g Group) Room() image.Room {
	return image.Room{RAM: uint64(g.RAM), Stack: uint64(g.Stack), SharedCode: g.SharedCode}
}

// timedRegions returns the memories that a Model times apart, or nil if all is RAM.
func (g Group) timedRegions(plan image.Plan) []image.Region {
	if !g.SharedCode || plan.Readable.Start == plan.Writable.Start {
		return g.Regions
	}
	return []image.Region{
		{Range: cpu.Range{Start: plan.Readable.Start, End: plan.Writable.Start}, WaitStates: g.CodeWaitStates},
		{Range: plan.Writable, Writable: true, WaitStates: g.Model.Bus.WaitStates},
	}
}

// AllowLargePages does so for as much of each core's RAM as a host with some bytes to spare could give.
func (l *Loader) AllowLargePages(cores int, spare uint64) {
	const worthwhile = 256 << 20
	share := spare / 4 / uint64(cores)
	var most uint64
	for _, p := range l.Programs {
		most = max(most, p.Size)
	}
	if share < min(most, worthwhile) {
		return
	}
	for _, a := range l.arenas {
		a.AllowLargePages(int(share))
	}
}

// SharedBytes returns the size of the pages that cores share. Any thread may ask.
func (l *Loader) SharedBytes() (total uint64) {
	for _, a := range l.arenas {
		total += a.SharedBytes()
	}
	return total
}

// Close returns the memory to the host.
func (l *Loader) Close() (err error) {
	for _, p := range l.Programs {
		p.Close()
	}
	for _, a := range l.arenas {
		err = errors.Join(err, a.Close())
	}
	return err
}
