package fuzz

import (
	"bytes"
	"debug/elf"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/tools/cc"
)

// runProgram loads and runs a file, and so reads its symbols, lines and frames for the
// report, the trace and the measured function.
func runProgram(t testing.TB, path string) (*platform.Result, error) {
	chip := platform.NewChip(1)
	chip.Cores[0].RAM = 128 * sim.KiB
	job := platform.Job{Program: path, Threads: 1, Engine: platform.EngineClosure}
	// A core that slides through empty memory comes to no place where the first limit acts.
	job.Limits = machine.Limits{Instructions: 1000, Timeout: 3 * time.Second}
	job.IO.Root = t.TempDir()
	job.Trace = platform.Trace{Path: filepath.Join(job.IO.Root, "trace"), Period: sim.Nanosecond}
	job.Measure.Functions = []string{"main"}
	result, err := platform.Run(t.Context(), chip, job)
	if err != nil {
		return platform.Run(t.Context(), chip, platform.Job{Program: path, Limits: job.Limits, IO: job.IO})
	}
	return result, err
}

// bareFlags link a program without a library, into a small file.
func bareFlags() []string {
	return []string{"-nostdlib", "-Wl,--defsym=__stack_size=4096", "-Wl,-e,main,-z,max-page-size=16,-z,common-page-size=16"}
}

func buildTiny(t testing.TB, isa string, flags ...string) string {
	return build(t, isa, "tiny.c", append(flags, bareFlags()...)...)
}

func TestDebugInformationThatEndsWithinANumber(t *testing.T) {
	content := read(t, buildTiny(t, "rv32"))
	file, err := elf.NewFile(bytes.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	entries := file.Section(".debug_info")
	content[entries.Offset+entries.Size-1] = 0x80
	Check(t, content, func(t *testing.T, path string) {
		if result, err := runProgram(t, path); err != nil || !strings.Contains(result.Report, "at tiny.c:") {
			t.Errorf("got %+v (%v)", result, err)
		}
	})
}

func FuzzProgram(f *testing.F) {
	samples := [][]byte{read(f, buildTiny(f, "rv32", "-DFIRMWARE", "-gdwarf-4", "-gz"))}
	for _, target := range cc.Targets() {
		path := buildTiny(f, target.ISA)
		if result, err := runProgram(f, path); err != nil || !strings.Contains(result.Report, "at tiny.c:") {
			f.Fatalf("the intact program for %s gives %+v (%v)", target.ISA, result, err)
		}
		samples = append(samples, read(f, path))
	}
	File(f, samples, cases(600), func(t *testing.T, path string) {
		if result, err := runProgram(t, path); (result == nil) == (err == nil) {
			t.Errorf("got the result %+v and the error %v", result, err)
		}
	})
}
