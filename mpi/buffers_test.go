package mpi_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/tools/cc"
)

// A variant is one way to compile a source of testdata/buffers.
type variant struct{ source, isa, level string }

func (v variant) build(t *testing.T, flags ...string) (elf string) {
	t.Helper()
	args := append([]string{filepath.Join("testdata", "buffers", v.source), v.level, "-w", "-fno-optimize-sibling-calls"}, flags...)
	return compile(t, v.isa, filepath.Join(t.TempDir(), "program"), args...)
}

// variantsOf has both levels on the default instruction set, and one of them on each of the others.
func variantsOf(source string) []variant {
	variants := []variant{{source, cc.DefaultISA, "-O0"}, {source, cc.DefaultISA, "-O2"}}
	for i, isa := range allISAs() {
		if isa != cc.DefaultISA && strings.HasSuffix(source, ".c") && !testing.Short() {
			variants = append(variants, variant{source, isa, []string{"-O2", "-O0"}[i%2]})
		}
	}
	return variants
}

// expectedWarnings returns, by their places, the comments that stand just before a call of MPI.
func expectedWarnings(t *testing.T, name string) map[string]string {
	t.Helper()
	source, err := os.ReadFile(filepath.Join("testdata", "buffers", name))
	if err != nil {
		t.Fatal(err)
	}
	expected := map[string]string{}
	for _, match := range regexp.MustCompile(`(?://|!) (.*)\n *(?:call )?MPI_`).FindAllSubmatchIndex(source, -1) {
		expected[fmt.Sprintf("%s:%d", name, 1+strings.Count(string(source[:match[1]]), "\n"))] = string(source[match[2]:match[3]])
	}
	return expected
}

func TestEachMistakeWithABufferGetsOneWarningAtItsLine(t *testing.T) {
	place := regexp.MustCompile(`^rank \d's MPI_\w+ in \w+ at (\S+): `)
	for _, v := range slices.Concat(variantsOf("mistakes.c"), variantsOf("mistakes.cpp"), variantsOf("mistakes.f90")) {
		t.Run(fmt.Sprint(v), func(t *testing.T) {
			elf, expected := v.build(t), expectedWarnings(t, v.source)
			for mistake := range len(expected) {
				o := run(t, elf, 2, []string{fmt.Sprint(mistake)})
				match := place.FindStringSubmatch(o.diagnosis())
				if o.ExitCode != 0 || len(o.Warnings) != 1 || match == nil || expected[match[1]] == "" || !says(o.Warnings[0], expected[match[1]]) {
					t.Errorf("mistake %d: exit %d: %s", mistake, o.ExitCode, o.diagnosis())
					continue
				}
				delete(expected, match[1])
			}
			if len(expected) > 0 {
				t.Errorf("no warning for %q", expected)
			}
		})
	}
}

func TestTheLastRankOfALargeChipIsChecked(t *testing.T) {
	skipIfShort(t)
	o := run(t, variant{"last.c", "rv32", "-O2"}.build(t), 8200, nil)
	if o.ExitCode != 0 || len(o.Warnings) != 1 || !strings.HasPrefix(o.Warnings[0], "rank 8199's MPI_Send") {
		t.Errorf("exit %d: %s", o.ExitCode, o.diagnosis())
	}
}

func TestCorrectBuffersGetNoWarning(t *testing.T) {
	for _, v := range variantsOf("lookalikes.c") {
		t.Run(fmt.Sprint(v), func(t *testing.T) {
			elf := v.build(t)
			run(t, elf, 2, nil).clean(t)
			run(t, elf, 2, []string{"heap"}, seeded(3)).clean(t)
		})
	}
}

// A stripped program is not checked, and so shows what the counts are without checks.
func TestChecksChangeNoCountAndDependOnNoEngine(t *testing.T) {
	v := variant{"mistakes.c", cc.DefaultISA, "-O2"}
	elf, stripped, late := v.build(t), v.build(t, "-s"), []string{"9"}
	checked, unchecked := run(t, elf, 2, late), run(t, stripped, 2, late).clean(t)
	for rank, core := range checked.Cores {
		if other := unchecked.Cores[rank]; core.Instructions != other.Instructions || core.Cycles != other.Cycles {
			t.Errorf("rank %d has %+v with checks, and %+v without", rank, core, other)
		}
	}
	closures := run(t, elf, 2, late, func(s *setup) { s.Engine, s.Threads = platform.EngineClosure, 1 })
	if len(checked.Warnings) != 1 || !reflect.DeepEqual(closures.Warnings, checked.Warnings) {
		t.Errorf("native code warns of %q, and closures of %q", checked.Warnings, closures.Warnings)
	}
}
