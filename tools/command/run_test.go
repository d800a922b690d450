package command

import (
	"bufio"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/tools/internal/resolve"
)

const plain = "testdata/plain.c"

func TestFlagsEndAtTheProgram(t *testing.T) {
	p := newProcess(t, "run", "--env", "WORD=-np", "--tag-output", "-np", "2", plain, "echo", "-np")
	p.Stdin = strings.NewReader("input")
	p.expect(0, "ok: 2 cores")
	lines := strings.SplitAfter(p.stdout.String(), "\n")
	if len(lines) != 3 || !strings.Contains(p.stdout.String(), "[0] -np -np input\n") || !strings.Contains(p.stdout.String(), "[1] -np -np (null)\n") {
		t.Errorf("the output is %q", lines)
	}
}

func TestGuestsSeeOnlyTheGivenEnvironment(t *testing.T) {
	t.Setenv("WORD", "host")
	for flag, want := range map[string]string{"--env=OTHER=1": "echo (null) (null)\n", "--env=WORD": "echo host (null)\n"} {
		if p := newProcess(t, "run", "-q", flag, plain, "echo").expect(0); p.stdout.String() != want || p.stderr.Len() > 0 {
			t.Errorf("%s: got %q and %q, want %q alone", flag, &p.stdout, &p.stderr, want)
		}
	}
}

func TestFilesStayBelowTheRoot(t *testing.T) {
	outside := t.TempDir()
	root := filepath.Join(outside, "root")
	if err := os.Mkdir(root, 0o777); err != nil {
		t.Fatal(err)
	}
	newProcess(t, "run", "--root", root, plain, "open", "made").expect(0)
	newProcess(t, "run", "--root", root, plain, "open", "../made").expect(1, `warning: rank 0 cannot reach "../made"`)
	made, _ := filepath.Glob(filepath.Join(outside, "*", "made"))
	if escaped, _ := filepath.Glob(filepath.Join(outside, "made")); len(made) != 1 || len(escaped) != 0 {
		t.Errorf("the guests made %q and %q", made, escaped)
	}
}

func TestLimitsEndWithExit124(t *testing.T) {
	stats := filepath.Join(t.TempDir(), "result.json")
	for _, limit := range []string{"--max-instructions=1e6", "--max-time=1ms", "--timeout=500ms"} {
		newProcess(t, "run", "-n2", "--stats", stats, limit, plain, "spin").expect(124, "rank 0 ", "main at "+lineOf(t, plain, "spin"))
		if result := readResult(t, stats); result["outcome"] != `"limit"` || result["exit_code"] != "124" {
			t.Errorf("%s: the result is %v", limit, result)
		}
	}
	newProcess(t, "run", "-n", "8", "--host-mem", "64M", plain, "hoard").expect(124, "more than 64 MiB of host memory")
}

func TestCtrlC(t *testing.T) {
	stats := filepath.Join(t.TempDir(), "result.json")
	p := newProcess(t, "run", "--stats", stats, plain, "spin")
	p.Stdout = nil
	stdout, err := p.StdoutPipe()
	if err == nil {
		err = p.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	if line, err := bufio.NewReader(stdout).ReadString('\n'); line != "spinning\n" {
		t.Fatalf("the running program printed %q (%v)", line, err)
	}
	p.Process.Signal(os.Interrupt)
	p.expect(130, "rank 0 runs in main at "+lineOf(t, plain, "spin"))
	if outcome := readResult(t, stats)["outcome"]; outcome != `"interrupted"` {
		t.Errorf("the outcome is %s", outcome)
	}
}

func TestBadInputGetsOneLine(t *testing.T) {
	program, err := resolve.Resolver{}.ELF(plain, "")
	if err != nil {
		t.Fatal(err)
	}
	content, err := os.ReadFile(program)
	cut := filepath.Join(t.TempDir(), "cut.elf")
	if err != nil || os.WriteFile(cut, content[:len(content)/2], 0o666) != nil {
		t.Fatal("cannot copy the program", err)
	}
	self, _ := os.Executable()
	t.Setenv("PATH", t.TempDir())
	for want, args := range map[string][]string{
		"is truncated after":          {cut},
		"build it with `coremesh cc`": {self},
		"apt-get install":             {plain},
		"neither a file nor an":       {"absent"},
		"needs a program":             {},
		"use 1 to 262144":             {"-n", "1000000000", program},
		"cannot run 0 cores":          {"-np", "0", program},
		"unknown instruction set":     {"--isa", "z80", program},
		"unknown engine":              {"--engine", "warp", program},
		"use 1 to 1024":               {"--threads", "-1", program},
		`"--seed" flag: see`:          {"--seed", "-1", program},
		"is not a size":               {"--mem", "much", program},
		"cannot have 2TiB":            {"--mem", "2T", program},
		"raise --mem":                 {"--mem", "8K", program},
		"is not a count":              {"--max-instructions", "-5", program},
		"is not a time":               {"--max-time", "5", program},
		"write NAME=VALUE":            {"--env", "=1", program},
		"give --root a folder":        {"--root", cut, program},
		"give --stats a file":         {"--stats", filepath.Join(cut, "absent", "result.json"), program},
		"unknown profile":             {"--host-profile", "side", program},
		"see `coremesh run --help`":   {"--fast", program},
	} {
		p := newProcess(t, append([]string{"run"}, args...)...).expect(125, want)
		if strings.Count(p.stderr.String(), "\n") != 1 || p.stdout.Len() > 0 {
			t.Errorf("%q: want one line, got %q and %q", args, &p.stdout, &p.stderr)
		}
	}
}

func TestHostProfile(t *testing.T) {
	program, _ := filepath.Abs(plain)
	p := newProcess(t, "run", "--host-profile", "cpu", program, "nothing")
	p.Dir = t.TempDir()
	p.expect(0)
	if info, err := os.Stat(filepath.Join(p.Dir, "cpu.pprof")); err != nil || info.Size() == 0 {
		t.Errorf("no profile: %v", err)
	}
}

func TestASourceIsCompiledForItsCoreWhichTheSummaryNames(t *testing.T) {
	newProcess(t, "run", plain, "echo").expect(0, "core model: ideal\n")
	p := newProcess(t, "run", "--set", "cores.cycles.load=3", "--core", "ibex", plain, "echo").expect(0, "core model: modified ibex; ")
	if strings.Contains(p.stderr.String(), "warning") {
		t.Errorf("the program does not suit the core: %s", &p.stderr)
	}
}
