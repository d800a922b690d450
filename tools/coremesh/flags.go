package main

import (
	"errors"
	"fmt"
	"math/big"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/coremesh/coremesh/devices/noc"
	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/platform"
)

// chipFlags are the flags that describe the hardware.
type chipFlags struct {
	cores int
	isa   string
	ram   machine.Size
	// devices holds the settings of all but the cores.
	devices platform.Chip
}

func (f *chipFlags) register(flags *pflag.FlagSet) {
	flags.IntVarP(&f.cores, "cores", "n", 1, "run on `N` cores; -np works too")
	flags.StringVar(&f.isa, "isa", "", "compile a .c file or an example for `ISA` (default rv32)")
	flags.TextVar(&f.ram, "mem", platform.DefaultRAM, "give each core `SIZE` of RAM, committed lazily")
	f.devices = platform.NewChip(1)
	registerNetworkFlags(flags, &f.devices.NoC)
	flags.BoolVar(&f.devices.MPIP.Unbuffered, "unbuffered", false, "make every send wait for its receive, to expose programs that rely on buffering")
	flags.StringToStringVar((*map[string]string)(&f.devices.Collectives), "collective", nil, "choose an algorithm by `NAME=ALGORITHM`, as in allreduce=ring; may be repeated")
}

func registerNetworkFlags(flags *pflag.FlagSet, network *noc.Config) {
	flags.StringVar(&network.Topology, "noc", network.Topology, "use topology `T`: mesh, torus, ring, bus, crossbar or ideal")
	flags.StringVar(&network.Model, "noc-model", network.Model, "use model `M`: fast or flit")
}

func (f *chipFlags) chip() (platform.Chip, error) {
	if f.ram == 0 {
		return platform.Chip{}, errors.New("--mem cannot be 0: give a size, such as 64MiB")
	}
	chip := f.devices
	chip.Cores = platform.NewChip(f.cores).Cores
	chip.Cores[0].ISA, chip.Cores[0].RAM = f.isa, f.ram
	err := chip.Validate()
	if bad, ok := errors.AsType[*platform.KeyError](err); ok {
		err = errors.New(bad.Problem) // the user gave a flag, not a key
	}
	return chip, err
}

// jobFlags are the flags that say how to run a program.
type jobFlags struct{ platform.Job }

func (f *jobFlags) register(flags *pflag.FlagSet) {
	flags.Func("env", "give the guests the variable `NAME=VALUE`, or NAME with the host's value; may be repeated", f.addVariable)
	flags.StringVar(&f.IO.Root, "root", "", "let the guests see the files below `DIR` (default: the working directory)")
	flags.BoolVar(&f.IO.TagOutput, "tag-output", false, "start each line of output with its rank")
	flags.Uint64Var(&f.Seed, "seed", 0, "perturb the timing of messages repeatably, by a seed `S` other than 0")
	flags.Func("max-instructions", "end the run when a core has run more than `N` instructions", func(text string) (err error) {
		f.Limits.Instructions, err = parseCount(text)
		return err
	})
	flags.Func("max-time", "end the run after `D` of virtual time, such as 2ms", func(text string) (err error) {
		f.Limits.Time, err = machine.ParseTime(text)
		return err
	})
	flags.DurationVar(&f.Limits.Timeout, "timeout", 0, "end the run after `D` of host time, such as 30s")
	flags.Func("host-mem", "end the run when it needs more than `SIZE` of host memory (default: what is free)", func(text string) error {
		return f.Limits.HostMemory.UnmarshalText([]byte(text))
	})
	flags.StringVar((*string)(&f.Engine), "engine", string(platform.EngineAuto), "run guest code with engine `E`: auto or closure")
	flags.IntVar(&f.Threads, "threads", 0, "use `T` host threads (default: all)")
}

func (f *jobFlags) addVariable(variable string) error {
	if variable == "" || strings.Contains(variable, "=") {
		f.Env = append(f.Env, variable)
	} else if value, set := os.LookupEnv(variable); set {
		f.Env = append(f.Env, variable+"="+value)
	}
	return nil
}

func (f *jobFlags) job(program string, args []string) platform.Job {
	job := f.Job
	job.Program, job.Args, job.Resolve = program, args, resolveProgram
	return job
}

// parseCount reads a whole number, also when written as 1e9.
func parseCount(text string) (uint64, error) {
	if number, _, err := big.ParseFloat(text, 10, 64, big.ToZero); err == nil && number.IsInt() {
		if count, accuracy := number.Uint64(); accuracy == big.Exact {
			return count, nil
		}
	}
	return 0, fmt.Errorf("%q is not a count, such as 1000000 or 1e9", text)
}
