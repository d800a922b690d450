package command

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestOutputsReplaceNoInput(t *testing.T) {
	t.Chdir(t.TempDir())
	inputs := map[string]string{"solver.c": "int main(void) {}", "solver": "\x7fELF", "solver.h": "int n;", "chip.toml": "format = 1",
		"solver.cpp": "int main() {}", "solver.hpp": "int n;", "solver.f90": "end"}
	for name, content := range inputs {
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for args, want := range map[string]string{
		"run --stats solver.c solver.c":                     "the result would overwrite solver.c",
		"run --trace solver hello":                          "the trace would overwrite solver",
		"run --host-code solver.c 1000":                     "the listing would overwrite solver.c",
		"run --platform chip.toml --stats ./chip.toml ring": "the result would overwrite ./chip.toml",
		"run --stats solver.h hello":                        "the result would overwrite solver.h",
		"run --stats solver.cpp hello":                      "the result would overwrite solver.cpp",
		"run --stats solver.hpp hello":                      "the result would overwrite solver.hpp",
		"run --stats solver.f90 hello":                      "the result would overwrite solver.f90",
		"report trace -o solver.c":                          "the page would overwrite solver.c",
		"export --format paje -o solver trace":              "the export would overwrite solver",
		"run --stats out --trace ./out hello":               "--stats and --trace both name ./out",
	} {
		if code, _, stderr := inProcess(strings.Fields(args)...); code != 125 || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d, want 125 and %q: %s", args, code, want, stderr)
		}
	}
	for name, want := range inputs {
		if content, err := os.ReadFile(name); string(content) != want {
			t.Errorf("%s now holds %q (%v)", name, content, err)
		}
	}
}

func TestUnwritableOutputEndsTheRunWithItsFiles(t *testing.T) {
	reader, closedPipe, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	reader.Close()
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	for cause, stdout := range map[string]*os.File{"broken pipe": closedPipe, "no space left": full} {
		defer stdout.Close()
		stats, trace := filepath.Join(t.TempDir(), "result.json"), filepath.Join(t.TempDir(), "trace")
		p := newProcess(t, "run", "--stats", stats, "--trace", trace, plain, "spin")
		p.Stdout = stdout
		p.expect(125, "cannot write the program's output", cause)
		if code := readResult(t, stats)["exit_code"]; code != "125" {
			t.Errorf("%s: the result's exit code is %s", cause, code)
		}
		if code, report, _ := inProcess("report", trace); code != 0 || strings.Contains(report, "cut short") {
			t.Errorf("%s: exit %d from the report:\n%s", cause, code, report)
		}
	}
}

// counter prints the size of the file that its argument names, or of its standard input.
const counter = `#include <stdio.h>
#include "table.inc"
int main(int argc, char **argv) {
    FILE *in = argc > 1 ? fopen(argv[1], "r") : stdin;
    int size = 0;
    while (in && getc(in) != EOF) size++;
    printf("%d\n", size);
}
`

func TestOutputsReplaceNoInputByAnyName(t *testing.T) {
	skipIfShort(t)
	inputs := map[string]string{"count.c": counter, "table.inc": "int table;\n", "data": "12345", "cpu.pprof": "mine", "empty": ""}
	d := newDesk(t, inputs)
	t.Chdir(d.path)
	if err := errors.Join(os.Symlink("data", "soft"), os.Link("data", "hard"), os.Symlink("count.c", "source"),
		os.Link("count.c", "twin"), os.Symlink("new", "dangling")); err != nil {
		t.Fatal(err)
	}
	d.command("run --stats earlier count.c").expect(0)
	inputs["earlier"] = d.read("earlier")
	before := d.glob("*")
	for _, line := range []string{
		"--trace data count.c data", "--trace soft count.c hard", "--instruction-trace hard count.c /soft", "--host-code data count.c soft",
		"--stats source count.c", "--stats twin count.c", "--stats table.inc count.c", "--stats earlier count.c earlier",
		"--stats dangling count.c new", "--trace new count.c dangling", "--trace empty count.c empty", "--host-profile cpu count.c cpu.pprof",
	} {
		d.command("run "+line).expect(125, "would overwrite")
	}
	d.command("run --stats dangling --trace new count.c").expect(125, "both name")
	d.command("run --stats soft --trace hard count.c").expect(125, "both name")
	p := d.command("run --trace hard count.c")
	p.Stdin = d.open("data", os.O_RDONLY)
	p.expect(125, "which is standard input")
	p = d.command("report earlier -o soft")
	p.Stdout = d.open("data", os.O_WRONLY|os.O_APPEND)
	p.expect(125, "which is standard output")
	for name, want := range inputs {
		d.has(name, want)
	}
	if after := d.glob("*"); !slices.Equal(before, after) {
		t.Errorf("the folder had %v, and has %v", before, after)
	}

	d.command("run --trace soft count.c cpu.pprof").expect(0)
	if link, _ := os.Readlink("soft"); link != "data" || !strings.HasPrefix(d.read("data"), "coremesh trace") {
		t.Errorf("the trace did not go through its link, which leads to %q", link)
	}
}

func TestOutputsToStandardOutputAppend(t *testing.T) {
	d := newDesk(t, map[string]string{"log": "earlier\n"})
	for _, line := range []string{"run --trace t --stats /dev/stdout hello", "report t -o /dev/fd/1", "export --format paje -o /dev/stdout t"} {
		p := d.command(line)
		p.Stdout = d.open("log", os.O_WRONLY|os.O_APPEND)
		p.expect(0)
	}
	if log := d.read("log"); !regexp.MustCompile(`(?s)^earlier\nHello.*"outcome".*<html.*%EventDef`).MatchString(log) {
		t.Errorf("the log is %.500s", log)
	}
}

func TestRunThatDoesNotEndLeavesNoEarlierOutput(t *testing.T) {
	skipIfShort(t)
	d := newDesk(t, map[string]string{"broken.c": brokenProgram, "notes": "mine"})
	for line, outputs := range map[string]string{
		"run %s broken.c": "--stats result --trace trace", "run --bogus %s hello": "--stats result --instruction-trace listing",
		"run -n 0 %s hello": "--stats result", "run --trace no/folder %s hello": "--stats result",
	} {
		d.command("run " + outputs + " hello").expect(0)
		d.command(fmt.Sprintf(line, outputs)).expect(125)
		if left := d.glob("*"); len(left) != 2 {
			t.Errorf("%s leaves %v", line, left)
		}
	}
	d.command("run --stats notes broken.c").expect(125)
	d.has("notes", "mine")

	d.command("run --stats result hello").expect(0)
	p := d.command("run --stats result --trace trace PROBE hang").begin()
	waitUntil(t, "the run began", func() bool { return len(d.glob("trace")) > 0 })
	p.Process.Kill()
	p.Wait()
	if len(d.glob("result")) > 0 {
		t.Error("the earlier result outlasts a kill")
	}
}

func TestEveryCommandFailsOnAClosedOutput(t *testing.T) {
	reader, closed, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	reader.Close()
	defer closed.Close()
	d := newDesk(t, nil)
	for _, line := range []string{"--help", "--version", "examples", "platform", "completion bash", "sweep --out out hello", "compare out out"} {
		p := d.command(line)
		p.Stdout = closed
		p.expect(125, "broken pipe")
	}
}
