package platform

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/machine/debug"
	"github.com/coremesh/coremesh/machine/record"
	"github.com/coremesh/coremesh/mpi"
	"github.com/coremesh/coremesh/mpi/checks"
	"github.com/coremesh/coremesh/sim"
)

// preparation is what a valid chip and job come to before there is a machine.
type preparation struct {
	// chip is a copy, which gets the instruction sets and sizes of RAM that follow from the programs.
	chip    Chip
	job     Job
	cores   int
	windows []window
	// codeWaitStates is by group, and nil unless shared memory holds the code. That then takes sharedCode bytes.
	codeWaitStates []int
	sharedCode     uint64

	config   machine.Config
	programs []Program // by group
	warnings []string
}

func prepare(chip Chip, job Job) (*preparation, error) {
	p := &preparation{chip: cloned(chip).withDefaults(), job: job, cores: chip.CoreCount()}
	p.config = job.machineConfig(p.cores)
	plan, _ := p.chip.planDevices()
	for _, configure := range plan.configure {
		configure(&p.config)
	}
	p.windows = plan.windows
	p.codeWaitStates, _ = p.chip.codeWaitStates()
	p.chip.timeFetches(p.codeWaitStates)
	programs := loader{job, chip.Own.arches, map[request]*loadedProgram{}}
	for i := range p.chip.Cores {
		err := p.addGroup(i, &programs)
		if err != nil {
			return nil, err
		}
	}
	var err error
	p.sharedCode, err = p.chip.sharedCodeSize(p.config.Groups)
	return p, err
}

// machineConfig lacks the groups, and what devices add.
func (j Job) machineConfig(cores int) machine.Config {
	config := machine.Config{
		Env: j.Env, IO: j.IO, Limits: j.Limits, Measure: j.Measure, Native: j.Engine != EngineClosure,
		Threads: cmp.Or(j.Threads, runtime.GOMAXPROCS(0)), Progress: j.Progress, Listing: j.Listing,
		Failures: j.Failures, SharedLibrary: mpi.Traced().Find, Inspect: checks.For(cores),
		Observer: j.Trace.tracer(cores), Driver: debug.New(j.Debugger, j.InstructionTrace),
	}
	config.IO.Seed = j.Seed
	if !j.SkipLibraryTime {
		config.TimeLibrary = record.TimeLibraries(libraries(cores))
	}
	return config
}

func (p *preparation) addGroup(i int, programs *loader) error {
	keys, table := &p.chip.Cores[i], fmt.Sprint("cores.", i)
	command := p.job.command(*keys)
	loaded, err := programs.read(request{command.Program, keys.ISA, keys.Target()})
	if err != nil && keys.Program != "" {
		return badKey(table+".program", "%v", err)
	} else if err != nil {
		return err
	}
	program := loaded.describe(command)
	model, _ := keys.timingModel()
	group := machine.Group{
		Count: keys.Count, CoresPerRank: keys.PerRank, Image: loaded.image, Path: loaded.path, Args: append([]string{program.Name}, program.Args...),
		Clock: keys.Clock, RAM: keys.RAM, Stack: keys.Stack, Costs: model.Costs(), Regions: keys.regions(loaded, p.windows, model.Bus.WaitStates),
	}
	if keys.Timed() {
		group.Model = model
	}
	group.Folder, group.Model.Bus.DRAM = p.job.Folder, len(p.chip.DRAM) > 0
	if i < len(p.job.Starts) {
		group.Env, group.Folder = p.job.Starts[i].Env, p.job.Starts[i].Folder
		program.Env = p.job.stored(group.Env)
	}
	if p.codeWaitStates != nil && group.Regions == nil {
		group.SharedCode, group.CodeWaitStates = true, p.codeWaitStates[i]
	}
	if group.RAM == 0 {
		group.RAM = p.ramFor(group)
	}
	if err := cmp.Or(checkThreads(group), keys.checkTimedRegions(group.Regions), checkRoom(group)); err != nil {
		return err.In(table)
	}
	for _, warning := range append(keys.idleKeys(&model), keys.mismatch(group.Image)) {
		if warning != "" && !slices.Contains(p.warnings, warning) {
			p.warnings = append(p.warnings, warning)
		}
	}
	keys.ISA, keys.RAM = group.Image.Arch.Name, group.RAM
	p.config.Groups, p.programs = append(p.config.Groups, group), append(p.programs, program)
	return nil
}

// ramFor returns the RAM of a group that has not set it.
func (p *preparation) ramFor(group machine.Group) sim.Size {
	switch {
	case group.Regions != nil:
		return DefaultRAM
	case p.job.Attach != nil: // where its devices will lie is not known yet
		return fitToChip(DefaultRAM, group.Image, p.cores)
	}
	return fitToChip(defaultRAM(group.Image, p.cores, p.windows), group.Image, p.cores)
}

func checkThreads(group machine.Group) *KeyError {
	if group.CoresPerRank > 1 && (group.Image.Arch.Threads == nil || group.Regions != nil) {
		return badKey("per_rank", "%s would leave all but one of a rank's %d cores idle, since only programs for Linux on rv64 have threads: use more ranks instead",
			group.Args[0], group.CoresPerRank)
	}
	return nil
}

// checkRoom blames the stack if the program would fit with the default one.
func checkRoom(group machine.Group) *KeyError {
	if group.Regions != nil {
		return nil
	}
	_, err := group.Image.Plan(group.Room())
	if err == nil {
		return nil
	}
	group.Stack = 0
	if _, withDefault := group.Image.Plan(group.Room()); withDefault == nil {
		return badKey("stack", "%v", err)
	}
	return badKey("ram", "%v", err)
}
