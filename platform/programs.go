package platform

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"

	"github.com/coremesh/coremesh/machine/image"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/translate"
)

// maxProgramFile refuses a data file that was given by mistake, without reading it.
const maxProgramFile = 4 * sim.GiB

// loader reads each of a job's programs once.
type loader struct {
	job    Job
	arches iter.Seq[*translate.Arch]
	loaded map[request]*loadedProgram
}

type request struct{ program, isa, target string }

// loadedProgram holds what would take long to find again for each of many groups.
type loadedProgram struct {
	image                  *image.Image
	path, sha256, compiler string
	isFirmware             bool
}

// command returns what a group runs.
func (j Job) command(group CoreGroup) Command {
	switch {
	case group.Program != "":
		return Command{group.Program, group.Args}
	case group.Args != nil:
		return Command{j.Program, group.Args}
	}
	return Command{j.Program, j.Args}
}

// describe returns what the result says of the program.
func (p *loadedProgram) describe(command Command) Program {
	// Only the last part of the path reaches the guest, whose counts must not depend on the host's folders.
	return Program{Name: filepath.Base(command.Program), SHA256: p.sha256, Compiler: p.compiler, Args: append([]string{}, command.Args...)}
}

func (l *loader) read(r request) (program *loadedProgram, err error) {
	program = l.loaded[r]
	if program != nil {
		return program, nil
	}
	path := r.program
	if path == "" {
		return nil, errors.New("a group of cores has no program: name one for it, or for the whole job")
	}
	if l.job.Resolve != nil {
		path, err = l.job.Resolve(r.program, r.target)
		if err != nil {
			return nil, err
		}
	}
	content, err := readProgramFile(path)
	if err != nil {
		return nil, err
	}
	content = image.WithoutLauncher(content)
	parsed, err := image.Parse(r.program, content, l.arches)
	if err != nil {
		return nil, err
	}
	if r.isa != "" && r.isa != parsed.Arch.Name {
		return nil, fmt.Errorf("%s is built for %s, not %s: rebuild it, or leave the ISA out", r.program, parsed.Arch.Name, r.isa)
	}
	path, err = filepath.Abs(path)
	l.loaded[r] = &loadedProgram{parsed, path, fmt.Sprintf("%x", sha256.Sum256(content)), parsed.Compiler(), parsed.IsFirmware()}
	return l.loaded[r], err
}

func readProgramFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("cannot run %s (%w): check the path", path, errors.Unwrap(err))
	}
	if !info.Mode().IsRegular() || sim.Size(info.Size()) > maxProgramFile {
		return nil, fmt.Errorf("%s is not a program: give an ELF file of at most %v", path, maxProgramFile)
	}
	return os.ReadFile(path)
}
