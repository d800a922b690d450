package semihost_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/machine/semihost"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/sim"
)

// run returns the exit code, and the output followed by the report and the warnings.
func run(t *testing.T, ranks int, program string, args ...string) (int, string) {
	t.Helper()
	var output strings.Builder
	chip := platform.NewChip(ranks)
	chip.Cores[0].RAM = 256 * sim.MiB
	result, err := platform.Run(t.Context(), chip, platform.Job{
		Program: program, Args: args, IO: semihost.Config{Root: t.TempDir(), Stdout: &output, Stderr: &output},
	})
	if err != nil {
		t.Fatal(err)
	}
	return result.ExitCode, output.String() + result.Report + strings.Join(result.Warnings, "\n")
}

// build compiles a program as for Linux.
func build(t *testing.T, processor, name string, flags ...string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), name)
	text, err := exec.Command(processor+"-linux-gnu-gcc", append(flags, "-w", "-o", program, "testdata/"+name+".c")...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return program
}

func expectAsUnderQEMU(t *testing.T, processor, program string) {
	t.Helper()
	emulator := exec.Command("qemu-"+processor, program)
	emulator.Dir = t.TempDir()
	want, err := emulator.Output()
	if code, got := run(t, 1, program); err != nil || code != 0 || got != string(want) {
		t.Errorf("exit code %d:\n%s\nunder QEMU, %v:\n%s", code, got, err, want)
	}
}

// ending is how a program ends that is given an argument.
type ending struct {
	arg, phrase string
	code        int
}

func expectEndings(t *testing.T, program string, endings []ending) {
	t.Helper()
	for _, e := range endings {
		if code, text := run(t, 1, program, e.arg); code != e.code || !strings.Contains(text, e.phrase) {
			t.Errorf("%s: exit code %d, want %d and %q:\n%s", e.arg, code, e.code, e.phrase, text)
		}
	}
}

func TestStaticGlibcPrograms(t *testing.T) {
	for _, processor := range []string{"riscv64", "mipsel"} {
		t.Run(processor, func(t *testing.T) {
			program := build(t, processor, "calls", "-g", "-static", "-D_FILE_OFFSET_BITS=64")
			expectAsUnderQEMU(t, processor, program)
			_, got := run(t, 3, program, "count")
			if !strings.HasPrefix(got, "all have counted\nrank 1 mapped the same file as another") || !strings.Contains(got, ", called from count_together at calls.c:") {
				t.Errorf("three ranks with a lock and a mapping: %s", got)
			}
			expectEndings(t, program, []ending{
				{"recursion", "stack overflow", 122},
				{"variable array", "stack overflow", 122},
				{"malloc", "raise --mem", 1},
				{"thread", map[string]string{"riscv64": "a second thread", "mipsel": "only rv64 has threads"}[processor], 0},
				{"pause", "terminal 0\ndeadlock", 121},
				{"alarm", "signal 14", 142},
			})
		})
	}
}

func TestPagesHaveTheRightsThatAProgramGivesThem(t *testing.T) {
	for _, processor := range []string{"riscv64", "mipsel"} {
		t.Run(processor, func(t *testing.T) {
			program := build(t, processor, "protection", "-static", "-O2")
			expectAsUnderQEMU(t, processor, program)
			expectEndings(t, program, []ending{
				{"guard", "000, which the program has protected, in main", 122},
				{"read-only", "000, which the program has made read-only, in main", 122},
				{"none", "which the program has protected", 122},
				{"thread", map[string]string{"riscv64": "dirty pages 0x85a1", "mipsel": "only rv64 has threads"}[processor], 0},
				{"unchecked", "", 0},
				{"crash reporter", "", 0},
				{"freed", "fault at +0, not mapped", 0},
				{"demand", "committed 0x8", 0},
			})
		})
	}
}

func TestThreadsOutnumberWholeStacksAndOutrunAPipe(t *testing.T) {
	expectEndings(t, build(t, "riscv64", "crowd", "-static", "-O2"), []ending{
		{"many", "300 intact\n300 intact\n", 0},
		{"deep", "KiB) in dig at", 122},
		{"signals", "signal 11", 139},
		{"own", "overlaps: 0\n", 0},
		{"pipe", "59 blocks\n", 0},
	})
}

func TestNoStackIsCutWhoseEndsAProgramCanLearn(t *testing.T) {
	code, text := run(t, 1, build(t, "riscv64", "crowd", "-static", "-O2", "-Wl,-u,pthread_getattr_np"), "many")
	if code == 0 || !strings.Contains(text, "no thread") || !strings.Contains(text, "raise --mem") {
		t.Errorf("exit code %d:\n%s", code, text)
	}
}

func TestAPositionIndependentProgram(t *testing.T) {
	program := build(t, "riscv64", "pie", "-O1", "-fPIE", "-nostdlib", "-pie", "-Wl,--no-dynamic-linker,--no-relax")
	expectAsUnderQEMU(t, "riscv64", program)
	expectEndings(t, program, []ending{{"null", "a null pointer, in begin at", 122}})
}
