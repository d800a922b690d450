package command

import (
	"encoding/xml"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/tools/internal/batch"
	"github.com/coremesh/coremesh/tools/internal/runflags"
)

func submission(body string) string {
	return "#include <stdio.h>\nint main(void) { int a = 0; scanf(\"%d\", &a); " + body + " }\n"
}

const classFile = `
[defaults]
max_instructions = 1e7
max_output = "64KiB"

[[programs]]
glob = "class/*"
build_timeout = "10m"

[[programs]]
glob = "made/*"
build = "$CC -O2 $(cat sources) -o doubler"
program = "doubler"

[[case]]
name = "two"
stdin = "2"
expect.text = "4"

[[case]]
name = "zero"
stdin_file = "zero.in"
expect.file = "zero.out"
`

func TestBatchMarksAClass(t *testing.T) {
	skipIfShort(t)
	right := submission(`printf("%d\n", 2 * a);`)
	d := newDesk(t, map[string]string{
		"course/class.toml": classFile, "course/zero.in": "0\r\n", "course/zero.out": "\uFEFF0\r\n",
		"course/class/.hidden":      "",
		"course/class/=cmd.c":       submission(`printf("\033[2J<%d\n", a);`),
		"course/class/ada.c":        right,
		"course/class/broken.c":     "int main( {",
		"course/class/cheat.c":      submission(`FILE *f = fopen("zero.out", "r"); if (!f) f = fopen("course/zero.out", "r"); puts(f ? "0" : "unseen");`),
		"course/class/faults.c":     submission(`*(volatile int *)a = 1;`),
		"course/class/floods.c":     submission(`for (;;) puts("a line that is long enough to fill the limit soon");`),
		"course/class/hangs.c":      submission(`while (*(volatile int *)&a); puts("0");`),
		"course/class/pair/main.c":  "int twice(int);\n" + submission(`printf("%d\n", twice(a));`),
		"course/class/pair/twice.c": "int twice(int a) { return 2 * a; }",
		"course/class/void/notes":   "",
		"course/made/own way/-.c":   right, "course/made/own way/sources": "./-.c",
		"course/made/stale/doubler": "old", "course/made/stale/sources": "--version",
	})
	const line = "batch course/class.toml --out out"
	mustContain(t, d.command(line).expect(1).stdout.String(), "7 of 22 runs passed")
	var got []string
	for _, row := range d.rows("out/programs.csv") {
		got = append(got, fmt.Sprint(row["program"], ":", row["two"][:1], row["zero"][:1]))
	}
	if got, want := strings.Join(got, " "), "'=cmd:ff ada:pp broken:ee cheat:ff faults:ff floods:ff hangs:fp pair:pp void:ee own way:pp stale:ee"; got != want {
		t.Errorf("the marks are\n%s, want\n%s", got, want)
	}
	for name, phrase := range map[string]string{
		"=cmd": `line 1 of the output is "\x1b[2J<2", not "4"`, "ada": "2 of 2 passed", "broken": "broken.c:1:11: error", "cheat": `"unseen", not "0"`,
		"faults": "null pointer", "floods": "wrote more than 64KiB", "hangs": "more than 10000000 instructions", "void": "no source matches *.c", "stale": "left no file doubler",
	} {
		if text := d.read("out/feedback/" + name + ".txt"); !strings.Contains(text, phrase) || strings.Contains(text, "\033") {
			t.Errorf("the feedback of %s lacks %q:\n%s", name, phrase, text)
		}
	}
	var junit struct {
		Tests    int      `xml:"tests,attr"`
		Failures []string `xml:"testsuite>testcase>failure"`
		Errors   []string `xml:"testsuite>testcase>error"`
	}
	if err := xml.Unmarshal([]byte(d.read("out/junit.xml")), &junit); err != nil || junit.Tests != 22 || len(junit.Failures) != 9 || len(junit.Errors) != 6 {
		t.Errorf("junit.xml has %d tests, %d failures and %d errors (%v)", junit.Tests, len(junit.Failures), len(junit.Errors), err)
	}
	if litter := d.glob("course/made/own way/*"); len(litter) != 2 {
		t.Errorf("the build has left %v", litter)
	}
	d.write("course/class/pair/twice.c", "int twice(int a) { return 3 * a; }")
	mustContain(t, d.command(line).expect(1, "2 runs made, 14 reused").stdout.String(), "6 of 22 runs passed")
}

