package main

import (
	"debug/elf"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

// output is a file that a command writes.
type output struct{ flag, content, path string }

// checkOutputs finds a bad path before the run. A flag whose file was left out takes the
// program's name, so no output may replace a program.
func (o *runOptions) checkOutputs() error {
	var earlier []output
	for _, out := range []output{
		{"--stats", "the result", o.stats}, {"--trace", "the trace", o.trace.Path},
		{"--instruction-trace", "the instruction trace", o.debug.listing}, {"--host-code", "the listing", o.hostCode},
	} {
		if out.path == "" {
			continue
		}
		if err := out.checkWritable(); err != nil {
			return fmt.Errorf("cannot write %s to %s (%w): give %s a file in a writable folder", out.content, out.path, err, out.flag)
		}
		if err := out.checkSpares(o.chip.file); err != nil {
			return err
		}
		for _, other := range earlier {
			if out.clashes(other) {
				return fmt.Errorf("%s and %s both name %s: give each a file of its own", other.flag, out.flag, out.path)
			}
		}
		earlier = append(earlier, out)
	}
	return nil
}

// checkSpares refuses to replace the command's input, or any program.
func (o output) checkSpares(input string) error {
	if isProgram(o.path) || sameFile(o.path, input) {
		return fmt.Errorf("%s would overwrite %s: give %s another name", o.content, o.path, o.flag)
	}
	return nil
}

func (o output) checkWritable() error {
	info, err := os.Stat(o.path)
	if err != nil {
		return unix.Access(filepath.Dir(o.path), unix.W_OK)
	} else if info.IsDir() {
		return syscall.EISDIR
	}
	return nil
}

// clashes lets outputs share a device, such as /dev/null.
func (o output) clashes(other output) bool {
	if info, err := os.Stat(o.path); err == nil {
		return info.Mode().IsRegular() && sameFile(o.path, other.path)
	}
	return filepath.Base(o.path) == filepath.Base(other.path) && sameFile(filepath.Dir(o.path), filepath.Dir(other.path))
}

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// isProgram reports whether there is a C file, a header or an ELF file at a path.
func isProgram(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	} else if extension := filepath.Ext(path); extension == ".c" || extension == ".h" {
		return true
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(elf.ELFMAG))
	_, err = io.ReadFull(file, start)
	return err == nil && string(start) == elf.ELFMAG
}
