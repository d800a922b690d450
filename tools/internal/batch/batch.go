// Package batch runs the programs and cases of a TOML file, and checks what they do. A
// program that fails in any way fails alone.
package batch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/coremesh/coremesh/internal/outfile"
	"github.com/coremesh/coremesh/tools/cc"
	"github.com/coremesh/coremesh/tools/internal/runflags"
	"github.com/coremesh/coremesh/tools/internal/runs"
)

// Kind names a batch's folder.
const Kind = "batch"

const fileFormat = "1"

// Batch is a batch file, as a list of runs.
type Batch struct {
	// TrustBuilds lets builds see all that the user does.
	TrustBuilds bool
	// Jobs is the most builds or checkers at a time; by default, one for each core.
	Jobs int

	document *document
	parser   runflags.Parser
	notes    io.Writer
	rows     []*row
	// named has the programs that cases and platforms name, by path.
	named map[string]*program
	// buildInputs are for every program.
	buildInputs []string
}

// row is one program in one variant of a case.
type row struct {
	*variant
	program *program
	verdict
}

// Read finds every mistake in the file that it can before anything is built, and may return a batch
// with it. The results will go to the folder out. Long waits are explained in notes.
func Read(path, out string, parser runflags.Parser, notes io.Writer) (*Batch, error) {
	d, err := readDocument(path)
	if err != nil {
		return nil, err
	}
	if runs.IsFolder(out) {
		d.results = outfile.RealPath(out)
	}
	b, keys := &Batch{document: d, parser: parser, notes: notes, named: map[string]*program{}}, d.root.byKey
	if format := keys["format"]; format != nil && format.text() != fileFormat {
		format.failf("this coremesh reads format %s, not %q: use a newer one", fileFormat, format.Text)
	}
	d.root.allow("format", "defaults", "programs", "case", "build_inputs")
	b.buildInputs = keys["build_inputs"].paths()
	defaults := &node{}
	for _, table := range keys["defaults"].tables() {
		defaults = table
		if table != keys["defaults"] {
			table.failf("is one table: write it as [defaults]")
		}
	}
	programs := b.readAllPrograms(keys["programs"])
	crossed, labels, uses := false, map[[2]string]bool{}, map[string]int{}
	for i, table := range keys["case"].tables() {
		c := readCase(defaults, table, parser)
		crossed = crossed || c.program == ""
		if c.name == "" {
			c.name = c.defaultName(i, uses)
		}
		for _, v := range c.variants(parser) {
			for _, p := range b.programsFor(v, programs) {
				if labels[[2]string{p.name, v.label()}] {
					table.failf("%q comes twice: give each case a name of its own", v.label())
				}
				labels[[2]string{p.name, v.label()}], b.rows = true, append(b.rows, &row{variant: v, program: p})
			}
			if len(b.rows) > runs.MaxRuns {
				return b, fmt.Errorf("%s makes more than %d runs: split it", path, runs.MaxRuns)
			}
		}
	}
	if d.mistake == nil && len(b.rows) == 0 {
		return b, fmt.Errorf("%s has nothing to run: add a [[case]]", path)
	} else if len(programs) > 0 && !crossed {
		keys["programs"].failf("every case names its own program, so these would never run: add a case that does not")
	}
	return b, d.mistake
}

func (b *Batch) readAllPrograms(list *node) (programs []*program) {
	taken := map[string]bool{}
	for _, table := range list.tables() {
		for _, p := range readPrograms(table, b.buildInputs) {
			if taken[p.name] {
				p.name = b.relative(p.path)
			}
			if taken[p.name] {
				table.failf("%s is matched twice: narrow the globs", p.path)
			}
			taken[p.name], programs = true, append(programs, p)
		}
	}
	return programs
}

func (b *Batch) programsFor(v *variant, programs []*program) []*program {
	switch needsOne := slices.ContainsFunc(v.sources, func(s runs.Source) bool { return s.Program == "" }); {
	case v.program != "":
		return []*program{b.namedProgram(v.program)}
	case !needsOne:
		return []*program{b.namedProgram(v.sources[0].Program)}
	case len(programs) == 0:
		v.table.failf(`nothing to run: give the case a program, or add [[programs]] with a glob`)
	}
	return programs
}

func (b *Batch) namedProgram(path string) *program {
	if b.named[path] == nil {
		b.named[path] = &program{name: b.relative(path), path: path, recipe: recipe{inputs: b.buildInputs}}
	}
	return b.named[path]
}

// relative names a file as the batch file would, wherever that lies.
func (b *Batch) relative(path string) string {
	if name, err := filepath.Rel(filepath.Dir(b.document.path), path); err == nil && (strings.ContainsAny(path, "./") || isFile(path)) {
		return name
	}
	return path
}

// Plan builds the programs. It returns a spec for each row, or nil where the build has failed.
func (b *Batch) Plan(ctx context.Context, folder *runs.Folder) ([]*runs.Spec, error) {
	builder := &builder{
		folder: folder, extensions: b.parser.Extensions, trusted: b.TrustBuilds, jobs: b.Jobs,
		bySource: map[buildKey]*build{}, tools: map[string]*toolset{}, toolchains: map[string]*cc.Toolchain{},
	}
	needs := make([]map[runs.Source]*build, len(b.rows))
	for i, r := range b.rows {
		needs[i] = map[runs.Source]*build{}
		for _, source := range r.sources {
			p := r.program
			if source.Program != "" {
				p = b.namedProgram(source.Program)
			}
			needs[i][runs.Source{Program: p.path, ISA: source.ISA}] = builder.request(p, source.ISA)
		}
	}
	builder.view = newView(append(slices.Collect(maps.Keys(b.document.read)), folder.Path), builder.builds)
	for _, one := range builder.builds {
		if one.home != "" && outfile.Contains(one.home, folder.Path) && outfile.Contains(folder.Path, one.path) {
			return nil, fmt.Errorf("%s is among the programs: give --out a new folder", folder.Name)
		}
	}
	if err := builder.buildAll(ctx, b.notes); err != nil {
		return nil, err
	}
	planner, specs := runs.NewPlanner(folder, b.parser), make([]*runs.Spec, len(b.rows))
	staged := map[*testCase]runs.Request{}
	for i, r := range b.rows {
		inputs, known := staged[r.testCase]
		var err error
		if !known {
			inputs, err = r.stage(folder)
			if err != nil {
				return nil, err
			}
			staged[r.testCase] = inputs
		}
		request := r.request
		request.Program, request.Stdin, request.Root = r.program.path, inputs.Stdin, inputs.Root
		request.Resolve = func(source runs.Source) (string, error) {
			made := needs[i][source]
			if made.err != nil {
				r.details = made.log
				return "", errors.New(made.failure())
			}
			return made.elf, nil
		}
		specs[i], err = planner.Plan(request)
		if errors.Is(err, runs.ErrUnwritable) {
			return nil, err
		} else if err != nil {
			r.status, r.problems = statusError, []string{err.Error()}
		}
	}
	return specs, nil
}

// stage returns a request with only the case's standard input and root.
func (c *testCase) stage(folder *runs.Folder) (r runs.Request, err error) {
	if len(c.stdin) > 0 {
		r.Stdin, err = folder.Keep(c.stdin)
	}
	if err == nil && c.inputs != nil {
		r.Root, err = folder.Stage(c.inputs)
	}
	return r, err
}
