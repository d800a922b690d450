package trace

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/coremesh/coremesh/sim"
)

// Levels is a set of the trace's three levels.
type Levels uint8

const (
	Application Levels = 1 << iota // regions and samples
	Model                          // calls, messages, steals and tasks
	Hardware                       // register accesses, DMA, interrupts, packets and link use

	AllLevels     = Application | Model | Hardware
	DefaultLevels = Application | Model
)

func levelNames() []string { return []string{"application", "model", "hardware"} }

// String gives a list such as "application,model".
func (l Levels) String() string {
	var names []string
	for i, name := range levelNames() {
		if l&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ",")
}

// MarshalText implements encoding.TextMarshaler.
func (l Levels) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads a list of levels, or "all".
func (l *Levels) UnmarshalText(text []byte) error {
	*l = 0
	for name := range strings.SplitSeq(strings.ToLower(string(text)), ",") {
		name = strings.TrimSpace(name)
		if i := slices.Index(levelNames(), name); i >= 0 {
			*l |= 1 << i
		} else if name == "all" {
			*l = AllLevels
		} else {
			return fmt.Errorf("%q is not a level: use all, or some of %v", name, AllLevels)
		}
	}
	return nil
}

// CoreRange holds the cores from First to Last.
type CoreRange struct{ First, Last int32 }

// Cores is a set of cores. The empty one stands for all.
type Cores []CoreRange

// Has reports whether the set holds a core.
func (c Cores) Has(core int32) bool {
	return len(c) == 0 || slices.ContainsFunc(c, func(r CoreRange) bool { return r.First <= core && core <= r.Last })
}

// String gives a list such as "0,4-7".
func (c Cores) String() string {
	parts := make([]string, len(c))
	for i, r := range c {
		parts[i] = fmt.Sprint(r.First)
		if r.Last > r.First {
			parts[i] += fmt.Sprint("-", r.Last)
		}
	}
	return strings.Join(parts, ",")
}

// MarshalText implements encoding.TextMarshaler.
func (c Cores) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads what String writes.
func (c *Cores) UnmarshalText(text []byte) error {
	*c = nil
	for part := range strings.SplitSeq(string(text), ",") {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		first, errFirst := strconv.ParseUint(strings.TrimSpace(from), 10, 31)
		last, errLast := strconv.ParseUint(strings.TrimSpace(to), 10, 31)
		if errFirst != nil || errLast != nil || last < first {
			return fmt.Errorf("%q is not a rank or a range of ranks: write a list such as 0,4-7", part)
		}
		*c = append(*c, CoreRange{int32(first), int32(last)})
	}
	return nil
}

// Window is a stretch of time. A To of 0 leaves it open.
type Window struct {
	From sim.Time `json:"from_ps,omitempty"`
	To   sim.Time `json:"to_ps,omitempty"`
}

// End returns the last time within the window.
func (w Window) End() sim.Time {
	if w.To == 0 {
		return maxTime
	}
	return w.To
}

// Selection says which of a run's events a trace holds.
type Selection struct {
	Levels Levels `json:"levels"`
	Cores  Cores  `json:"cores,omitempty"`
	Window
}

// Validate returns an error unless the selection suits a chip of so many cores.
func (s Selection) Validate(cores int) error {
	for _, r := range s.Cores {
		if int(r.Last) >= cores {
			return fmt.Errorf("cannot trace rank %d: the chip has ranks 0 to %d", r.Last, cores-1)
		}
	}
	if s.From > sim.Horizon {
		return fmt.Errorf("the window to trace begins after the longest run: let it begin by %v", sim.Horizon)
	}
	if s.From < 0 || s.End() <= s.From {
		return errors.New("the window to trace is empty: let it end after it begins")
	}
	return nil
}
