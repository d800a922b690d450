package platform_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/tools/cc"
)

// build compiles a file of testdata as `coremesh cc` does.
func build(t *testing.T, name string, flags ...string) string {
	t.Helper()
	return buildWith(t, "rv32", name, flags...)
}

func buildWith(t *testing.T, isa, name string, flags ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	toolchain, err := cc.New(isa)
	if err != nil {
		t.Fatal(err)
	}
	path, err := toolchain.BuildSource(filepath.Base(name), text, flags...)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// describe takes settings as --set does.
func describe(extensions platform.Extensions, cores int, settings ...string) (platform.Chip, error) {
	d := extensions.NewDescription(cores)
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		if err := d.Set(key, value, "--set"); err != nil {
			return platform.Chip{}, err
		}
	}
	return d.Chip()
}

// record is all that a run leaves, but for what the host spent.
type record struct {
	*platform.Result
	stdout string
}

func run(t *testing.T, chip platform.Chip, job platform.Job) record {
	t.Helper()
	var stdout strings.Builder
	job.IO.Stdin, job.IO.Stdout = strings.NewReader("input"), &stdout
	result, err := platform.Run(t.Context(), chip, job)
	if err != nil {
		t.Fatal(err)
	}
	result.Host = machine.HostResult{}
	return record{result, stdout.String()}
}

// runEverywhere returns what both engines, and one thread and several, must agree on.
func runEverywhere(t *testing.T, chip platform.Chip, job platform.Job) record {
	t.Helper()
	job.Threads = 1
	first := run(t, chip, job)
	job.Threads = 3
	for _, job.Engine = range []platform.Engine{platform.EngineAuto, platform.EngineClosure} {
		if r := run(t, chip, job); !reflect.DeepEqual(r, first) {
			t.Fatalf("%s on 3 threads: %q, %+v\non 1 thread: %q, %+v", job.Engine, r.stdout, r.Result.Result, first.stdout, first.Result.Result)
		}
	}
	return first
}

func (r record) expect(t *testing.T, exitCode int, stdout string, phrases ...string) {
	t.Helper()
	if r.ExitCode != exitCode || r.stdout != stdout {
		t.Errorf("exit code %d after %q, want %d after %q; the report is %q", r.ExitCode, r.stdout, exitCode, stdout, r.Report)
	}
	for _, phrase := range phrases {
		if !strings.Contains(r.Report, phrase) {
			t.Errorf("the report lacks %q:\n%s", phrase, r.Report)
		}
	}
}
