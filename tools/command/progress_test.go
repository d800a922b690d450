package command

import (
	"io"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/platform"
)

func TestTheProgressLineSparesAnUnfinishedLine(t *testing.T) {
	var terminal strings.Builder
	var job platform.Job
	job.IO.Stdout, job.IO.Stderr = &terminal, &terminal
	line := newProgressLine(&terminal)
	line.started = line.started.Add(-progressDelay)
	line.follow(&job)
	io.WriteString(job.IO.Stderr, "50%")
	job.Progress(machine.Progress{})
	io.WriteString(job.IO.Stderr, " done\n")
	job.Progress(machine.Progress{})
	if !strings.HasPrefix(terminal.String(), "50% done\n"+eraseLine) {
		t.Errorf("the terminal got %q", &terminal)
	}
}

func TestTheProgressLineGivesWayToOutput(t *testing.T) {
	var terminal strings.Builder
	var job platform.Job
	job.IO.Stdout = &terminal
	line := newProgressLine(&terminal)
	line.started = line.started.Add(-progressDelay)
	line.follow(&job)
	job.Progress(machine.Progress{Time: 1_234_567, Instructions: 5000, Cores: 4, Finished: 1})
	job.IO.Stdout.Write([]byte("output\n"))
	if want := ": 1.234us simulated, 5,000 instructions, 1 of 4 ranks done" + eraseLine + "output\n"; !strings.HasSuffix(terminal.String(), want) {
		t.Errorf("the terminal got %q, want it to end in %q", &terminal, want)
	}
}
