package command

import (
	"encoding/xml"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestSweepEqualsSingleRuns(t *testing.T) {
	d := newDesk(t, map[string]string{"chip.toml": "[[cores]]\nclock = \"1.5GHz\"\ncycles = {load = 2}\n[[cores]]\nargs = []\n"})
	const fixed = " --platform chip.toml --env HOME --region main --max-time 1s --unbuffered "
	d.command("sweep --out out -np 2,5 --noc mesh,bus --seed 0,7 --set noc.link_width=32"+fixed+"ring 10").expect(0, "8 runs made, 0 reused")
	if got := d.column("out/results.csv", "noc") + " " + d.column("out/results.csv", "n"); got != "mesh mesh mesh mesh bus bus bus bus 2 5 2 5 2 5 2 5" {
		t.Errorf("the points are %s", got)
	}
	for _, row := range d.rows("out/results.csv") {
		single := d.command(fmt.Sprintf("run --stats one.json -n %s --noc %s --seed %s --set noc.link_width=32%sring 10", row["n"], row["noc"], row["seed"], fixed)).expect(0)
		d.sameResult("out/"+row["folder"]+"/result.json", "one.json")
		d.has("out/"+row["folder"]+"/stdout.txt", single.stdout.String())
		if want := readResult(t, filepath.Join(d.path, "one.json")); row["instructions"] != want["instructions"] || row["time_ps"] != want["time_ps"] {
			t.Errorf("the row %v is not %v", row, want)
		}
	}
	// Defaults that are spelt out, the order of flags and the host's limits change no key.
	d.command("sweep --out out --timeout 1h --set noc.link_width=32 -n 2..5"+fixed+"ring 10").expect(0, "2 runs made, 2 reused")
	if links := d.glob("out/runs/*"); len(links) != 4 {
		t.Errorf("the runs of the last call are %v", links)
	}
}

func TestSweepNamesThePlantedLoss(t *testing.T) {
	skipIfShort(t)
	d := newDesk(t, nil)
	for loss, program := range map[string]string{
		"extra_work":   "PROBE each 200000",
		"imbalance":    "PROBE alone 200000",
		"dependencies": "PROBE relay 200000 1 1",
		"network":      "--set noc.link_width=8 PROBE relay 2000 20 2000",
	} {
		out := d.command("sweep -n 1,8 --out " + loss + " " + program).expect(0).stdout.String()
		mustContain(t, out, "The largest loss is "+strings.ReplaceAll(loss, "_", " "))
		row := d.rows(loss + "/results.csv")[1]
		sum := row.number("efficiency") + row.number("extra_work") + row.number("imbalance") + row.number("dependencies") + row.number("network")
		if !(math.Abs(sum-1) < 1e-12 && row.number(loss) > 0.8) {
			t.Errorf("%s: the parts add up to %v in %v", loss, sum, row)
		}
	}
	// The network's part is what an ideal one gives back.
	d.command("sweep -n 8 --noc ring,ideal --set noc.router_delay=50 --out ideal ring 50").expect(0)
	rows := d.rows("ideal/results.csv")
	if saved := 1 - rows[1].number("time_ps")/rows[0].number("time_ps"); !(saved > 0.2 && math.Abs(rows[0].number("network")-saved) < 0.01) {
		t.Errorf("an ideal network saves %v of the time, and the sweep says %s", saved, rows[0]["network"])
	}
}

func TestSweepTakesTheSpeedUpFromWhatItIsTold(t *testing.T) {
	skipIfShort(t)
	d := newDesk(t, nil)
	near := func(heading string, want float64) {
		t.Helper()
		if got := d.rows("out/results.csv")[2].number(heading); !(math.Abs(got/want-1) < 0.02) {
			t.Errorf("%s is %v, want %v", heading, got, want)
		}
	}
	d.command("sweep -n 1..4x2 --out out PROBE even 1000000").expect(0)
	near("speedup", 1.1/0.35)
	near("efficiency", 1.1/0.35/4)
	near("serial_fraction", 0.1/1.1)
	d.command("sweep -n 1..4x2 --out out --speedup-from parallel PROBE even 1000000").expect(0, "0 runs made")
	near("speedup", 4)
	d.command(`sweep -n 1..4x2 --out out --metric s=^took.(\S+).s$ --speedup-from 1/s PROBE even 1000000`).expect(0, "0 runs made")
	near("s", 3)
	near("speedup", 0.25)
	mustContain(t, d.command("sweep -n 1,2,4 --var w=100000,200000,400000 --pair w,n --out out PROBE even {w}").expect(0).stdout.String(), "Weak scaling")
	near("efficiency", 1.1/1.4)
	near("speedup", 4*1.1/1.4)
	mustContain(t, d.command("sweep -n 1,2,4 --out out --speedup-from none PROBE even 1000000").expect(1).stdout.String(), "n=1 and 2 more failed: --speedup-from none names no")
}

func TestAPointsReportAgreesWithItsSweep(t *testing.T) {
	d := newDesk(t, nil)
	mustContain(t, d.command("sweep -n 1,8 --trace run.trace --out out PROBE each 200000").expect(0).stdout.String(), "The work grows in work at probe.c:", "may not be strong scaling")
	row := d.rows("out/results.csv")[1]
	account := fmt.Sprintf("useful %.1f%%, extra work %.1f%%", 100*row.number("useful"), 100*row.number("extra_work"))
	for _, path := range []string{"", "/", "/result.json", "/run.trace"} {
		mustContain(t, d.command("report out/runs/n=8"+path).expect(0).stdout.String(), "1. More ranks compute more", account)
	}
	d.command("report out").expect(125, "such as out/runs/n=1")
	d.command("report out/runs/n=8 -o out/runs/n=8/result.json").expect(125, "would overwrite")
}

func TestWeakScalingIsLabelledAndChecked(t *testing.T) {
	d := newDesk(t, nil)
	for _, c := range [][2]string{{"100000,400000", ""}, {"100000,200000", "is not weak scaling"}, {"100000,1600000", "may not be weak scaling"}} {
		sizes, want := c[0], c[1]
		out := d.command("sweep -n 1,4 --var w=" + sizes + " --pair w,n --out out PROBE even {w}").expect(0).stdout.String()
		mustContain(t, out, "efficiency (weak)", "In weak scaling, ", want)
		if want == "" && strings.Contains(out, "not ") {
			t.Error(out)
		}
	}
	mustContain(t, d.read("out/efficiency.svg"), "Efficiency (weak)")
	mustContain(t, d.column("out/results.csv", "scaling"), "weak weak")
	mustContain(t, d.command("report out/runs/w=1600000,n=4").expect(0).stdout.String(), "in weak scaling")
}

func TestUnequalCoresAreMeasuredAgainstWhatTheyCanDo(t *testing.T) {
	d := newDesk(t, map[string]string{"chip.toml": "[[cores]]\ncount = 2\nclock = '2GHz'\n[[cores]]\ncount = 4\nclock = '500MHz'\n"})
	mustContain(t, d.command("sweep --platform chip.toml -n 3,18 --out out irregular 30000").expect(0).stdout.String(), "of the 2.67x that these cores allow")
	if row := d.rows("out/results.csv")[1]; math.Abs(row.number("efficiency")-row.number("speedup")*4.5/12) > 1e-9 || row.number("extra_work") > 0.1 {
		t.Errorf("%v", row)
	}
}

func TestSeriesShareABaseline(t *testing.T) {
	d := newDesk(t, nil)
	out := d.command("sweep -n 1,2 --set cores.clock=500MHz,1GHz --budget time=1s --out out PROBE even 100000").expect(0).stdout.String()
	mustContain(t, out, "shared speed-up", "The best point is cores.clock=1GHz,n=2", "against cores.clock=500MHz,n=1", "The best series is cores.clock=1GHz.", "The Pareto front")
	rows := d.rows("out/results.csv")
	for _, row := range rows {
		if want := rows[0].number("time_ps") / row.number("time_ps"); row.number("shared_speedup") != want {
			t.Errorf("the shared speed-up is not %v in %v", want, row)
		}
	}
	if rows[2]["speedup"] != "1" || rows[3]["pareto"] != "true" {
		t.Errorf("the second series is %v", rows[2:])
	}
	// A smaller problem does not beat a larger one.
	mustContain(t, d.command("sweep -n 1,2 --var w=50000,100000 --out out PROBE even {w}").expect(0).stdout.String(), "input changes with w", "The best with w=100000 is w=100000,n=2")
	if front := d.column("out/results.csv", "pareto"); front != "true true true true" {
		t.Errorf("the front is %s", front)
	}
}

func TestSweepFailsPointsOneByOne(t *testing.T) {
	d := newDesk(t, nil)
	const line = "sweep --var mode=even,exit,fault,print,each --max-output 4KiB --expect ^took --out out PROBE {mode} 200"
	mustContain(t, d.command(line).expect(1).stdout.String(),
		"mode=exit,n=1 failed: rank 0 exited with code 200", "mode=fault,n=1 failed: rank 0 wrote", "wrote more than 4KiB", "does not match /^took/")
	if got := d.column("out/results.csv", "status"); got != "ok failed fault failed failed" {
		t.Errorf("the statuses are %s", got)
	}
	d.command(line).expect(1, "0 runs made, 5 reused")
	// What the host has ended may pass next time.
	for range 2 {
		d.command("sweep --timeout 20ms --out out PROBE hang").expect(1, "1 run made")
	}
}

func TestPatternsTakeAnyLineEnd(t *testing.T) {
	d := newDesk(t, nil)
	d.command(`sweep --out out --expect ^done$ --metric x=^x.(\d+)$ PROBE echo`, "x 12\r", "done\r").expect(0)
	if got := d.column("out/results.csv", "x"); got != "12" {
		t.Errorf("the metric is %q", got)
	}
}

func TestFewSamplesBlameNoFunction(t *testing.T) {
	d := newDesk(t, nil)
	out := d.command("sweep -n 1,16 --trace t --out out hello").expect(0).stdout.String()
	mustContain(t, out, "No function stands out", "--trace-period")
	out = d.command("sweep -n 1,16 --trace t --trace-period 10ns --out out hello").expect(0).stdout.String()
	factors := regexp.MustCompile(`\(([\d.]+) times the baseline's`).FindAllStringSubmatch(out, -1)
	for _, match := range factors {
		if factor, _ := strconv.ParseFloat(match[1], 64); factor < 13 || factor > 19 {
			t.Errorf("16 cores that each do the same work have %s", out)
		}
	}
	if factors == nil {
		t.Error(out)
	}
}

func TestSweepKeepsTextAsText(t *testing.T) {
	d := newDesk(t, nil)
	d.command("sweep -n 1,2 --metric said=.+ --out out --var", `x==1+1,-2,@A1,+B,</script><b>,../..,a\,b;=2`, probeSource(t), "echo", "{other}", "{x}").expect(0)
	for _, heading := range []string{"x", "said"} {
		if got, want := d.column("out/results.csv", heading), "'=1+1 '=1+1 -2 -2 '@A1 '@A1 '+B '+B </script><b> </script><b> ../.. ../.. a,b;'=2 a,b;'=2"; got != want {
			t.Errorf("%s is %s, want %s", heading, got, want)
		}
	}
	d.has("out/runs/x=.._..,n=2/stdout.txt", "{other}\n../..\n")
	if page := d.read("out/report.html"); strings.Contains(page, "<b>") || strings.Count(page, "</script>") != 2 {
		t.Errorf("the page is\n%.3000s", page)
	}
	var plot struct {
		Texts []string `xml:"g>text"`
	}
	if err := xml.Unmarshal([]byte(d.read("out/speedup.svg")), &plot); err != nil {
		t.Error(err)
	}
	mustContain(t, strings.Join(plot.Texts, "\n"), "x=</script><b>")
}

func TestSweepGivesEachRunItsOwnFiles(t *testing.T) {
	files := map[string]string{"in.txt": "first\n", "data/old.txt": "old\n", "gone.txt": "gone\n"}
	direct, d := newDesk(t, files), newDesk(t, files)
	want := direct.command("run PROBE files").expect(0).stdout.String()
	mustContain(t, want, "first\nfirst\nmore\n0 -1 0 0 -1 -1\nabsent\nold\nabsent\nabsent\ncannot write in.txt\n")
	d.command("sweep --seed 1,2 --trace run.trace --out out PROBE files").expect(0)
	for _, row := range d.rows("out/results.csv") {
		d.has("out/"+row["folder"]+"/stdout.txt", want)
		for _, name := range []string{"in.txt", "made/new.txt", "gone.txt", "data/out.txt"} {
			d.has("out/"+row["folder"]+"/files/"+name, direct.read(name))
		}
	}
	for name, text := range files {
		d.has(name, text)
	}
	if traces := d.glob("out/runs/*/run.trace"); len(traces) != 2 {
		t.Errorf("the traces are %v", traces)
	}
}

func TestSweepGivesEveryRunTheStandardInput(t *testing.T) {
	skipIfShort(t)
	d := newDesk(t, map[string]string{"1.txt": "one\n", "2.txt": "two\n"})
	d.command("sweep -n 1,2 --stdin {n}.txt --out out PROBE cat").expect(0)
	d.has("out/runs/n=2/stdout.txt", "two\n")
	redirected := d.command("sweep -n 1,2 --out out PROBE cat")
	file, err := os.Open(filepath.Join(d.path, "1.txt"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	redirected.Stdin = file
	redirected.expect(0, "1 run made, 1 reused")
	d.has("out/runs/n=2/stdout.txt", "one\n")
	for flag, exitCode := range map[string]int{"--stdin -": 0, "": 1} {
		piped := d.command("sweep -n 1,2 " + flag + " --out out PROBE cat")
		piped.Stdin = strings.NewReader("piped\n")
		piped.expect(exitCode)
		if exitCode == 0 {
			d.has("out/runs/n=2/stdout.txt", "piped\n")
		}
	}
}

func TestSweepRefusesMistakesBeforeItRuns(t *testing.T) {
	skipIfShort(t)
	d := newDesk(t, map[string]string{"mine/results.csv": "precious", "newer/.coremesh": "coremesh sweep folder, format 2\n", "wrong.c": "int main( {"})
	for line, phrase := range map[string]string{
		"hello":                                 "--out DIR",
		"--out o":                               "has no program",
		"--out o -n 1,x hello":                  `at n=x: invalid argument "x"`,
		"--out o --noc mesh,tube hello":         "tube",
		"--out o --metric (=( hello":            "missing closing )",
		"--out o --detach hello":                "add --slurm",
		"--out o --slurm --sbatch=--wait hello": "cannot pass --wait",
		"--out o --trace ../t hello":            "plain name",
		"--out o wrong.c":                       "cannot compile wrong.c",
		"--out mine hello":                      "already holds results.csv",
		"--out newer hello":                     "use a newer one",
	} {
		d.command("sweep "+line).expect(125, phrase)
	}
	d.has("mine/results.csv", "precious")
}
