// Package semihost serves the Linux system calls of guests, so that nothing of
// the host shows in their results: clocks are virtual, the text decides where a read ends,
// file times are fixed, files lie below one root, and any number may be open.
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
	"syscall"

	"github.com/coremesh/coremesh/machine/semihost/console"
	"github.com/coremesh/coremesh/machine/semihost/filetree"
	"github.com/coremesh/coremesh/translate"
)

// Config connects guests to the host. A nil stream is empty, or discards.
type Config struct {
	// Stdin goes to rank 0.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Interactive says that Stdin may wait for an answer, so that every read ends with a
	// line. A pipe or a terminal of the host always counts as such.
	Interactive bool
	// TagOutput starts each line with its rank, as in "[3] ".
	TagOutput bool
	// Root is the folder that holds all files that guests see; empty for the working directory.
	Root string
	// Files, if set, stands in for what lies below Root.
	Files Files
	// Permits, if set, is asked about the host's path for each name that a guest uses.
	Permits func(path string) bool
	// Seed decides the bytes of /dev/urandom.
	Seed uint64
}

// The types of a tree that stands in for the host's files.
type (
	Files  = filetree.Files
	File   = filetree.File
	Lister = filetree.Lister
)

// Host is what the processes of one run share.
type Host struct {
	// Reach, if set, is asked in a commit for a buffer that a rank's own memory has refused.
	Reach func(rank int, address, size uint64, write bool, refusal error) ([]byte, error)

	console   *console.Console
	locks     map[uint64]*fileLocks // by inode number
	sharing   map[uint64]sharing    // likewise
	root      *os.Root
	tree      *filetree.Tree
	seed      uint64
	stop      <-chan struct{}
	rootPath  string
	realRoot  string // rootPath without links
	permits   func(path string) bool
	processes []*Process
	random    generator
	dialects  map[*translate.Arch]*dialect
	warn      func(format string, args ...any)
	// warnedOfRoot keeps a program that probes many paths to one warning.
	warnedOfRoot bool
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
	realPath, err := filepath.EvalSymlinks(rootPath)
	if err != nil {
		return nil, errors.Join(err, root.Close())
	}
	h := &Host{
		console: console.New(console.Config{Stdin: config.Stdin, Stdout: config.Stdout, Stderr: config.Stderr, Interactive: config.Interactive, Tagged: config.TagOutput}),
		locks:   map[uint64]*fileLocks{}, sharing: map[uint64]sharing{},
		root: root, rootPath: rootPath, realRoot: realPath, seed: config.Seed,
		dialects: map[*translate.Arch]*dialect{}, warn: warn, permits: config.Permits,
	}
	h.tree = filetree.New(root, realPath, config.Files, firstHostInode, h.stopped)
	return h, nil
}

// StopOn makes long transfers, and waits for input or for the output's reader, end when
// ctx does. The answer to a call that was cut short must not reach the guest.
func (h *Host) StopOn(ctx context.Context) {
	h.stop = ctx.Done()
	h.console.StopOn(h.stop)
}

func (h *Host) stopped() bool {
	select {
	case <-h.stop:
		return true
	default:
		return false
	}
}

// Flush writes out what guests have flushed, and returns the first error in doing so.
// That is hostio.ErrAbandoned if a reader took nothing after the stop.
func (h *Host) Flush() error { return h.console.Flush() }

// Finish writes out the text that was held back too, in rank order.
func (h *Host) Finish() error { return h.console.Finish() }

// Close closes the root and the files that guests left open.
func (h *Host) Close() error {
	for _, p := range h.processes {
		p.end()
	}
	return h.root.Close()
}

// FolderName returns the name below the root of a folder of the host, for Layout.Folder.
func (h *Host) FolderName(hostPath string) (string, error) {
	real, err := filepath.EvalSymlinks(hostPath)
	if err == nil && !filepath.IsAbs(real) {
		var here string
		here, err = syscall.Getwd() // which has no links, unlike $PWD
		real = filepath.Join(here, real)
	}
	if err != nil {
		return "", fmt.Errorf("cannot start in %s: %w", hostPath, err)
	}
	name, err := filepath.Rel(h.realRoot, real)
	if err != nil || !filepath.IsLocal(name) {
		return "", fmt.Errorf("cannot start in %s, which is outside the guests' root %s: give --root a folder above it", hostPath, h.rootPath)
	}
	return name, nil
}
