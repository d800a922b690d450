// Package export turns a trace into the files that other viewers read. It streams: memory
// grows with the cores, names and places of a trace, and not with its events.
package export

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/coremesh/coremesh/trace"
)

const writeSize = 256 << 10

// writer makes the output at a path.
type writer func(in *source, path string) error

func writers() map[string]writer {
	return map[string]writer{"paje": toFile(writePaje), "perfetto": toFile(writePerfetto), "pprof": toFile(writePprof), "otf2": writeOTF2}
}

// Formats lists the formats' names.
func Formats() []string { return slices.Sorted(maps.Keys(writers())) }

// File exports the trace at one path to another, and reports whether the trace was cut
// short. After an error, such as the end of ctx, the output is as it was.
func File(ctx context.Context, format, tracePath, outPath string) (cut bool, err error) {
	write := writers()[strings.ToLower(format)]
	if write == nil {
		return false, fmt.Errorf("unknown format %q: use one of %s", format, strings.Join(Formats(), ", "))
	}
	file, err := os.Open(tracePath)
	if err != nil {
		return false, fmt.Errorf("cannot read %s (%w): check the path", tracePath, errors.Unwrap(err))
	}
	defer file.Close()
	reader, err := trace.NewReader(file)
	if err != nil {
		return false, fmt.Errorf("cannot read %s: %w", tracePath, err)
	}
	in := newSource(ctx, reader)
	if in.file, err = file.Stat(); err == nil {
		err = write(in, outPath)
	}
	if err != nil {
		return false, fmt.Errorf("cannot export %s to %s: %w", tracePath, outPath, err)
	}
	return reader.Cut, nil
}

// toFile makes a writer of a format that is one stream. A device or a pipe is written in place.
func toFile(write func(in *source, out *bufio.Writer) error) writer {
	return func(in *source, path string) error {
		stream := func(file io.Writer) error {
			out := bufio.NewWriterSize(file, writeSize)
			if err := write(in, out); err != nil {
				return err
			}
			return out.Flush()
		}
		switch info, err := os.Stat(path); {
		case err != nil:
		case os.SameFile(info, in.file):
			return errOwnInput
		case !info.Mode().IsRegular():
			file, err := os.OpenFile(path, os.O_WRONLY, 0)
			if err != nil {
				return err
			}
			return errors.Join(stream(file), file.Close())
		default:
			if path, err = filepath.EvalSymlinks(path); err != nil {
				return err
			}
		}
		in.scratch = filepath.Dir(path)
		file, err := renameio.NewPendingFile(path, renameio.WithTempDir(in.scratch), renameio.WithPermissions(0o666))
		if err != nil {
			return unwritable(err)
		}
		defer file.Cleanup()
		if err := stream(file); err != nil {
			return err
		}
		return file.CloseAtomicallyReplace()
	}
}

var errOwnInput = errors.New("that would overwrite the trace: give -o another name")

func unwritable(err error) error {
	return fmt.Errorf("%w: give -o a name in a writable folder", errors.Unwrap(err))
}
