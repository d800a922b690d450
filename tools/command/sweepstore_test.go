package command

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/coremesh/coremesh/tools/internal/runflags"
	"github.com/coremesh/coremesh/tools/internal/runs"
)

func TestSweepNeverAnswersAChangeFromItsStore(t *testing.T) {
	skipIfShort(t)
	const source = "#include <stdio.h>\n#include \"value.h\"\nint main(void) {\n" +
		"FILE *in = fopen(\"in.txt\", \"r\");\nprintf(\"a%d%c\", VALUE, in ? getc(in) : '-');\n}\n"
	d := newDesk(t, map[string]string{"p.c": source, "value.h": "#define VALUE 1\n", "chip.toml": ""})
	const line = "sweep --platform chip.toml --out out p.c"
	// Edits keep the size and the time of a file, as a quick editor or a checkout may.
	change := func(name, text, want string) {
		t.Helper()
		before, err := os.Stat(filepath.Join(d.path, name))
		d.write(name, text)
		if err == nil {
			os.Chtimes(filepath.Join(d.path, name), before.ModTime(), before.ModTime())
		}
		d.command(line).expect(0, "1 run made, 0 reused")
		d.has("out/runs/n=1/stdout.txt", want)
	}
	change("p.c", source, "a1-")
	change("value.h", "#define VALUE 2\n", "a2-")
	change("p.c", strings.Replace(source, "a%d", "b%d", 1), "b2-")
	change("in.txt", "x", "b2x")
	change("in.txt", "y", "b2y")
	change("chip.toml", "[noc]\nlink_width = 64", "b2y")
	change("out/runs/n=1/stdout.txt", "torn", "b2y")
	d.write("unread.txt", "")
	d.command(line).expect(0, "0 runs made, 1 reused")

	rebuilt := d.command(line)
	simulator, err := os.ReadFile(rebuilt.Path)
	rebuilt.Path = filepath.Join(d.path, "rebuilt")
	if err != nil || os.WriteFile(rebuilt.Path, append(simulator, 0), 0o777) != nil {
		t.Fatal("cannot copy the simulator:", err)
	}
	rebuilt.expect(0, "1 run made, 0 reused")
}

func TestSweepSurvivesKills(t *testing.T) {
	skipIfShort(t)
	d := newDesk(t, nil)
	const points, program = 48, " -n 1..8 --seed 1..6 PROBE write 1"
	d.command("sweep --out whole" + program).expect(0)
	count := func(pattern string, least int) func() bool {
		return func() bool { return len(d.glob("out/"+pattern)) >= least }
	}
	stored := map[string]string{}
	for i, moment := range []func() bool{
		count(".coremesh", 1), count("store/inputs/*", 1), count("store/*/receipt", 1), count("store/*/receipt", 10),
		count("store/*/receipt", 20), count("store/*/receipt", 30), count("store/*/receipt", points), count("runs/*", 1), count("results.csv", 1),
	} {
		p := d.command("sweep --out out" + program)
		p.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		p.begin()
		waitUntil(t, "the sweep got on", moment)
		if i%2 == 0 { // else its workers outlive it for a moment
			syscall.Kill(-p.Process.Pid, syscall.SIGKILL)
		}
		p.Process.Kill()
		p.Wait()
		d.keeps(stored)
		stored = d.stored("out")
		if len(d.glob("out/results.csv")) > 0 {
			d.has("out/results.csv", d.read("whole/results.csv"))
		}
	}
	d.command("sweep --out out"+program).expect(0, "0 runs made, 48 reused")
	d.keeps(stored)
	d.sameRuns("out", "whole")
	if litter := d.glob("out/store/scratch/*"); len(litter) > 0 || len(d.glob("out/*")) != len(d.glob("whole/*")) {
		t.Errorf("the kills have left %v in %v", litter, d.glob("out/*"))
	}
}

