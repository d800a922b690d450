package runflags

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/trace"
)

// RegisterTraceSelection adds the flags that say what a trace holds.
func RegisterTraceSelection(flags *pflag.FlagSet, t *platform.Trace) {
	flags.Func("trace-levels", "trace the `LEVELS` application, model and hardware, or all (default "+trace.DefaultLevels.String()+")",
		func(text string) error { return t.Levels.UnmarshalText([]byte(text)) })
	flags.Func("trace-cores", "trace only the `RANKS` in a list such as 0,4-7",
		func(text string) error { return t.Cores.UnmarshalText([]byte(text)) })
	flags.Func("trace-window", "trace only the virtual time `FROM-TO`, such as 1ms-2ms; either may be left out", func(text string) (err error) {
		t.Window, err = ParseWindow(text)
		return err
	})
	flags.Func("trace-period", "sample each core once in `D` of its running time (default: by the size of the run)", func(text string) (err error) {
		t.Period, err = sim.ParseTime(text)
		return err
	})
}

// ParseWindow reads FROM-TO, of which either may be left out.
func ParseWindow(text string) (trace.Window, error) {
	from, to, found := strings.Cut(strings.Replace(text, ":", "-", 1), "-")
	var times [2]sim.Time
	for i, part := range []string{strings.TrimSpace(from), strings.TrimSpace(to)} {
		var err error
		if part != "" {
			times[i], err = sim.ParseTime(part)
		}
		if err != nil {
			return trace.Window{}, err
		}
	}
	if !found || strings.TrimSpace(to) != "" && times[1] <= times[0] {
		return trace.Window{}, fmt.Errorf("%q is not a stretch of time, such as 1ms-2ms or 1ms-", text)
	}
	return trace.Window{From: times[0], To: times[1]}, nil
}
