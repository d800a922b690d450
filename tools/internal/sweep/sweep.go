// Package sweep runs one program at every point of a grid of flags and variables, explains
// how it scales, and picks the best.
package sweep

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/tools/internal/runflags"
	"github.com/coremesh/coremesh/tools/internal/runs"
)

// Kind names a sweep's folder.
const Kind = "sweep"

const (
	csvFile  = "results.csv"
	pageFile = "report.html"
)

// Outputs returns the files that a sweep writes, besides its runs.
func Outputs() []string {
	names := []string{csvFile, pageFile}
	for _, c := range figures() {
		names = append(names, c.file)
	}
	return names
}

// Scaling says whether the problem grows with the number of cores.
type Scaling string

const (
	Strong Scaling = "strong"
	Weak   Scaling = "weak"
)

// Sweep is a command line. Each text in it may hold {name} for a parameter.
type Sweep struct {
	// Program is coremesh, as the user has typed it.
	Program string
	Parser  runflags.Parser
	// Flags are those of `coremesh run`, with lists for values.
	Flags     []runflags.Flag
	Variables []string // as NAME=LIST
	Pairs     []string // lists of names
	// Commands has one entry, or one for each group of cores.
	Commands []platform.Command
	// Stdin names a file. If it is empty, Input is used instead.
	Stdin string
	Input []byte
	// InputWithheld says that there is a pipe or a terminal which the guests cannot have.
	InputWithheld bool
	MaxOutput     sim.Size

	Metrics     []string // as NAME=REGEX
	Expect      []string
	SpeedUpFrom string
	Scaling     Scaling  // may be empty
	Budget      []string // lists of NAME=MOST

	budget budget
	grid   *grid
	reader *outputReader
	points []*point
}

// Prepare finds the mistakes that need no folder.
func (s *Sweep) Prepare() (err error) {
	if s.Scaling != "" && s.Scaling != Strong && s.Scaling != Weak {
		return fmt.Errorf("unknown scaling %q: use %s or %s", s.Scaling, Strong, Weak)
	}
	s.budget, err = parseBudget(s.Budget)
	if err != nil {
		return err
	}
	s.reader, err = newOutputReader(s)
	if err != nil {
		return err
	}
	s.grid, err = newGrid(s)
	if err != nil {
		return err
	}
	s.points, err = s.grid.points()
	if err != nil {
		return err
	}
	for i, p := range s.points {
		chip, _, _, err := s.Parser.Parse(p.flags)
		if err == nil && len(s.Commands) == 1 {
			err = chip.CheckUses(s.Commands[0])
		}
		if err != nil {
			return s.atPoint(p, err)
		}
		p.index, p.cores = i, chip.AllCores()
		p.parameters = slices.DeleteFunc(p.parameters, func(p runs.Parameter) bool { return p.Name == runs.CoresParameter })
		p.parameters = append(p.parameters, runs.Parameter{Name: runs.CoresParameter, Value: strconv.Itoa(chip.CoreCount())})
	}
	return nil
}

// columns returns the parameters that tell the points apart, and always the number of cores.
func (s *Sweep) columns() []string {
	names := slices.Concat(s.grid.names())
	if !slices.Contains(names, runs.CoresParameter) {
		names = append(names, runs.CoresParameter)
	}
	return names
}

func (s *Sweep) label(p *point) string { return p.parameters.Only(s.columns()).String() }

func (s *Sweep) atPoint(p *point, err error) error {
	if len(s.points) == 1 {
		return err
	}
	return fmt.Errorf("at %s: %w", s.label(p), err)
}

// Plan compiles the programs, and returns a spec for each point.
func (s *Sweep) Plan(ctx context.Context, folder *runs.Folder) ([]*runs.Spec, error) {
	planner := runs.NewPlanner(folder, s.Parser)
	stdins := map[string]runs.Blob{}
	var specs []*runs.Spec
	for _, p := range s.points {
		commands := s.commandsAt(p)
		p.stdin = p.parameters.Filler()(s.Stdin)
		request := runs.Request{Flags: p.flags, Program: commands[0].Program, Args: commands[0].Args, MaxOutput: s.MaxOutput}
		if len(commands) > 1 {
			request.Commands = commands
		}
		var known bool
		var err error
		request.Stdin, known = stdins[p.stdin]
		if !known {
			request.Stdin, err = s.keepStdin(folder, p.stdin)
			if err != nil {
				return nil, err
			}
			stdins[p.stdin] = request.Stdin
		}
		if p.stdin == "" && request.Stdin != "" {
			p.stdin = folder.ShownPath(request.Stdin)
		}
		spec, err := planner.Plan(request)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			return nil, err
		}
		specs = append(specs, spec)
	}
	return specs, nil
}

func (s *Sweep) commandsAt(p *point) (commands []platform.Command) {
	fill := p.parameters.Filler()
	for _, c := range s.Commands {
		filled := platform.Command{Program: fill(c.Program)}
		for _, arg := range c.Args {
			filled.Args = append(filled.Args, fill(arg))
		}
		commands = append(commands, filled)
	}
	return commands
}

// inputs returns the variables that tell series apart and reach the program, whose problem they may therefore change.
func (s *Sweep) inputs() []string {
	given := s.title() + "\n" + s.Stdin
	for _, flag := range s.Flags {
		if flag.Name == "env" || flag.Name == "root" {
			given += "\n" + flag.Value
		}
	}
	names, _ := s.grid.names()
	return slices.DeleteFunc(names, func(name string) bool {
		return s.grid.axes[s.grid.index(name)].flag != "" || !strings.Contains(given, "{"+name+"}")
	})
}

func (s *Sweep) keepStdin(folder *runs.Folder, path string) (_ runs.Blob, err error) {
	content := s.Input
	if path != "" {
		content, err = runs.ReadInputFile(path)
		if err != nil {
			return "", fmt.Errorf("--stdin: %w", err)
		}
	}
	if len(content) == 0 {
		return "", nil
	}
	return folder.Keep(content)
}

// Report writes the folder's files and the table. It returns the number of points that failed.
func (s *Sweep) Report(ctx context.Context, folder *runs.Folder, finished []*runs.Run, out io.Writer) (failed int, err error) {
	if err := runs.Each(len(s.points), func(i int) error { return s.reader.read(s.points[i], finished[i]) }); err != nil {
		return 0, err
	}
	var labels []string
	for _, p := range s.points {
		labels = append(labels, s.label(p))
	}
	links, err := folder.Link(labels, finished)
	if err != nil {
		return 0, err
	}
	for i, p := range s.points {
		p.label, p.folder, p.shownPath = labels[i], links[i], filepath.Join(folder.Name, links[i])
	}
	a := s.analyse()
	var entries []runs.Entry
	for _, p := range s.points {
		if p.failure != "" {
			failed++
		}
		entry := runs.Entry{Parameters: p.parameters, Folder: p.folder, HasResult: p.outcome != "", Failure: p.failure}
		if baseline := p.baseline(); baseline != nil {
			entry.Baseline, entry.Weak = baseline.folder, a.kind == Weak
		}
		entries = append(entries, entry)
	}
	if err := a.writeFiles(ctx, folder); err != nil {
		return 0, err
	}
	if err := folder.Publish(entries); err != nil {
		return 0, err
	}
	_, err = io.WriteString(out, a.text())
	return failed, err
}

func (s *Sweep) title() string {
	var commands []string
	for _, c := range s.Commands {
		commands = append(commands, strings.TrimSpace(c.Program+" "+strings.Join(c.Args, " ")))
	}
	return strings.Join(commands, " : ")
}
