package worksteal_test

import (
	"cmp"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/examples"
	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/tools/cc"
)

var (
	large  = flag.Bool("large", false, "also measure 256 cores")
	trials = flag.Int("trials", 240, "the number of seeded runs")
)

func isas() []string { return []string{"rv32", "rv64", "mips", "or1k", "arm"} }

// resolve builds an example, or a file of testdata.
func resolve(program, isa string) (string, error) {
	toolchain, err := cc.New(cmp.Or(isa, cc.DefaultISA))
	if err != nil {
		return "", err
	}
	if source, ok := examples.Source(program); ok {
		return toolchain.BuildSource(program, source)
	}
	return toolchain.Build(filepath.Join("testdata", program))
}

// builds remembers what resolve has returned, since many runs share a program.
type builds map[[2]string]string

func (b builds) resolve(program, isa string) (path string, err error) {
	key := [2]string{program, isa}
	if b[key] == "" {
		b[key], err = resolve(program, isa)
	}
	return b[key], err
}

// record is all that a run leaves, but for what the host spent.
type record struct {
	*platform.Result
	output string
}

func run(t *testing.T, chip platform.Chip, job platform.Job) record {
	t.Helper()
	var output strings.Builder
	job.IO.Stdout, job.IO.Stderr, job.Threads = &output, &output, cmp.Or(job.Threads, 1)
	job.Limits.Time = 10 * sim.Second
	if job.Resolve == nil {
		job.Resolve = resolve
	}
	result, err := platform.Run(t.Context(), chip, job)
	if err != nil {
		t.Fatal(err)
	}
	result.Host = machine.HostResult{}
	return record{result, output.String()}
}

// example runs one that must find its own answer correct.
func example(t *testing.T, chip platform.Chip, name string, args ...string) record {
	t.Helper()
	r := run(t, chip, platform.Job{Program: name, Args: args})
	if r.ExitCode != 0 || !strings.HasSuffix(r.output, ": correct\n") {
		t.Fatalf("%s %v: exit %d after %q: %s", name, args, r.ExitCode, r.output, r.Report)
	}
	return r
}

func chipOf(groups ...platform.CoreGroup) platform.Chip {
	chip := platform.NewChip(1)
	chip.Cores = groups
	return chip
}

func papersChip(t *testing.T) platform.Chip {
	t.Helper()
	chip, err := platform.ReadFile("bernard")
	if err != nil {
		t.Fatal(err)
	}
	return chip
}

func writeFile(t *testing.T, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}
