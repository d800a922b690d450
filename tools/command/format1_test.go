package command

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/platform"
)

// enterFormat1 works in a copy of what commit 8879e75 wrote. The folders lack their plots and their copies of the program.
func enterFormat1(t *testing.T) desk {
	d := newDesk(t, nil)
	if err := os.CopyFS(d.path, os.DirFS("testdata/format1")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(d.path)
	return d
}

func succeed(t *testing.T, args ...string) (stdout string) {
	t.Helper()
	code, stdout, stderr := inProcess(args...)
	if code != 0 {
		t.Fatalf("%q: exit code %d: %s", args, code, stderr)
	}
	return stdout
}

// leaves lists a JSON value's numbers and texts, each after its path.
func leaves(path string, value json.RawMessage) (all []string) {
	var fields map[string]json.RawMessage
	var items []json.RawMessage
	switch {
	case json.Unmarshal(value, &fields) == nil:
		for name, field := range fields {
			all = append(all, leaves(path+"."+name, field)...)
		}
	case json.Unmarshal(value, &items) == nil:
		for i, item := range items {
			all = append(all, leaves(path+"."+strconv.Itoa(i), item)...)
		}
	default:
		all = append(all, path+" = "+string(value))
	}
	return all
}

func TestResultsOfFormat1OpenWhole(t *testing.T) {
	d := enterFormat1(t)
	stored, _ := filepath.Glob("*/runs/*/result.json")
	if len(stored) != 6 {
		t.Fatalf("the folders hold %q", stored)
	}
	for _, path := range append(stored, "result.json") {
		result, err := platform.ReadResult(path)
		if err != nil {
			t.Fatal(err)
		}
		again, _ := result.JSON()
		kept := leaves("", again)
		for _, leaf := range leaves("", []byte(d.read(path))) {
			if !slices.Contains(kept, leaf) {
				t.Errorf("%s has lost %s", path, leaf)
			}
		}
	}
	if report := succeed(t, "report", "result.json"); !strings.Contains(report, "140,916") {
		t.Error(report)
	}
}

func TestATraceOfFormat1OpensWhole(t *testing.T) {
	d := enterFormat1(t)
	succeed(t, "export", "--format", "paje", "-o", "again.paje", "primes.trace")
	if d.read("again.paje") != d.read("primes.paje") {
		t.Errorf("the export differs from the release's:\n%s", d.read("again.paje"))
	}
	if report := succeed(t, "report", "primes.trace"); !strings.Contains(report, "MPI_Allreduce at primes.c:21") || !strings.Contains(report, "is_prime") {
		t.Error(report)
	}
	succeed(t, "report", "primes.trace", "-o", "page.html")
}

func TestAPlatformFileOfFormat1OpensWhole(t *testing.T) {
	d := enterFormat1(t)
	printed := strings.Split(succeed(t, "platform", "--platform", "chip.toml"), "\n")
	for line := range strings.SplitSeq(d.read("chip.toml"), "\n") {
		if !strings.HasPrefix(line, "#") && !slices.Contains(printed, line) {
			t.Errorf("%q is lost", line)
		}
	}
}

func TestFoldersOfFormat1AreComparedAndCalledAgain(t *testing.T) {
	enterFormat1(t)
	for folder, again := range map[string][]string{
		"sweep": {"sweep", "--isa", "rv32", "-n", "1,2,4", "--out", "sweep", "primes.c"},
		"batch": {"batch", "batch.toml", "--out", "batch"},
	} {
		if err := os.CopyFS("old", os.DirFS(folder)); err != nil {
			t.Fatal(err)
		}
		newProcess(t, again...).expect(0, "3 runs made")
		if verdict := succeed(t, "compare", "--threshold", "50%", "old", folder); !strings.Contains(verdict, "3 runs compared") {
			t.Error(verdict)
		}
		os.RemoveAll("old")
	}
	if report := succeed(t, "report", "sweep/runs/n=4"); !strings.Contains(report, "load imbalance") {
		t.Error(report)
	}
}
