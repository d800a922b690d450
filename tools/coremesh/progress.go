package main

import (
	"fmt"
	"io"
	"time"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/tools/sheet"
)

const (
	// progressDelay spares short runs the line.
	progressDelay = 500 * time.Millisecond
	eraseLine     = "\r\x1b[K"
)

// progressLine keeps the state of a run on the last line of a terminal.
type progressLine struct {
	terminal io.Writer
	started  time.Time
	shown    bool
}

func newProgressLine(terminal io.Writer) *progressLine {
	return &progressLine{terminal: terminal, started: time.Now()}
}

// follow shows the job's progress, and takes the line away before the guests print.
func (l *progressLine) follow(job *platform.Job) {
	job.Progress = l.show
	job.IO.Stdout = clearingWriter{l, job.IO.Stdout}
	job.IO.Stderr = clearingWriter{l, job.IO.Stderr}
}

func (l *progressLine) show(p machine.Progress) {
	if elapsed := time.Since(l.started); elapsed >= progressDelay {
		fmt.Fprintf(l.terminal, "%s%v: %s simulated, %s, %d of %d ranks done", eraseLine,
			elapsed.Round(time.Second), p.Time.Rough(), sheet.Counted(p.Instructions, "instruction"), p.Finished, p.Cores)
		l.shown = true
	}
}

func (l *progressLine) clear() {
	if l.shown {
		fmt.Fprint(l.terminal, eraseLine)
		l.shown = false
	}
}

type clearingWriter struct {
	line *progressLine
	out  io.Writer
}

func (w clearingWriter) Write(text []byte) (int, error) {
	w.line.clear()
	return w.out.Write(text)
}
