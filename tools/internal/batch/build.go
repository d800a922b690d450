package batch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/coremesh/coremesh/internal/outfile"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/tools/cc"
	"github.com/coremesh/coremesh/tools/internal/batch/sandbox"
	"github.com/coremesh/coremesh/tools/internal/runs"
)

// build is one program for one instruction set.
type build struct {
	*program
	isa      string
	workshop string
	tools    *toolset

	elf, log string
	err      error
}

// target returns the instruction set to compile for.
func (one *build) target() string { return cmp.Or(one.isa, cc.ISAFor(one.recipe.cflags)) }

// builder compiles in other processes, confined and under limits, so that no source can stop
// the batch or read what is not its own. It keeps no program in the cache, which other calls fill.
type builder struct {
	folder     *runs.Folder
	simulator  string
	extensions platform.Extensions
	builds     []*build
	bySource   map[buildKey]*build
	tools      map[string]*toolset      // by the folder of their runtime
	toolchains map[string]*cc.Toolchain // by instruction set and flags
	view       view
	// trusted builds are not confined.
	trusted bool
	jobs    int
}

type buildKey struct {
	program *program
	isa     string
}

func (b *builder) request(p *program, isa string) *build {
	key := buildKey{p, isa}
	if b.bySource[key] == nil {
		b.bySource[key] = &build{program: p, isa: isa}
		b.builds = append(b.builds, b.bySource[key])
	}
	return b.bySource[key]
}

// buildAll returns only the errors that are no program's fault.
func (b *builder) buildAll(ctx context.Context, notes io.Writer) (err error) {
	b.simulator, err = b.folder.Simulator()
	if err != nil {
		return err
	}
	var labels []string
	for _, one := range b.builds {
		labels = append(labels, one.name+" "+one.isa)
		if one.isCompiled() && !b.trusted {
			if err := sandbox.Check(); err != nil {
				return fmt.Errorf("this host cannot confine a build to its own sources (%w): if you trust every program, add --trust-builds", err)
			}
		}
		if !one.isELF() {
			if err := b.equip(ctx, one, notes); err != nil {
				return err
			}
		}
	}
	names := runs.FileNames(labels)
	return runs.EachAtMost(b.jobs, len(b.builds), func(i int) error {
		one := b.builds[i]
		// The path shows in an ELF file, so it is the same in every call.
		one.workshop = filepath.Join(b.folder.Store().Scratch, "builds", names[i])
		one.err = b.make(ctx, one)
		if runs.IsDiskFailure(one.err) {
			return b.folder.Unwritable(one.err)
		}
		return ctx.Err()
	})
}

func (b *builder) make(ctx context.Context, one *build) (err error) {
	if err := b.view.checkLinks(one.program); err != nil && !b.trusted {
		return err
	}
	r, isa := one.recipe, one.target()
	c := command{simulator: b.simulator, timeout: cmp.Or(r.timeout, defaultBuildTimeout)}
	switch {
	case one.isELF():
		one.elf = one.path
		return nil
	case !one.isCompiled():
		c.args = []string{b.simulator, runs.WorkerCommand, ResolveCommand, "--", one.path, one.isa}
		one.log, err = c.run(ctx)
		if err == nil {
			one.elf, one.log = strings.TrimSuffix(one.log, "\n"), ""
		}
		return err
	case r.command != "":
		one.elf, c.folder, c.args = filepath.Join(one.workshop, r.product), one.workshop, []string{"/bin/sh", "-c", r.command}
		// Whatever was built before the folder came here is out of date.
		c.env = []string{"CC=mpicc", "MPICC=mpicc", "CXX=mpicxx", "MPICXX=mpicxx", "FC=mpifort", "MPIFC=mpifort", "MAKEFLAGS=-B", "COREMESH_ISA=" + isa}
		err = one.copySources(b.view.marking)
	default:
		one.elf = filepath.Join(one.workshop, "program.elf")
		c.folder, c.args, err = one.compilation()
		c.args = append([]string{b.simulator, "cc", "--isa", isa}, c.args...)
	}
	if err != nil {
		return err
	}
	c.env = append(c.env, "SOURCE_DATE_EPOCH=0")
	if b.trusted {
		c.env = slices.Concat(os.Environ(), c.env, []string{"PATH=" + one.tools.folder + ":" + os.Getenv("PATH")})
	} else if err := b.confine(&c, one, one.tools); err != nil {
		return err
	}
	one.log, err = c.run(ctx)
	one.log = strings.ReplaceAll(one.log, one.workshop+"/", "")
	switch {
	case err != nil && !b.trusted && strings.Contains(one.log, "Permission denied"):
		one.log += "A build sees only its own sources, the toolchain and the batch file's build_inputs.\n"
	case err != nil:
	case !isFile(one.elf):
		return fmt.Errorf("it left no file %s", r.product)
	case !b.trusted && !outfile.Contains(one.workshop, one.elf):
		return fmt.Errorf("%s leads out of the build's folder", r.product)
	}
	return err
}