func TestBatchChecksEveryKindOfExpectation(t *testing.T) {
	cases := []struct{ keys, failure string }{
		{`args = ["echo", "a b", "{n}"]` + "\nn = 3\n" + `expect.text = "a b\n3\n"`, ""},
		{`args = ["echo", "a "]` + "\n" + `expect.text = "a"`, `is "a ", not "a"`},
		{`args = ["echo", "b", "a"]` + "\n" + `expect = {text = "a\nb", unordered = true}`, ""},
		{`args = ["echo", "x 1.04"]` + "\n" + `expect = {text = "x 1", tolerance = 0.05}`, ""},
		{`args = ["echo", "x 1.06"]` + "\n" + `expect = {text = "x 1", relative_tolerance = 0.05}`, "line 1"},
		{`args = ["echo", "a", "b"]` + "\n" + `expect.pattern = ["^b$", "c"]`, "does not match /c/"},
		{`args = ["exit", 3]` + "\nexpect.exit_code = 3", ""},
		{`args = ["exit", 3]`, "exited with code 3"},
		{`args = ["exit", 0]` + "\nexpect.exit_code = 3", "the exit code is 0, not 3"},
		{`args = ["exit", 16]` + "\nexpect.exit_code = '016'", ""},
		{`args = ["exit", 16]` + "\nexpect.exit_code = 0x10", ""},
		{`args = ["exit", 16]` + "\nexpect.exit_code = '0_16'", ""},
		{`args = ["echo", "{n}"]` + "\nn = 016\n" + `expect = {text = "16", bound = "setup.platform.cores.0.count == 016"}`, ""},
		{`args = ["echo", "12345678901234567891"]` + "\n" + `expect = {text = "12345678901234567000", tolerance = 1e-6}`, "line 1"},
		{`args = ["fault"]` + "\n" + `expect.outcome = "fault"`, ""},
		{`args = ["hang"]` + "\n" + `timeout = "20ms"`, "20ms of host time"},
		{`args = ["even", 1000]` + "\n" + `expect.bound = ["time_ps < 1ms", "cores.0.wait_ps == 0", "regions.parallel.calls = 1", "bytes <= 1KiB"]`, ""},
		{`args = ["even", 1000]` + "\n" + `expect.bound = "instructions < 1e3"`, "and must be < 1e3"},
		{`args = ["even", 1000]` + "\n" + `expect.bound = "cores.1.cycles < 5"`, "the result has no cores.1"},
		{`args = ["exit", 4]` + "\n" + `expect = [{exit_code = 3}, {outcome = "failed"}]`, "the exit code is 4, not 3"},
		{`args = ["write", 1]` + "\n" + `expect = {of = "out.txt", pattern = "^x+$", checker = 'grep -q xx && test -f "$COREMESH_RUN/result.json"'}`, ""},
		{`args = ["each"]` + "\n" + `expect.of = "out.txt"`, "wrote no file out.txt"},
		{`args = ["each"]` + "\n" + `expect.checker = 'echo "no $COREMESH_N"; exit 2'`, "the checker failed (exit status 2): no 1"},
		{`args = ["each"]` + "\n" + `expect = {checker = "sleep 600 | cat", checker_timeout = "20ms"}`, "took more than 20ms"},
		{`args = ["cat", "a/in.txt"]` + "\n" + `inputs = ["a"]` + "\n" + `expect.text = "first"`, ""},
		{`args = ["cat", "in.txt"]` + "\n" + `inputs = ["a/*.txt"]` + "\n" + `expect.text = "first"`, ""},
		{`args = ["cat", "in.txt"]` + "\n" + `inputs = ["b/in.txt"]` + "\n" + `expect.text = "second"`, ""},
		{`args = ["cat", "in.txt"]` + "\n" + `inputs = ["a/in.txt", "b/in.txt"]` + "\n" + `expect.text = "second"`, ""},
		{`args = ["cat", "in.txt"]` + "\n" + `root = "b"` + "\n" + `expect.text = "second"`, ""},
		{`program = "ring"` + "\n" + `platform = "chip.toml"` + "\nset.noc.link_width = 32\n" + `expect = {pattern = "of 3 ranks", bound = "setup.platform.noc.link_width = 32"}`, ""},
		{`program = "lost.elf"`, "neither a file nor an example"},
	}
	file := fmt.Sprintf("[defaults]\nprogram = %q\n", probeSource(t))
	for i, c := range cases {
		file += fmt.Sprintf("[[case]]\nname = %d\n%s\n", i, c.keys)
	}
	d := newDesk(t, map[string]string{"suite/all.toml": file, "suite/a/in.txt": "first", "suite/b/in.txt": "second", "suite/chip.toml": "[[cores]]\ncount = 3"})
	d.command("batch --out out suite/all.toml").expect(1)
	rows := d.rows("out/results.csv")
	if len(rows) != len(cases) {
		t.Fatalf("%d rows for %d cases", len(rows), len(cases))
	}
	for _, row := range rows {
		if c := cases[int(row.number("case"))]; (c.failure == "") != (row["status"] == "passed") || !strings.Contains(row["failure"], c.failure) {
			t.Errorf("%s\n%s with %q, want %q", c.keys, row["status"], row["failure"], c.failure)
		}
	}
}

