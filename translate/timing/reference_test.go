package timing_test

import (
	"crypto/sha256"
	"debug/elf"
	"encoding/hex"
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/internal/csvtest"
	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/sim"
)

// A measurement is what one kernel took on one core's RTL; see testdata/README.md.
type measurement struct {
	core, kernel         string
	program              string // the path of the ELF file
	heldOut              bool
	cycles, instructions uint64
	checksum, digest     string
}

func readMeasurements(t *testing.T) []measurement {
	t.Helper()
	count := func(text string) uint64 {
		n, err := strconv.ParseUint(text, 10, 64)
		if err != nil {
			t.Fatal(err)
		}
		return n
	}
	var all []measurement
	for _, row := range csvtest.Rows(t, "testdata/measured.csv") {
		all = append(all, measurement{
			core: row[0], kernel: row[2], program: filepath.Join("testdata", row[1], row[2]+".elf"), heldOut: row[3] == "heldout",
			cycles: count(row[4]), instructions: count(row[5]), checksum: row[6], digest: row[7],
		})
	}
	return all
}

// simulate runs the kernel, with settings such as "cores.model=ibex", and returns the cycles of
// the measured span. The test fails unless the code, its checksum and its count of instructions
// are those of the RTL's run.
func (m measurement) simulate(t *testing.T, engine platform.Engine, settings ...string) uint64 {
	t.Helper()
	if digest := digestLoadedBytes(t, m.program); digest != m.digest {
		t.Fatalf("%s has the digest %s, but %s was measured: restore the file, or measure it again", m.program, digest, m.digest)
	}
	var stdout strings.Builder
	job := platform.Job{Program: m.program, Engine: engine, Threads: 1, Measure: machine.Measure{Functions: []string{"kernel"}}}
	job.IO.Stdout = &stdout
	result, err := platform.Run(t.Context(), kernelBoard(t, settings), job)
	if err != nil {
		t.Fatal(err)
	}
	if result.ExitCode != 0 || stdout.String() != m.checksum+"\n" {
		t.Fatalf("%s: exit code %d after %q, want 0 after %s; the report is %q", m.program, result.ExitCode, &stdout, m.checksum, result.Report)
	}
	span := result.Regions[0]
	if span.Instructions != m.instructions {
		t.Fatalf("%s: %d instructions, but %s retired %d", m.program, span.Instructions, m.core, m.instructions)
	}
	return uint64(span.Time / sim.Nanosecond) // the board's cycle
}

func kernelBoard(t *testing.T, settings []string) platform.Chip {
	t.Helper()
	board := platform.NewDescription(1)
	if err := board.ReadFile("testdata/board.toml"); err != nil {
		t.Fatal(err)
	}
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		if err := board.Set(key, value, setting); err != nil {
			t.Fatal(err)
		}
	}
	chip, err := board.Chip()
	if err != nil {
		t.Fatal(err)
	}
	return chip
}

func digestLoadedBytes(t *testing.T, path string) string {
	t.Helper()
	file, err := elf.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	digest := sha256.New()
	for _, segment := range file.Progs {
		if segment.Type != elf.PT_LOAD {
			continue
		}
		if _, err := io.Copy(digest, segment.Open()); err != nil {
			t.Fatal(err)
		}
	}
	return hex.EncodeToString(digest.Sum(nil)[:8])
}

func TestKernelsComputeWhatTheRTLDid(t *testing.T) {
	for _, m := range readMeasurements(t) {
		t.Run(m.core+"/"+m.kernel, func(t *testing.T) {
			if cycles := m.simulate(t, platform.EngineAuto); cycles != m.instructions {
				t.Errorf("an ideal core takes %d cycles for %d instructions", cycles, m.instructions)
			}
		})
	}
}
