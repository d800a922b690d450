// Package semihost serves the Linux system calls of guests, so that nothing of
// the host shows in their results: clocks are virtual, reads fill their buffer,
// file times are fixed, and files lie below one root.
//
// Numbers and structures are those of Linux on the guest's instruction set. The
// caller puts the calls in order; only Process.ServePrivate may run concurrently.
package semihost

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/coremesh/coremesh/translate"
)

// Config connects guests to the host. A nil stream is empty, or discards.
type Config struct {
	// Stdin goes to rank 0.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Interactive says that a person types Stdin: a read ends with a line, and
	// shows the unfinished line before it, the prompt.
	Interactive bool
	// TagOutput starts each line with its rank, as in "[3] ".
	TagOutput bool
	// Root is the folder that holds all files that guests see; empty for the working directory.
	Root string
	// Files, if set, stands in for what lies below Root.
	Files Files
}

// Host is what the processes of one run share.
type Host struct {
	console   *console
	input     *input
	root      *os.Root
	files     Files
	rootPath  string
	processes []*Process
	dialects  map[*translate.Arch]*dialect
	warn      func(format string, args ...any)
	// warnedOfRoot keeps a program that probes many paths to one warning.
	warnedOfRoot bool
	printedOnce  uint64 // the texts that printOnce has written
}

// New opens the root. Warn receives advice for the user.
func New(config Config, warn func(format string, args ...any)) (*Host, error) {
	rootPath, err := filepath.Abs(config.Root)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(rootPath)
	if err != nil {
		return nil, fmt.Errorf("cannot use %s as the guests' root (%w): give --root a folder", rootPath, errors.Unwrap(err))
	}
	if config.Files == nil {
		config.Files = folder{root}
	}
	return &Host{
		console: newConsole(config), input: newInput(config), root: root, files: config.Files, rootPath: rootPath,
		dialects: map[*translate.Arch]*dialect{}, warn: warn,
	}, nil
}

// AbandonInputOn makes a wait for standard input end when ctx does.
func (h *Host) AbandonInputOn(ctx context.Context) { h.input.source.abandon = ctx.Done() }

// Flush writes out the finished lines, and returns the first error in doing so.
func (h *Host) Flush() error { return h.console.flush() }

// Finish writes out the unfinished lines too, in rank order.
func (h *Host) Finish() error {
	for _, p := range h.processes {
		p.showUnfinishedLines()
	}
	return h.Flush()
}

// Close closes the root and the files that guests left open.
func (h *Host) Close() error {
	for _, p := range h.processes {
		p.closeFiles()
	}
	return h.root.Close()
}
