package mailbox_test

import (
	"strings"
	"testing"

	"github.com/coremesh/coremesh/devices/internal/devicetest"
	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/sim"
)

func TestUnreadMailIsReported(t *testing.T) {
	const (
		sent    = "rank 0 sent a message to mailbox 1 of rank 1, which "
		left    = sent + "exited without receiving it"
		twoMore = "; 2 more to a mailbox 1 were dropped likewise"
	)
	for name, c := range map[string]struct {
		args, want string
		change     func(*platform.Chip, *platform.Job)
	}{
		"all read":         {"0 0 3", "", nil},
		"one left":         {"0 20000 2", left, nil},
		"after the exit":   {"20000 0 0", sent + "had exited" + twoMore, nil},
		"on its way":       {"0 10000 0", left + twoMore, func(c *platform.Chip, _ *platform.Job) { c.NoC.Clock = sim.Megahertz }},
		"waiting for room": {"0 20000 0", left + "; 1 more to a mailbox 1 were dropped likewise\n" + sent + "had exited", func(c *platform.Chip, _ *platform.Job) { c.Mailbox.Slots = 1 }},
		"to a lost core": {"0 20000 0", "", func(_ *platform.Chip, j *platform.Job) {
			j.Failures = []machine.Failure{{Core: 1, At: 10 * sim.Microsecond}}
		}},
	} {
		chip, job := platform.NewChip(2), devicetest.Job(t, "testdata/unread.c", strings.Fields(c.args)...)
		if c.change != nil {
			c.change(&chip, &job)
		}
		result, err := platform.Run(t.Context(), chip, job)
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(result.Warnings, "\n"); got != c.want || result.ExitCode != 0 {
			t.Errorf("%s: exit %d with %q, want %q", name, result.ExitCode, got, c.want)
		}
	}
}
