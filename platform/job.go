package platform

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/coremesh/coremesh/devices/noc"
	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/machine/debug"
	"github.com/coremesh/coremesh/machine/semihost"
)

// Engine chooses how guest code runs. It changes no result.
type Engine string

const (
	// EngineAuto compiles hot code to machine code where the host allows.
	EngineAuto    Engine = "auto"
	EngineClosure Engine = "closure"
)

// Job says what to run on a chip, and how. A zero stands for the default.
type Job struct {
	// Program runs on the groups that name none, with Args if they have none either.
	Program string
	Args    []string
	// Env is the guests' whole environment, as NAME=VALUE.
	Env []string
	// Private names the variables of which results and traces keep no value.
	Private []string
	// Folder is the host's path of the guests' working directory; by default, their root.
	Folder string
	// Starts, by group, take the place of Env and Folder.
	Starts []Start
	// Seed, if not 0, perturbs the timing of messages, repeatably.
	Seed     uint64
	Failures []machine.Failure
	Limits   machine.Limits
	Measure  machine.Measure
	Trace    Trace
	IO       semihost.Config
	// SkipDigest leaves Output out of the result, which spares the host a pass over it.
	SkipDigest bool
	// SkipLibraryTime leaves the cores' time in MPI and in work stealing out of it, which spares a little in each call.
	SkipLibraryTime bool

	// Debugger, such as a gdb.Server, steers the run.
	Debugger         machine.Debugger
	InstructionTrace debug.InstructionTrace

	Engine Engine
	// Listing, if set, gets the generated machine code beside its IR, from any thread.
	Listing io.Writer
	// Threads is the number of host threads; by default, all.
	Threads  int
	Progress func(machine.Progress)

	// Resolve returns the path of the ELF file for a program's name and a group's
	// Target, such as rv32 or rv32imc, which may be empty. By default the name is that path.
	Resolve func(program, isa string) (elfPath string, err error)
	// Attach maps the caller's own devices, which may send packets over the chip's network.
	Attach func(*machine.Machine, *noc.Network) error
}

// Start is what one group's programs start with.
type Start struct {
	Env    []string
	Folder string
}

func (j Job) validate() error {
	switch {
	case j.Engine != "" && j.Engine != EngineAuto && j.Engine != EngineClosure:
		return fmt.Errorf("unknown engine %q: use %s or %s", j.Engine, EngineAuto, EngineClosure)
	case j.Threads < 0 || j.Threads > machine.MaxThreads:
		return fmt.Errorf("cannot run on %d threads: use 1 to %d", j.Threads, machine.MaxThreads)
	case j.Limits.Time < 0 || j.Limits.Timeout < 0:
		return fmt.Errorf("a time limit cannot be negative: use 0 for none")
	}
	variables := slices.Clone(j.Env)
	for _, start := range j.Starts {
		variables = append(variables, start.Env...)
	}
	for _, variable := range variables {
		if strings.IndexByte(variable, '=') < 1 {
			return fmt.Errorf("%q is not an environment variable: write NAME=VALUE", variable)
		}
	}
	return nil
}

func (j Job) validateFailures(cores int) error {
	for _, failure := range j.Failures {
		if failure.Core < 0 || failure.Core >= cores || failure.At < 0 {
			return fmt.Errorf("cannot fail core %d at %v: give --fail a core from 0 to %d, and a time from 0", failure.Core, failure.At, cores-1)
		}
	}
	return nil
}