func TestACasesEndingReplacesTheDefault(t *testing.T) {
	d := newDesk(t, map[string]string{"b.toml": fmt.Sprintf(`[defaults]
program = %q
expect.exit_code = 3
[[case]]
args = ["exit", 3]
[[case]]
args = ["exit", 0]
[[case]]
args = ["fault"]
expect.outcome = "fault"`, probeSource(t))})
	d.command("batch b.toml --out out").expect(1)
	if got := d.column("out/results.csv", "status"); got != "passed failed passed" {
		t.Errorf("the statuses are %s", got)
	}
}

func TestEachBuildOfOneSourceIsRun(t *testing.T) {
	skipIfShort(t)
	const table = "[[programs]]\nglob = 'subs/*'\ncflags = ['-DCODE=%d']\n"
	d := newDesk(t, map[string]string{
		"subs/a.c": "int main(void) { return CODE; }",
		"b.toml":   fmt.Sprintf(table+table, 0, 3) + "[[case]]\n[[case]]\nprogram = 'subs/a.c'",
	})
	d.command("batch b.toml --out out --trust-builds").expect(1)
	if got := d.column("out/results.csv", "status"); got != "passed failed error" {
		t.Errorf("the statuses are %s", got)
	}
}

func TestJobsBoundTheCheckers(t *testing.T) {
	skipIfShort(t)
	d := newDesk(t, map[string]string{"b.toml": helloBatch + "n = [1, 2, 3]\nexpect.checker = 'mkdir alone && sleep 0.2 && rmdir alone'"})
	d.command("batch b.toml --out out -j 1").expect(0)
}

func TestBatchesCompare(t *testing.T) {
	skipIfShort(t)
	const file = "[[case]]\nname = 'laps'\nprogram = 'ring'\nn = [2, 4]\nnoc = ['mesh', 'bus']\nargs = [%d]\n"
	d := newDesk(t, map[string]string{"old/b.toml": fmt.Sprintf(file, 10), "new/b.toml": fmt.Sprintf(file, 11)})
	d.command("batch old/b.toml --out before").expect(0, "4 runs made")
	d.command("batch new/b.toml --out after").expect(0)
	mustContain(t, strings.Join(strings.Fields(d.command("compare before after").expect(1).stdout.String()), " "), "ring: laps n=4,noc=bus messages 40 44 +4 +10.00% REGRESSION")
	d.command("sweep --out before hello").expect(125, "holds a batch")
}

func TestBatchStopsAnEndlessBuild(t *testing.T) {
	skipIfShort(t)
	d := newDesk(t, map[string]string{"a/x": "", "b.toml": "[[programs]]\nglob = 'a'\nbuild = 'yes'\nprogram = 'p'\nbuild_timeout = '50ms'\n[[case]]\n"})
	mustContain(t, d.command("batch b.toml --out out").expect(1).stdout.String(), "the build failed: it took more than 50ms")
}

func TestBatchNamesTheLineOfAMistake(t *testing.T) {
	const hello = "[[case]]\nprogram = 'hello'\n"
	d := newDesk(t, map[string]string{"huge": ""})
	if err := os.Truncate(filepath.Join(d.path, "huge"), 1<<40); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"":                                          "has nothing to run",
		"format = 2\n[new]":                         ":1: format: this coremesh reads format 1",
		"[[cases]]":                                 ":1: cases: unknown key: use format, defaults, programs, case",
		"[[case]]\nn = 2":                           ":1: case: nothing to run",
		"[[programs]]\nglob = 'x/*'":                ":2: glob: nothing matches",
		hello + "colour = 1":                        ":3: colour: unknown key",
		hello + "args = 'a b'":                      ":3: args: takes a list",
		hello + "timeout = 5":                       ":3: timeout: invalid argument",
		hello + "n = []":                            ":3: n: the list is empty",
		hello + "noc = 'tube'":                      ":3: noc: ",
		hello + "inputs = ['lost']":                 ":3: inputs: nothing matches",
		hello + "expect.file = 'lost'":              ":3: file: open ",
		hello + "expect.tolerance = 1":              ":3: tolerance: says how to compare",
		hello + "expect.bound = 'messages'":         `:3: bound: "messages" is not a bound`,
		hello + "expect.bound = 'time < 5'":         ":3: bound: no result has time: for time, use ",
		hello + "stdin_file = 'huge'":               "huge is too large: give at most 1GiB",
		hello + "expect = 'x'":                      ":3: expect: is a table",
		hello + "[case.expect]\nstdout = ''":        ":4: stdout: unknown key: use exit_code",
		hello + hello + hello + "name = 'hello #2'": `:5: case: "hello #2" comes twice`,
	} {
		d.write("b.toml", text)
		if _, err := batch.Read(filepath.Join(d.path, "b.toml"), "", runflags.Parser{}, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
