package runflags

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/coremesh/coremesh/machine/settings"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/sim"
)

// Job has the flags that say how to run a program.
type Job struct{ platform.Job }

// Register registers them.
func (f *Job) Register(flags *pflag.FlagSet) {
	flags.Func("env", "give the guests the variable `NAME=VALUE`, or NAME with the host's value; may be repeated", f.addVariable)
	flags.StringVar(&f.IO.Root, "root", "", "let the guests see the files below `DIR` (default: the working directory)")
	flags.BoolVar(&f.IO.TagOutput, "tag-output", false, "start each line of output with its rank")
	flags.Uint64Var(&f.Seed, "seed", 0, "perturb the timing of messages and threads repeatably, by a seed `S` other than 0")
	flags.Func("fail", "stop a core for good at a virtual time, by `CORE@TIME`, as in 3@2ms; may be repeated", f.addFailure)
	flags.StringArrayVar(&f.Measure.Functions, "region", nil, "count `FUNCTION` of the unchanged program, callees included; may be repeated")
	flags.StringVar(&f.Measure.Until, "until", "", "end the run well when a core comes to `SYMBOL`")
	flags.Func("max-instructions", "end the run when a core has run more than `N` instructions", func(text string) (err error) {
		f.Limits.Instructions, err = parseCount(text)
		return err
	})
	flags.Func("max-time", "end the run after `D` of virtual time, such as 2ms", func(text string) (err error) {
		f.Limits.Time, err = sim.ParseTime(text)
		return err
	})
	flags.DurationVar(&f.Limits.Timeout, "timeout", 0, "end the run after `D` of host time, such as 30s")
	flags.Func("host-mem", "end the run when it needs more than `SIZE` of host memory (default: what is free)", func(text string) error {
		return f.Limits.HostMemory.UnmarshalText([]byte(text))
	})
	flags.StringVar((*string)(&f.Engine), "engine", string(platform.EngineAuto), "run guest code with engine `E`: auto or closure")
	flags.IntVar(&f.Threads, "threads", 0, "use `T` host threads (default: all)")
}

func (f *Job) addFailure(list string) error {
	for text := range strings.SplitSeq(list, ",") {
		failure, err := settings.ParseFailure(text)
		if err != nil {
			return err
		}
		f.Failures = append(slices.Clip(f.Failures), failure)
	}
	return nil
}

func (f *Job) addVariable(variable string) error {
	if variable == "" || strings.Contains(variable, "=") {
		f.Env = append(f.Env, variable)
	} else if value, set := os.LookupEnv(variable); set {
		f.Env, f.Private = append(f.Env, variable+"="+value), append(f.Private, variable)
	}
	return nil
}

func parseCount(text string) (uint64, error) {
	if count, ok := sim.ParseWhole(text); ok && count >= 0 {
		return uint64(count), nil
	}
	return 0, fmt.Errorf("%q is not a count, such as 1000000 or 1e9", text)
}