// confine puts a build's command into a sandbox.
func (b *builder) confine(c *command, one *build, tools *toolset) error {
	temporary := filepath.Join(b.folder.Store().Scratch, "temporary", filepath.Base(one.workshop))
	policy := sandbox.Policy{
		Readable: slices.Concat(tools.readable, b.view.sources(one.program)),
		Writable: []string{one.workshop, temporary, os.DevNull},
	}
	var encoded bytes.Buffer
	c.args = append([]string{b.simulator, runs.WorkerCommand, ConfineCommand, "--"}, c.args...)
	c.stdin, c.env = &encoded, slices.Concat(tools.env, c.env, []string{"HOME=" + temporary, "TMPDIR=" + temporary})
	return cmp.Or(policy.Encode(&encoded), os.MkdirAll(temporary, 0o777))
}

// copySources leaves the program's own folder as it is. A link is copied as a link.
func (one *build) copySources(hidden secrets) error {
	if err := os.MkdirAll(one.workshop, 0o777); err != nil {
		return err
	}
	if !one.isFolder() {
		if !isFile(one.path) {
			return errors.New("it is neither a file nor a folder")
		}
		content, err := os.ReadFile(one.path)
		return cmp.Or(err, os.WriteFile(filepath.Join(one.workshop, filepath.Base(one.path)), content, 0o666))
	}
	if err := os.CopyFS(one.workshop, hidden.censor(one.path)); err != nil {
		return err
	}
	workshop, err := os.OpenRoot(one.workshop) // the product's path may pass through a link
	if err != nil {
		return err
	}
	workshop.Remove(one.recipe.product)
	return workshop.Close()
}

// compilation returns the arguments of `coremesh cc`, and the folder for them.
func (one *build) compilation() (folder string, args []string, err error) {
	folder, sources := one.folder(), []string{one.path}
	if one.isFolder() {
		patterns := one.recipe.sources
		sources = nil
		if patterns == nil {
			patterns = []string{"*.c"}
		}
		for _, pattern := range patterns {
			sources = append(sources, glob(folder, pattern)...)
		}
		if len(sources) == 0 && one.recipe.sources == nil {
			sources = slices.DeleteFunc(glob(folder, "*"), func(path string) bool { return !cc.IsSource(path) })
		}
		if len(sources) == 0 {
			return "", nil, fmt.Errorf("no source matches %s", strings.Join(patterns, " or "))
		}
	}
	// For a lone file, these make the ELF file that `coremesh run` does.
	args = []string{"-O2", "-pipe", "-ffile-prefix-map=" + absolute(folder) + "=.", "-fdebug-prefix-map=" + absolute(folder) + "=.", "-o", one.elf}
	lone := !one.isFolder() && len(one.recipe.cflags)+len(one.recipe.extraSources) == 0
	if !lone {
		args = append(args, "-I.")
	}
	slices.Sort(sources)
	sources = slices.Compact(sources)
	all := slices.Concat(sources, one.recipe.extraSources)
	if slices.ContainsFunc(all, isFortran) {
		args = append(args, "-J", one.workshop)
	}
	for _, source := range one.recipe.extraSources {
		args = append(args, "-I"+filepath.Dir(source))
	}
	for _, source := range slices.DeleteFunc(cc.InModuleOrder(all), cc.IsHeader) {
		if slices.Contains(sources, source) {
			source, _ = filepath.Rel(folder, source)
		}
		if !filepath.IsAbs(source) && (!lone || strings.IndexAny(source, "-@") == 0) {
			source = "./" + source // never an option
		}
		args = append(args, source)
	}
	return folder, append(args, one.recipe.cflags...), os.MkdirAll(one.workshop, 0o777)
}

func isFortran(path string) bool {
	language, _ := cc.LanguageOf(path)
	return language == cc.Fortran
}

// failure names the compiler's first complaint, if it has one.
func (one *build) failure() string {
	for _, sign := range []string{"error: ", "Error: ", "undefined reference", "multiple definition", "out of memory", "coremesh: ", "*** "} {
		for line := range strings.Lines(one.log) {
			if strings.Contains(line, sign) && !strings.HasPrefix(line, "collect2") {
				return "the build failed: " + strings.TrimSpace(strings.TrimPrefix(line, "coremesh: "))
			}
		}
	}
	return fmt.Sprintf("the build failed: %v", one.err)
}
