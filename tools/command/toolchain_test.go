package command

import (
	"os"
	"strings"
	"testing"
)

func TestACopiedExampleCompiles(t *testing.T) {
	t.Chdir(t.TempDir())
	_, source, _ := inProcess("examples", "ring")
	if err := os.WriteFile("mine.c", []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	if code, _, stderr := inProcess("cc", "-O2", "--isa", "rv32", "mine.c", "--isa=RV32", "-o", "mine"); code != 0 {
		t.Fatalf("exit %d: %s", code, stderr)
	}
	if _, err := os.Stat("mine"); err != nil {
		t.Error(err)
	}
}

func TestToolchainCommandsExplainThemselves(t *testing.T) {
	for _, test := range []struct {
		args string
		code int
		want string
	}{
		{"examples", 0, "Every core says hello.\n"},
		{"examples nothing", 125, "`coremesh examples` lists them\n"},
		{"cc --help", 0, "cc [--isa ISA] GCC-ARGS"},
		{"cc --isa", 125, "--isa needs a value"},
		{"cc --isa z80 a.c", 125, "use rv32"},
		{"cc --isa arm a.cpp", 125, "arm has no C++ compiler"},
		{"fc --isa mips a.o", 125, "mips has no Fortran compiler"},
		{"cc absent.c", 1, "absent.c: No such file"},
		{"doctor", 0, "builds programs"},
	} {
		if code, stdout, stderr := inProcess(strings.Fields(test.args)...); code != test.code || !strings.Contains(stdout+stderr, test.want) {
			t.Errorf("%s: exit %d, want %d and %q:\n%s%s", test.args, code, test.code, test.want, stdout, stderr)
		}
	}
}

func TestDoctorNamesWhatToInstall(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	code, stdout, _ := inProcess("doctor")
	for _, want := range []string{"apt-get install gcc-riscv64-linux-gnu", "apt-get install gcc-riscv64-unknown-elf", "apt-get install qemu-user", "apt-get install gdb-multiarch"} {
		if code != 125 || !strings.Contains(stdout, want) {
			t.Errorf("exit %d, want 125 and %q:\n%s", code, want, stdout)
		}
	}
}