// A limit on the size of files fails writes as a full disk does, and needs no privilege.
func TestSweepSurvivesAFullDisk(t *testing.T) {
	skipIfShort(t)
	d := newDesk(t, nil)
	for _, mode := range []string{"print", "write"} {
		line := "sweep -j 1 --var size=1,2,12000 --out " + mode + " PROBE " + mode + " {size}"
		withRoomFor := func(bytes int) {
			p := d.command(line)
			p.Path, p.Args = "/bin/sh", append([]string{"sh", "-c", fmt.Sprintf(`ulimit -f %d && exec "$@"`, bytes/512), "sh"}, p.Args...)
			p.expect(125, "cannot write to", "make room, and the same command will go on")
		}
		withRoomFor(0)        // for the folder's mark
		withRoomFor(8 << 10)  // the program
		withRoomFor(10 << 20) // the last run
		d.command(line).expect(0, "1 run made, 2 reused")
		table, page := d.read(mode+"/results.csv"), d.read(mode+"/report.html")
		withRoomFor(8 << 10) // the reports
		d.has(mode+"/store/earlier/results.csv", table)
		d.has(mode+"/store/earlier/report.html", page)
		d.command("compare "+mode+" "+mode).expect(125, "is not finished")
		d.command(line).expect(0, "0 runs made")
		last := mode + "/runs/size=12000,n=1/" + map[string]string{"print": "stdout.txt", "write": "files/out.txt"}[mode]
		if size := len(d.read(last)); size != 12000<<10 {
			t.Errorf("%s has %d bytes", last, size)
		}
	}
}

func TestTwoSweepsShareAFolder(t *testing.T) {
	d := newDesk(t, nil)
	const program = " -n 1..12 PROBE even 100000"
	d.command("sweep --out alone" + program).expect(0)
	first, second := d.command("sweep --out out"+program).begin(), d.command("sweep --out out"+program).begin()
	mustContain(t, first.expect(0).stderr.String()+second.expect(0).stderr.String(), "12 runs made, 0 reused", "0 runs made, 12 reused")
	d.sameRuns("out", "alone")
}

func TestInterruptedSweepStoresNoHalfRun(t *testing.T) {
	d := newDesk(t, nil)
	p := d.command("sweep -j 1 --var mode=each,hang --out out PROBE {mode}")
	p.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	p.begin()
	waitUntil(t, "the second run began", func() bool { return len(d.stored("out")) == 1 && len(d.glob("out/store/scratch/*/stdout.txt")) == 1 })
	syscall.Kill(-p.Process.Pid, syscall.SIGINT)
	p.expect(130, "the same command finishes")
	if len(d.stored("out")) != 1 {
		t.Errorf("the store has %v", d.glob("out/store/*"))
	}
}

// The kernel ends a worker in this way when memory runs out.
func TestSweepOutlivesItsWorkers(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("finds the workers in /proc")
	}
	d := newDesk(t, nil)
	p := d.command("sweep -j 1 --var mode=hang,each --out out PROBE {mode}").begin()
	for stored := range 2 { // the run gets a second try, after the others
		waitUntil(t, "the endless run began", func() bool {
			return len(d.stored("out")) == stored && len(d.glob("out/store/scratch/*/stdout.txt")) == stored+1
		})
		lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", p.Process.Pid))
		for _, list := range lists {
			children, _ := os.ReadFile(list)
			if worker, err := strconv.Atoi(strings.TrimSpace(string(children))); err == nil {
				syscall.Kill(worker, syscall.SIGKILL)
			}
		}
	}
	mustContain(t, p.expect(1).stdout.String(), "mode=hang,n=1 failed: the simulator's process ended (signal: killed)")
	if got := d.column("out/results.csv", "status"); got != "failed ok" {
		t.Errorf("the statuses are %s", got)
	}
}

func TestRunThatOutgrowsItsShareGetsTheWholeHost(t *testing.T) {
	t.Setenv(asCommand, "1")
	folder, err := runs.Open(t.Context(), t.TempDir(), "test", nil, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	defer folder.Close()
	planner := runs.NewPlanner(folder, runflags.Parser{})
	var specs []*runs.Spec
	for _, flags := range [][]runflags.Flag{nil, {{Name: "seed", Value: "1"}, {Name: "host-mem", Value: "1MiB"}}} {
		spec, err := planner.Plan(runs.Request{Flags: flags, Program: probeSource(t), Args: []string{"touch", "100000000"}, MaxOutput: 1})
		specs = append(specs, spec)
		if err != nil {
			t.Fatal(err)
		}
	}
	pool := runs.Pool{Store: folder.Store(), Simulator: folder.Simulator, Cores: 2, Memory: 8 << 20}
	if err := pool.Run(t.Context(), specs, func(int) {}); err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{`"ok"`, `"limit"`} {
		if got := readResult(t, filepath.Join(pool.Store.Path, specs[i].Key, runs.ResultFile))["outcome"]; got != want {
			t.Errorf("with %v the outcome is %s, want %s", specs[i].Flags, got, want)
		}
	}
}
