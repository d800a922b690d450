package mpi_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/sim"
)

// smallCores returns two cores that run testdata/parts.c.
func smallCores(t *testing.T, isa, flags string, ram sim.Size) platform.CoreGroup {
	t.Helper()
	source, err := os.ReadFile("testdata/parts.c")
	if err != nil {
		t.Fatal(err)
	}
	program, err := toolchain(t, isa).BuildSource("parts.c", source, strings.Fields(flags)...)
	if err != nil {
		t.Fatal(err)
	}
	return platform.CoreGroup{Count: 2, Program: program, RAM: ram}
}

func runGroups(t *testing.T, groups ...platform.CoreGroup) error {
	t.Helper()
	chip := platform.NewChip(1)
	chip.Cores = groups
	result, err := platform.Run(t.Context(), chip, platform.Job{Threads: 1})
	if err == nil && result.ExitCode != 0 {
		t.Errorf("exit code %d: %s", result.ExitCode, result.Report)
	}
	return err
}

func TestASmallProgramLeavesRoomInASmallCore(t *testing.T) {
	const sum = "-DTYPE=int -DHANDLE=MPI_INT"
	for isa, flags := range map[string]string{"rv32": sum, "arm": sum, "mips": "", "or1k": ""} {
		if err := runGroups(t, smallCores(t, isa, flags, 28*sim.KiB)); err != nil {
			t.Errorf("%s: %v", isa, err)
		}
	}
}

func TestTheHintNamesTheLeastRAM(t *testing.T) {
	group := smallCores(t, "rv32", "-DTYPE=int -DHANDLE=MPI_INT", 8*sim.KiB)
	err := runGroups(t, group)
	if err == nil {
		t.Fatal("a reduction fits in 8KiB")
	}
	hint := regexp.MustCompile(`raise --mem to (\w+)`).FindStringSubmatch(err.Error())
	if hint == nil || group.RAM.UnmarshalText([]byte(hint[1])) != nil {
		t.Fatalf("no size in %q", err)
	}
	if err := runGroups(t, group); err != nil {
		t.Error(err)
	}
	group.RAM -= sim.KiB
	if runGroups(t, group) == nil {
		t.Errorf("the hint is %s, but %v do", hint[1], group.RAM)
	}
}

func TestEachPartWorksAloneOnAMixedChip(t *testing.T) {
	for _, flags := range []string{
		"-DTYPE=int8_t -DHANDLE=MPI_INT8_T", "-DTYPE=short -DHANDLE=MPI_SHORT", "-DTYPE=int64_t -DHANDLE=MPI_LONG_LONG",
		"-DTYPE=long -DHANDLE=MPI_LONG", "-DTYPE=double -DHANDLE=MPI_DOUBLE", "-DTYPE=typeof(0.L) -DHANDLE=MPI_LONG_DOUBLE",
		"-DPAIR -DTYPE=double -DHANDLE=MPI_DOUBLE_INT", "-DPAIR -DTYPE=long -DHANDLE=MPI_LONG_INT",
	} {
		t.Run(flags, func(t *testing.T) {
			err := runGroups(t, smallCores(t, "arm", flags, 0), smallCores(t, "or1k", flags, 0), smallCores(t, "rv64", flags, 0))
			if err != nil {
				t.Error(err)
			}
		})
	}
}
