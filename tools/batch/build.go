package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/coremesh/coremesh/tools/cc"
	"github.com/coremesh/coremesh/tools/runs"
)

// ResolveCommand is the hidden command of coremesh that takes a program and an ISA, and
// prints the path of the ELF file that `coremesh run` would use.
const ResolveCommand = "resolve"

// build is one program for one instruction set.
type build struct {
	*program
	isa      string
	workshop string

	elf, log string
	err      error
}

// builder compiles in other processes, under limits, so that no source can stop the batch.
type builder struct {
	folder    *runs.Folder
	simulator string
	builds    []*build
	bySource  map[buildKey]*build
	// tools has, for each ISA, a folder with coremesh and mpicc.
	tools map[string]string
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
	if b.simulator, err = b.folder.Simulator(); err != nil {
		return err
	}
	var labels []string
	for _, one := range b.builds {
		labels = append(labels, one.name+" "+one.isa)
		if isa := cmp.Or(one.isa, cc.DefaultISA); one.needsCompiler() && b.tools[isa] == "" {
			if err := b.prepareTools(isa, notes); err != nil {
				return err
			}
		}
	}
	names := runs.FileNames(labels)
	return runs.Each(len(b.builds), func(i int) error {
		one := b.builds[i]
		// The path shows in an ELF file, so it is the same in every call.
		one.workshop = filepath.Join(b.folder.Store().Scratch, "builds", names[i])
		if one.err = b.make(ctx, one); runs.IsDiskFailure(one.err) {
			return b.folder.Unwritable(one.err)
		}
		return ctx.Err()
	})
}

func (p *program) needsCompiler() bool {
	return !isFile(p.path) || filepath.Ext(p.path) == ".c" || p.recipe.command != ""
}

// prepareTools also builds the libraries, which no program's time limit should pay for.
func (b *builder) prepareTools(isa string, notes io.Writer) error {
	toolchain, err := cc.New(isa)
	if err != nil {
		return err
	}
	if err := toolchain.Run([]string{"-show"}, io.Discard, notes); err != nil {
		return err
	}
	tools := filepath.Join(b.folder.Store().Scratch, "tools", isa)
	b.tools[isa] = tools
	return b.folder.Unwritable(cmp.Or(
		os.MkdirAll(tools, 0o777),
		os.Symlink(b.simulator, filepath.Join(tools, "coremesh")),
		os.WriteFile(filepath.Join(tools, "mpicc"), []byte("#!/bin/sh\nexec coremesh cc --isa "+isa+" \"$@\"\n"), 0o777)))
}

func (b *builder) make(ctx context.Context, one *build) (err error) {
	r, isa := one.recipe, cmp.Or(one.isa, cc.DefaultISA)
	c := command{timeout: cmp.Or(r.timeout, defaultBuildTimeout), env: []string{"SOURCE_DATE_EPOCH=0"}}
	switch {
	case !one.needsCompiler():
		one.elf = one.path
		return nil
	case r.command != "":
		one.elf, c.folder, c.args = filepath.Join(one.workshop, r.product), one.workshop, []string{"/bin/sh", "-c", r.command}
		// Whatever was built before the folder came here is out of date.
		c.env = append(c.env, "PATH="+b.tools[isa]+":"+os.Getenv("PATH"), "CC=mpicc", "MPICC=mpicc", "MAKEFLAGS=-B", "COREMESH_ISA="+isa)
		err = one.copySources()
	case one.isFolder() || len(r.cflags)+len(r.extraSources) > 0:
		one.elf = filepath.Join(one.workshop, "program.elf")
		c.folder, c.args, err = one.compilation()
		c.args = append([]string{b.simulator, "cc", "--isa", isa}, c.args...)
	default:
		c.args = []string{b.simulator, runs.WorkerCommand, ResolveCommand, "--", one.path, one.isa}
	}
	if err != nil {
		return err
	}
	one.log, err = c.run(ctx)
	if one.log = strings.ReplaceAll(one.log, one.workshop+"/", ""); err != nil {
		return err
	}
	if one.elf == "" {
		one.elf, one.log = strings.TrimSuffix(one.log, "\n"), ""
	}
	if !isFile(one.elf) {
		return fmt.Errorf("it left no file %s", r.product)
	}
	return nil
}

// copySources leaves the program's own folder as it is.
func (one *build) copySources() error {
	if err := os.MkdirAll(one.workshop, 0o777); err != nil {
		return err
	}
	if !one.isFolder() {
		content, err := os.ReadFile(one.path)
		return cmp.Or(err, os.WriteFile(filepath.Join(one.workshop, filepath.Base(one.path)), content, 0o666))
	}
	if strings.HasPrefix(one.workshop, absolute(one.path)+"/") {
		return errors.New("the program's folder holds the results: give --out a folder outside it")
	}
	err := os.CopyFS(one.workshop, os.DirFS(one.path))
	if filepath.IsLocal(one.recipe.product) {
		os.Remove(one.elf)
	}
	return err
}

// compilation returns the arguments of `coremesh cc`, and the folder for them.
func (one *build) compilation() (folder string, args []string, err error) {
	folder, sources := filepath.Dir(one.path), []string{one.path}
	if one.isFolder() {
		patterns := one.recipe.sources
		if folder, sources = one.path, nil; patterns == nil {
			patterns = []string{"*.c"}
		}
		for _, pattern := range patterns {
			sources = append(sources, glob(folder, pattern)...)
		}
		if len(sources) == 0 {
			return "", nil, fmt.Errorf("no source matches %s", strings.Join(patterns, " or "))
		}
	}
	args = []string{"-O2", "-g", "-ffile-prefix-map=" + absolute(folder) + "=.", "-I.", "-o", one.elf}
	slices.Sort(sources)
	for _, source := range slices.Compact(sources) {
		relative, _ := filepath.Rel(folder, source)
		args = append(args, "./"+relative) // never an option
	}
	for _, source := range one.recipe.extraSources {
		if args = append(args, "-I"+filepath.Dir(source)); filepath.Ext(source) != ".h" {
			args = append(args, source)
		}
	}
	return folder, append(args, one.recipe.cflags...), os.MkdirAll(one.workshop, 0o777)
}

func absolute(path string) string {
	path, _ = filepath.Abs(path)
	return path
}

// failure names the compiler's first complaint, if it has one.
func (one *build) failure() string {
	for _, sign := range []string{"error: ", "undefined reference", "multiple definition", "out of memory", "coremesh: ", "*** "} {
		for line := range strings.Lines(one.log) {
			if strings.Contains(line, sign) && !strings.HasPrefix(line, "collect2") {
				return "the build failed: " + strings.TrimSpace(strings.TrimPrefix(line, "coremesh: "))
			}
		}
	}
	return fmt.Sprintf("the build failed: %v", one.err)
}
