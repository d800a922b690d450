// Package compare finds the exact differences between two results, sweeps or batches, and
// judges them.
package compare

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/tools/internal/sheet"
)

// Comparison is what differs between the old and the new.
type Comparison struct {
	thresholds Thresholds
	compared   int
	// otherOutputs counts the runs whose output has changed.
	otherOutputs int
	changes      []change
	events       []event
	setups       setupNotes
	// hostTime sums the pairs that were compared.
	hostTime [2]time.Duration
}

// change is a figure that differs.
type change struct {
	run, figure   string
	before, after uint64
	regression    bool
	// unjudged says that more is neither better nor worse.
	unjudged bool
	isTime   bool
}

// event is a difference that is no figure.
type event struct {
	run, what string
	fatal     bool
}

// Compare takes result files, or folders of sweeps or batches.
func Compare(oldPath, newPath string, thresholds Thresholds) (*Comparison, error) {
	before, err := load(oldPath)
	if err != nil {
		return nil, err
	}
	after, err := load(newPath)
	if err != nil {
		return nil, err
	}
	if before.kind != after.kind {
		return nil, fmt.Errorf("%s is a %s and %s a %s: give two of a kind", oldPath, before.kind, newPath, after.kind)
	}
	all := slices.Concat(before.runs, after.runs)
	if !slices.ContainsFunc(all, (*run).passed) {
		return nil, nothingPassed(oldPath, newPath, after)
	}
	if err := cmp.Or(thresholds.checkRegions(regionNames(all)), thresholds.checkModelled(all)); err != nil {
		return nil, err
	}
	keepDistinguishing(before, after)
	unpaired := map[string][]*run{}
	for _, r := range after.runs {
		unpaired[r.key()] = append(unpaired[r.key()], r)
	}
	c, paired := &Comparison{thresholds: thresholds}, map[*run]bool{}
	for _, r := range before.runs {
		partners := unpaired[r.key()]
		if len(partners) == 0 {
			c.note(r, true, "is missing")
			continue
		}
		unpaired[r.key()], paired[partners[0]] = partners[1:], true
		c.pair(r, partners[0])
	}
	for _, r := range after.runs {
		if !paired[r] && r.Failure != "" {
			c.note(r, true, "is new, and fails: %s", r.Failure)
		} else if !paired[r] {
			c.note(r, false, "is new")
		}
	}
	return c, nil
}

func nothingPassed(oldPath, newPath string, after side) error {
	cure := "give results of a run that passes"
	if len(after.runs) > 0 {
		cure = "mend this first: " + sheet.Printable(after.runs[0].Failure)
	}
	return fmt.Errorf("no run of %s or of %s succeeded, so there is nothing to compare; %s", oldPath, newPath, cure)
}

func (c *Comparison) note(r *run, fatal bool, format string, args ...any) {
	c.events = append(c.events, event{cmp.Or(r.Label(), "the run"), fmt.Sprintf(format, args...), fatal})
}

func (c *Comparison) pair(before, after *run) {
	a, b := before.result, after.result
	if a != nil && b != nil {
		c.setups.compare(after.Label(), a, b)
	}
	switch {
	case before.Failure == "" && after.Failure != "":
		c.note(after, true, "now fails: %s", after.Failure)
		return
	case before.Failure != "" && after.Failure == "":
		c.note(after, false, "now passes")
		return
	case after.Failure != "":
		c.note(after, false, "still fails: %s", after.Failure)
	}
	if !before.isExact() || !after.isExact() || after.Failure != "" && a.ExitCode != b.ExitCode {
		return
	}
	c.compared++
	if differences := before.output.differences(after.output); differences != "" {
		c.otherOutputs++
		c.note(after, false, "has changed its output: %s", differences)
	}
	c.hostTime[0] += time.Duration(a.Host.Wall * float64(time.Second))
	c.hostTime[1] += time.Duration(b.Host.Wall * float64(time.Second))
	c.figure(after, instructions, a.Instructions, b.Instructions, instructions)
	c.figure(after, simulated, uint64(a.Time), uint64(b.Time), simulated)
	c.figure(after, messages, a.Messages, b.Messages, messages)
	c.figure(after, bytes, a.Bytes, b.Bytes, bytes)
	c.modelled(after, a, "", figuresOfRun(a), figuresOfRun(b))
	c.counters(after, a)
	c.regions(after, a)
}

// counters are never regressions, since only a device's author knows whether more is worse.
func (c *Comparison) counters(r *run, old *platform.Result) {
	all := map[string]uint64{}
	maps.Copy(all, old.Counters)
	maps.Copy(all, r.result.Counters)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if before, after := old.Counters[name], r.result.Counters[name]; before != after {
			c.changes = append(c.changes, change{run: r.Label(), figure: "counter " + name, before: before, after: after, unjudged: true})
		}
	}
}

// isExact reports whether the run's counts would be the same again.
func (r *run) isExact() bool {
	return r.result != nil && r.result.Host.Limit == "" && r.result.Outcome != machine.OutcomeInterrupted
}

func (c *Comparison) regions(r *run, old *platform.Result) {
	before, after := old.Regions, r.result.Regions
	unpaired := map[string]machine.RegionResult{}
	for _, region := range after {
		unpaired[region.Name] = region
	}
	for _, a := range before {
		b, found := unpaired[a.Name]
		delete(unpaired, a.Name)
		if !found {
			c.note(r, c.thresholds.bounds(regionPrefix+a.Name), "no longer has the region %q", a.Name)
			continue
		}
		c.figure(r, fmt.Sprintf("region %s: instructions", a.Name), a.Instructions, b.Instructions, regionPrefix+a.Name, regions, instructions)
		c.figure(r, fmt.Sprintf("region %s: time", a.Name), uint64(a.Time), uint64(b.Time), regionPrefix+a.Name, regions, simulated)
		c.modelled(r, old, fmt.Sprintf("region %s: ", a.Name), figuresOf(&a.Activity), figuresOf(&b.Activity), regionPrefix+a.Name, regions)
	}
	for _, region := range after {
		if _, isNew := unpaired[region.Name]; isNew {
			c.note(r, false, "has the new region %q", region.Name)
		}
	}
}

// figure takes the names of its thresholds, the most specific first.
func (c *Comparison) figure(r *run, figure string, before, after uint64, names ...string) {
	if before != after {
		c.changes = append(c.changes, change{
			run: r.Label(), figure: figure, before: before, after: after, isTime: slices.Contains(names, simulated),
			regression: c.thresholds.exceeded(before, after, append(names, everything)...),
		})
	}
}

func (c *Comparison) hostRegressed() bool {
	return c.thresholds.exceeded(uint64(c.hostTime[0]), uint64(c.hostTime[1]), host)
}

// Regressions counts the figures past their thresholds, and the runs that are missing or newly fail.
func (c *Comparison) Regressions() (count int) {
	for _, change := range c.changes {
		if change.regression {
			count++
		}
	}
	for _, event := range c.events {
		if event.fatal {
			count++
		}
	}
	if c.hostRegressed() {
		count++
	}
	return count
}
