package mpiexec

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/kballard/go-shellquote"
)

const maxFile = 4 << 20

// readUpTo also takes a pipe, as from a shell's <(...).
func readUpTo(path string, size int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, size))
}

// readFile takes the programs from the lines of MPICH's -configfile, or Open MPI's --app.
func (p *parser) readFile() error {
	path := p.file
	if len(p.parts) > 1 || len(p.current().words) > 0 {
		return fmt.Errorf("both %s and the command line name programs: use one of them", path)
	}
	text, err := readUpTo(path, maxFile+1)
	if err != nil {
		return fmt.Errorf("cannot read the programs from %s (%w): check the path", path, errors.Unwrap(err))
	} else if len(text) > maxFile {
		return fmt.Errorf("%s is no list of programs: that has at most %d MiB", path, maxFile>>20)
	}
	p.parts, p.file = nil, ""
	for number, line := range strings.Split(string(text), "\n") {
		line, _, _ = strings.Cut(line, "#")
		words, err := shellquote.Split(strings.Trim(line, ": \t\r"))
		if err == nil && len(words) > 0 {
			err = p.readParts(words)
		}
		if err == nil && p.file != "" {
			err = errors.New("one file of programs cannot name another")
		}
		if err != nil {
			return fmt.Errorf("%s:%d: %w", path, number+1, err)
		}
	}
	if len(p.parts) == 0 {
		return fmt.Errorf("%s names no program: write a line such as -n 4 ./solver", path)
	}
	return nil
}
