package platform

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"

	"github.com/coremesh/coremesh/machine"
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

type loadedProgram struct {
	image  *image.Image
	sha256 string
	path   string
}

// load returns a group as its program and its plain keys describe it, and what the result says of that program.
func (l *loader) load(group CoreGroup) (machine.Group, Program, error) {
	if group.Program == "" {
		group.Program = l.job.Program
		if group.Args == nil {
			group.Args = l.job.Args
		}
	}
	program, err := l.read(request{group.Program, group.ISA, group.Target()})
	if err != nil {
		return machine.Group{}, Program{}, err
	}
	// Only the last part of the path reaches the guest, whose counts must not depend on the host's folders.
	name := filepath.Base(group.Program)
	return machine.Group{
			Count: group.Count, CoresPerRank: group.PerRank, Image: program.image, Path: program.path, Args: append([]string{name}, group.Args...),
			Clock: group.Clock, RAM: group.RAM, Stack: group.Stack,
		}, Program{
			Name: name, SHA256: program.sha256, Compiler: program.image.Compiler(), Args: append([]string{}, group.Args...),
		}, nil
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
	l.loaded[r] = &loadedProgram{parsed, fmt.Sprintf("%x", sha256.Sum256(content)), path}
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
