package mpi_test

import (
	"log"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/machine/semihost"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/tools/cc"
)

func allISAs() (isas []string) {
	for _, target := range cc.Targets() {
		isas = append(isas, target.ISA)
	}
	return isas
}

func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("mostly drives outside tools")
	}
}

func toolchain(t *testing.T, isa string) *cc.Toolchain {
	t.Helper()
	toolchain, err := cc.New(isa)
	if err != nil {
		t.Fatal(err)
	}
	return toolchain
}

// built is the folder in which the tests share their programs.
var built string

func TestMain(m *testing.M) {
	var err error
	built, err = os.MkdirTemp("", "mpi-test-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(built)
	m.Run()
}

func build(t *testing.T, pattern string) (elf string) {
	t.Helper()
	return buildFor(t, cc.DefaultISA, pattern)
}

// buildFor compiles the sources that a pattern names. Calls keep their own lines,
// which a tail call would lose.
func buildFor(t *testing.T, isa, pattern string) (elf string) {
	t.Helper()
	elf = filepath.Join(built, isa+"-"+url.PathEscape(pattern))
	if _, err := os.Stat(elf); err == nil {
		return elf
	}
	return compile(t, isa, elf, append(sources(t, pattern), "-O1", "-g", "-Wall", "-Werror", "-lm")...)
}

// compile returns elf. The first argument is a source, which tells the language.
func compile(t *testing.T, isa, elf string, args ...string) string {
	t.Helper()
	var messages strings.Builder
	language, _ := cc.LanguageOf(args[0])
	if err := toolchain(t, isa).RunAs(language, append(args, "-o", elf), &messages, &messages); err != nil {
		t.Fatalf("%v\n%s", err, &messages)
	}
	return elf
}

func sources(t *testing.T, pattern string) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join("testdata", pattern))
	if err != nil || len(files) == 0 {
		t.Fatalf("no sources match %s: %v", pattern, err)
	}
	return files
}

// setup is a chip and a job, for options to adjust.
type setup struct {
	platform.Chip
	platform.Job
}

type option func(*setup)

func ideal(s *setup)      { s.NoC.Topology = "ideal" }
func unbuffered(s *setup) { s.MPIP.Unbuffered = true }

func seeded(seed uint64) option { return func(s *setup) { s.Seed = seed } }

// mix gives the ranks some instruction sets in turn, each with its own build of a program.
func mix(t *testing.T, pattern string, isas ...string) option {
	return func(s *setup) {
		groups := make([]platform.CoreGroup, s.CoreCount())
		for rank := range groups {
			groups[rank] = platform.CoreGroup{Count: 1, Program: buildFor(t, isas[rank%len(isas)], pattern), Args: s.Args}
		}
		s.Cores = groups
	}
}

type outcome struct {
	*platform.Result
	output string
}

func run(t *testing.T, elf string, ranks int, args []string, options ...option) outcome {
	t.Helper()
	var output strings.Builder
	s := setup{platform.NewChip(ranks), platform.Job{
		Program: elf, Args: args, IO: semihost.Config{Stdout: &output, Stderr: &output, Root: t.TempDir()},
		Limits: machine.Limits{Timeout: 10 * time.Minute},
	}}
	for _, adjust := range options {
		adjust(&s)
	}
	result, err := platform.Run(t.Context(), s.Chip, s.Job)
	if err != nil {
		t.Fatal(err)
	}
	return outcome{result, output.String()}
}

// diagnosis returns all that the user would be told.
func (o outcome) diagnosis() string {
	return strings.Join(append(o.Warnings, o.Report), "\n")
}

// clean fails the test unless the run ended well, with no diagnosis.
func (o outcome) clean(t *testing.T) outcome {
	t.Helper()
	if o.ExitCode != 0 || o.diagnosis() != "" {
		t.Fatalf("exit %d: %s\n%s", o.ExitCode, o.diagnosis(), o.output[max(0, len(o.output)-500):])
	}
	return o
}
