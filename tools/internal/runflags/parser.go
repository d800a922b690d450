// Package runflags reads the flags that describe a run, for every command that takes them.
package runflags

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/tools/internal/resolve"
)

// Flag is one use of a flag, by its long name.
type Flag struct{ Name, Value string }

// Parser reads lists of flags, as sweeps and batches make them for each run.
type Parser struct{ Extensions platform.Extensions }

// values is one parse of them.
type values struct {
	chip          Chip
	job           Job
	ofChip, ofJob *pflag.FlagSet
}

func newValues() *values {
	v := &values{ofChip: &pflag.FlagSet{}, ofJob: &pflag.FlagSet{}}
	v.chip.Register(v.ofChip)
	v.job.Register(v.ofJob)
	v.ofJob.StringVar(&v.job.Trace.Path, "trace", "", "record each run in a file `NAME` of its folder")
	RegisterTraceSelection(v.ofJob, &v.job.Trace)
	ReadAsDecimal(v.ofChip)
	ReadAsDecimal(v.ofJob)
	return v
}

func (v *values) lookup(name string) (*pflag.FlagSet, *pflag.Flag) {
	if flag := v.ofChip.Lookup(name); flag != nil {
		return v.ofChip, flag
	}
	return v.ofJob, v.ofJob.Lookup(name)
}

// Record registers the flags so that their values go, unread, into a list.
func Record(flags *pflag.FlagSet, list *[]Flag) {
	v := newValues()
	add := func(flag *pflag.Flag) {
		register := flags.FuncP
		if flag.NoOptDefVal != "" {
			register = flags.BoolFuncP
		}
		register(flag.Name, flag.Shorthand, flag.Usage, func(value string) error {
			*list = append(*list, Flag{Name: flag.Name, Value: value})
			return nil
		})
		flags.Lookup(flag.Name).Hidden = flag.Hidden
	}
	v.ofChip.VisitAll(add)
	v.ofJob.VisitAll(add)
}

// Lookup reports whether there is such a flag, and whether its uses add up, as its help says.
func Lookup(name string) (repeatable, found bool) {
	_, flag := newValues().lookup(name)
	return flag != nil && strings.Contains(flag.Usage, "may be repeated"), flag != nil
}

// Parse reads flags. Of them, rest are those that are neither in the chip nor in the
// job's environment, in a form that means the same in any process.
func (p Parser) Parse(flags []Flag) (chip platform.Chip, job platform.Job, rest []Flag, err error) {
	v := newValues()
	rest, err = v.set(flags)
	if err != nil {
		return chip, job, nil, err
	}
	v.chip.Extensions = p.Extensions
	chip, _, err = v.chip.Read()
	v.job.Resolve = resolve.Resolver(p).ELF
	return chip, v.job.Job, rest, err
}

// ParseJob reads such a rest.
func ParseJob(flags []Flag) (platform.Job, error) {
	v := newValues()
	_, err := v.set(flags)
	return v.job.Job, err
}

func (v *values) set(flags []Flag) (rest []Flag, err error) {
	for _, given := range flags {
		set, flag := v.lookup(given.Name)
		if flag == nil {
			return nil, fmt.Errorf("unknown flag --%s", given.Name)
		}
		if err := set.Set(given.Name, given.Value); err != nil {
			return nil, err
		}
		if set == v.ofJob && given.Name != "env" && given.Value != flag.DefValue {
			rest = append(rest, given)
		}
	}
	return rest, nil
}
