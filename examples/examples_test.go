package examples_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/examples"
	"github.com/coremesh/coremesh/machine/semihost"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/tools/cc"
)

func run(t *testing.T, name, source string, cores int, args ...string) (exitCode int, output string) {
	t.Helper()
	toolchain, err := cc.New(cc.DefaultISA)
	if err != nil {
		t.Fatal(err)
	}
	elf, err := toolchain.BuildSource(name, []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	var printed strings.Builder
	result, err := platform.Run(t.Context(), platform.NewChip(cores), platform.Job{
		Program: elf, Args: args, IO: semihost.Config{Stdout: &printed, Stderr: &printed},
	})
	if err != nil {
		t.Fatal(err)
	}
	return result.ExitCode, printed.String()
}

func source(t *testing.T, name string) string {
	t.Helper()
	text, ok := examples.Source(name)
	if !ok {
		t.Fatalf("there is no example %s", name)
	}
	return string(text)
}

func TestEveryExampleRunsOnAnyNumberOfCores(t *testing.T) {
	for _, example := range examples.List() {
		if !strings.HasSuffix(example.Summary, ".") {
			t.Errorf("the first line of %s is not a whole sentence: %q", example.Name, example.Summary)
		}
		for _, cores := range []int{1, 2, 7, 130} {
			t.Run(fmt.Sprint(example.Name, "/", cores), func(t *testing.T) {
				if code, output := run(t, example.Name, source(t, example.Name), cores); code != 0 || output == "" {
					t.Errorf("exit %d:\n%s", code, output)
				}
			})
		}
	}
}

func TestExamplesNoticeAWrongAnswer(t *testing.T) {
	for name, bug := range map[string][2]string{
		"ring":   {"token += rank;", "token += rank + (lap == 3);"},
		"matmul": {"multiply(my_a, b, my_c, rows, n);", "multiply(my_a, b, my_c, rows, n), my_c[5] += rank == 1;"},
		"sort":   {"mine = merge(mine, theirs);", "mine = merge(mine, theirs), mine.keys[1] = mine.keys[0];"},
	} {
		broken := strings.Replace(source(t, name), bug[0], bug[1], 1)
		if code, output := run(t, name, broken, 3); code != 1 || !strings.Contains(output, "WRONG") {
			t.Errorf("%s with a bug: exit %d:\n%s", name, code, output)
		}
	}
}

func TestExamplesRefuseBadSizes(t *testing.T) {
	for _, name := range []string{"ring", "matmul", "sort"} {
		if code, output := run(t, name, source(t, name), 2, "-1"); code != 2 || !strings.Contains(output, "usage: "+name) {
			t.Errorf("%s -1: exit %d:\n%s", name, code, output)
		}
	}
}
