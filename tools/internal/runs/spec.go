// Package runs carries out many runs for sweeps and batches. It keeps each finished run
// in an output folder, under a key made of all that the run depends on, so that a later
// call does only what is missing. A call may be killed at any moment.
package runs

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/tools/internal/hostenv"
	"github.com/coremesh/coremesh/tools/internal/runflags"
)

const maxProgram = sim.GiB

// Request is a run as its user describes it.
type Request struct {
	Flags   []runflags.Flag
	Program string
	Args    []string
	// Commands, if there are any, say what each group of cores runs.
	Commands []platform.Command
	// Stdin is from Folder.Keep; empty for none.
	Stdin Blob
	// Root is from Folder.Stage. If it is empty, the flags give the guests' root.
	Root Blob
	// MaxOutput bounds what the run writes to its streams and files together.
	MaxOutput sim.Size
	// Resolve, if set, finds this request's programs. Another request may have its own build of the same source.
	Resolve func(Source) (elfPath string, err error)
}

// Spec is a run that no later change of a source or a platform file can affect.
type Spec struct {
	Key       string
	Cores     int
	Chip      []byte // as JSON
	Flags     []runflags.Flag
	Program   string
	Args      []string
	ELFs      map[Source]Blob
	Stdin     Blob
	Root      string // an absolute path
	MaxOutput sim.Size
	// HostLimits are not in the key: they matter only to a run that reaches them.
	HostLimits string
	// Env has only the names of the private variables, and EnvDigest stands for their values, which no file may hold.
	Env       []string
	EnvDigest string
}

// Source is a program's name, and the instruction set that a group of cores asks for.
type Source struct{ Program, ISA string }

// Planner turns requests into specs. It resolves each program once.
type Planner struct {
	folder   *Folder
	parser   runflags.Parser
	key      func() hostenv.Key
	resolved map[Source]string
	kept     map[string]Blob // by the path of the ELF file
}

// NewPlanner plans runs for a folder.
func NewPlanner(folder *Folder, parser runflags.Parser) *Planner {
	return &Planner{folder, parser, sync.OnceValue(hostenv.LoadKey), map[Source]string{}, map[string]Blob{}}
}

// Plan compiles what a request needs, and copies it into the folder.
func (p *Planner) Plan(r Request) (*Spec, error) {
	chip, job, flags, err := p.parser.Parse(r.Flags)
	if err != nil {
		return nil, err
	}
	taken := []string{ResultFile, StdoutFile, StderrFile, FilesFolder, receiptFile, ".", ".."}
	if name := job.Trace.Path; name != "" && (name != filepath.Base(name) || slices.Contains(taken, name)) {
		return nil, fmt.Errorf("each run's folder cannot have a trace named %s: give --trace a plain name, such as run.trace", name)
	}
	chip.Assign(r.Commands)
	s := &Spec{
		Cores: chip.CoreCount(), Flags: flags, Program: r.Program, Args: r.Args, ELFs: map[Source]Blob{}, Stdin: r.Stdin,
		MaxOutput: r.MaxOutput, HostLimits: fmt.Sprint(job.Limits.Timeout, job.Limits.HostMemory),
	}
	if err := s.exportEnv(job, p.key); err != nil {
		return nil, err
	}
	s.Chip, err = json.Marshal(chip)
	if err != nil {
		return nil, err
	}
	s.Root = p.folder.blobPath(r.Root)
	if r.Root == "" {
		s.Root, err = filepath.Abs(job.IO.Root)
		if err != nil {
			return nil, err
		}
	}
	find := r.Resolve
	if find == nil {
		find = func(source Source) (string, error) { return p.resolve(source, job) }
	}
	var programs []string
	for _, source := range Sources(chip, r.Program) {
		s.ELFs[source], err = p.keepProgram(source, find)
		if err != nil {
			return nil, err
		}
		programs = append(programs, filepath.Base(source.Program), string(s.ELFs[source]))
	}
	keyed := slices.DeleteFunc(slices.Clone(flags), func(f runflags.Flag) bool { return f.Name == "timeout" || f.Name == "host-mem" })
	slices.SortStableFunc(keyed, func(a, b runflags.Flag) int { return cmp.Compare(a.Name, b.Name) })
	s.Key = digest(fmt.Appendf(nil, "%s %s %q %q %q %q %s %s %s %d", p.folder.simulator.digest, s.Chip, programs, r.Args, keyed, s.Env, s.EnvDigest, r.Stdin, r.Root, r.MaxOutput))
	return s, nil
}

// Sources returns what each group of a chip runs.
func Sources(chip platform.Chip, program string) []Source {
	var sources []Source
	for _, group := range chip.Cores {
		sources = append(sources, Source{cmp.Or(group.Program, program), group.Target()})
	}
	return sources
}

func (p *Planner) resolve(source Source, job platform.Job) (path string, err error) {
	if p.resolved[source] == "" {
		p.resolved[source], err = job.Resolve(source.Program, source.ISA)
	}
	return p.resolved[source], err
}

func (p *Planner) keepProgram(source Source, find func(Source) (string, error)) (Blob, error) {
	if source.Program == "" {
		return "", errors.New("a group of cores has no program: name one")
	}
	path, err := find(source)
	if err != nil {
		return "", err
	}
	if blob, known := p.kept[path]; known {
		return blob, nil
	}
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || sim.Size(info.Size()) > maxProgram) {
		return "", fmt.Errorf("%s is not a program: give an ELF file of at most %v", path, maxProgram)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	blob, err := p.folder.Keep(content)
	if err != nil {
		return "", err
	}
	p.kept[path] = blob
	return blob, nil
}
