package runflags

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/coremesh/coremesh/platform"
)

// Chip has the flags that describe the hardware. Each stands for a key of a platform
// file, and overrides the file; among themselves, later ones override earlier ones.
type Chip struct {
	Extensions platform.Extensions
	// File is the platform file, or the name of a built-in chip.
	File string

	flags *pflag.FlagSet
	cores int
	// programs is 0 unless the command line has several.
	programs int
	settings []flagSetting
}

type flagSetting struct{ key, value, origin string }

// RegisterNetwork registers the flags that matter to the network alone.
func (f *Chip) RegisterNetwork(flags *pflag.FlagSet, cores int) {
	f.flags = flags
	flags.IntVarP(&f.cores, "cores", "n", cores, "use `N` cores; -np works too")
	flags.StringVar(&f.File, "platform", "", "read the chip from the platform `FILE`, or take the built-in one of that name; flags override it")
	flags.Func("set", "set a platform's key by `KEY=VALUE`, as in noc.link_width=64; may be repeated", f.assignBelow("", "--set"))
	f.Alias("noc", "noc.topology", "use topology `T`: mesh (default), torus, ring, bus, crossbar or ideal")
	f.Alias("noc-model", "noc.model", "use model `M`: fast (default) or flit")
}

// Register registers them all.
func (f *Chip) Register(flags *pflag.FlagSet) {
	f.RegisterNetwork(flags, 1)
	flags.IntVar(&f.programs, ProgramsFlag, 0, "give each of `N` programs a group of cores")
	flags.Lookup(ProgramsFlag).Hidden = true
	f.Alias("cores-per-rank", "cores.per_rank", "give each rank `K` cores, which share its RAM and run its threads (default 1)")
	f.Alias("isa", "cores.isa", "compile a source or an example for `ISA` (default rv64)")
	f.Alias("core", "cores.model", "time each core as `MODEL`: "+strings.Join(platform.Models(), ", ")+" (default "+platform.IdealModel+")")
	f.Alias("mem", "cores.ram", fmt.Sprintf("give each rank `SIZE` of RAM, committed lazily (default %v; on a 32-bit core %v)", platform.DefaultRAM64, platform.DefaultRAM))
	flags.BoolFunc("unbuffered", "make every send wait for its receive, to expose programs that rely on buffering", f.setter("mpip.unbuffered"))
	flags.Func("collective", "choose an algorithm by `NAME=ALGORITHM`, as in allreduce=ring; may be repeated", func(list string) error {
		for choice := range strings.SplitSeq(list, ",") {
			if err := f.assignBelow("collectives.", "--collective")(choice); err != nil {
				return err
			}
		}
		return nil
	})
}

// Alias registers a flag that sets one key.
func (f *Chip) Alias(name, key, usage string) { f.flags.Func(name, usage, f.setter(key)) }

func (f *Chip) setter(key string) func(string) error {
	return func(value string) error {
		f.settings = append(f.settings, flagSetting{key: key, value: value})
		return nil
	}
}

func (f *Chip) assignBelow(prefix, origin string) func(string) error {
	return func(assignment string) error {
		key, value, ok := strings.Cut(assignment, "=")
		if !ok {
			return fmt.Errorf("write %s=VALUE", key)
		}
		f.settings = append(f.settings, flagSetting{prefix + key, value, origin})
		return nil
	}
}

// Read also returns the description, which can locate a later error.
func (f *Chip) Read() (platform.Chip, *platform.Description, error) {
	d := f.Extensions.NewDescription(f.cores)
	if err := f.describe(d); err != nil {
		return platform.Chip{}, nil, err
	}
	chip, err := d.Chip()
	setsCount := func(s flagSetting) bool { return strings.Contains(strings.ToLower(s.key+s.value), "count") }
	if err == nil && f.flags.Changed("cores") && f.programs == 0 && chip.CoreCount() != f.cores && !slices.ContainsFunc(f.settings, setsCount) {
		err = fmt.Errorf("-n asks for %d cores, but --set makes them %d, since cores.I is a group and no rank: set cores.I.count too", f.cores, chip.CoreCount())
	}
	return chip, d, err
}

func (f *Chip) describe(d *platform.Description) (err error) {
	if f.File != "" {
		err = d.ReadFile(f.File)
	}
	if err == nil && f.programs != 0 {
		err = d.SplitCores(f.programs)
	}
	if err == nil && f.flags.Changed("cores") && f.programs != 0 {
		err = d.Set("cores.0.count", fmt.Sprint(f.cores), "")
	} else if err == nil && f.flags.Changed("cores") {
		err = d.SetCores(f.cores, "")
	}
	for i := 0; i < len(f.settings) && err == nil; i++ {
		err = d.Set(f.settings[i].key, f.settings[i].value, f.settings[i].origin)
	}
	return err
}
