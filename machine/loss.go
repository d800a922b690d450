package machine

import (
	"fmt"
	"strconv"
	"strings"
)

// Failure stops a core at a time, for good and without warning.
type Failure struct {
	Core int  `json:"core"`
	At   Time `json:"time_ps"`
}

// ParseFailure reads CORE@TIME.
func ParseFailure(text string) (failure Failure, err error) {
	core, at, found := strings.Cut(text, "@")
	if failure.Core, err = strconv.Atoi(strings.TrimSpace(core)); err != nil || !found {
		return failure, fmt.Errorf("%q is not a failure: write CORE@TIME, as in 3@2ms", text)
	}
	failure.At, err = ParseTime(at)
	return failure, err
}

// planFailures also gives cores whose pins a device has already used their first sampling point.
func (m *Machine) planFailures() {
	for _, failure := range m.config.Failures {
		c := &m.cores[failure.Core]
		p := c.needPins()
		p.lostAt = min(p.lostAt, failure.At)
	}
	for id := range m.cores {
		if c := &m.cores[id]; c.pins != nil {
			c.pins.seen = c.pins.driven
			if c.planSample(); c.pins.lostAt <= m.config.Limits.Time {
				m.Post(c.pins.lostAt, (*loss)(c))
			}
		}
	}
}

// Lost reports whether a Failure has stopped the core. It then counts as Finished, and
// Wake does nothing.
func (c *Core) Lost() bool { return c.lost }

// Departure says how a core that is Finished has gone, as "rank 3 has finished".
func (c *Core) Departure() string {
	if c.lost {
		return fmt.Sprintf("rank %d was lost", c.id)
	}
	return fmt.Sprintf("rank %d has finished", c.id)
}

type loss Core

// Fire lets a running core come to its next interaction, which never commits.
func (l *loss) Fire(Time) {
	c, m := (*Core)(l), l.machine
	if c.Finished() {
		return
	}
	if c.settle(); c.phase == open {
		return // the host is ending the run
	}
	c.commitCounts()
	c.lost, m.losses = true, append(m.losses, c)
	m.order.set(c.ID(), Never)
	if len(m.losses) == len(m.cores) {
		m.end(&ending{OutcomeFailed, 1, "no rank is left"})
	}
	m.finish(c, 0)
}

// withLosses begins a report with the cores that were lost, since they explain the rest.
func (m *Machine) withLosses(report string) string {
	if len(m.losses) == 0 {
		return report
	}
	var parts []string
	for _, c := range m.losses[:min(len(m.losses), shownRanges)] {
		parts = append(parts, fmt.Sprintf("%s at %v", c.Departure(), c.pins.lostAt))
	}
	if more := len(m.losses) - len(parts); more > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", more))
	}
	return strings.TrimSuffix(strings.Join(parts, ", ")+" (--fail); "+report, "; ")
}
