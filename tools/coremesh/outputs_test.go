package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOutputsReplaceNoInput(t *testing.T) {
	t.Chdir(t.TempDir())
	inputs := map[string]string{"solver.c": "int main(void) {}", "solver": "\x7fELF", "solver.h": "int n;", "chip.toml": "format = 1"}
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
