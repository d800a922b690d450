package main

import (
	"strings"
	"testing"
)

func TestCompareSweeps(t *testing.T) {
	skipIfShort(t)
	d := newDesk(t, nil)
	for name, sweep := range map[string]string{
		"old":       "-n 1,2 --seed 0,1 PROBE even 100000",
		"reordered": "--seed 1,0 --noc mesh -n 2,1,4 PROBE even 100000",
		"slower":    "-n 1,2 --seed 0,1 --set noc.link_width=64 PROBE even 101000",
		"fewer":     "-n 1,2 --seed 1 PROBE even 100000",
	} {
		d.command("sweep --out " + name + " " + sweep).expect(0)
	}
	d.command(`sweep --out failing -n 1,2 --seed 0,1 --expect took.12 PROBE even 100000`).expect(1)
	for _, c := range []struct {
		line     string
		exitCode int
		phrases  []string
	}{
		{"old reordered", 0, []string{"4 runs compared, and every figure is the same", "seed=0,n=4 is new", "Host time"}},
		{"old slower", 1, []string{"region parallel: instructions", "+1.00%  REGRESSION", "16 regressions", "The platform differs in noc.link_width: 128 before, 64 now (4 runs)", "The arguments differ"}},
		{"slower old", 0, []string{"better"}},
		{"old slower --threshold 1.1%", 0, []string{"within threshold"}},
		{"old slower --threshold off,region:parallel=0.9%", 1, []string{"8 regressions"}},
		{"old slower --format markdown", 1, []string{"**16 regressions; 4 runs compared.**\n", "|---|---|--:|--:|--:|--:|---|\n| seed=0,n=1 | instructions |"}},
		{"old fewer", 1, []string{"REGRESSION: seed=0,n=2 is missing", "2 runs compared"}},
		{"old failing", 1, []string{"seed=1,n=2 now fails: the output does not match"}},
		{"failing failing", 0, []string{"still fails"}},
		{"failing old", 0, []string{"now passes"}},
		{"old/runs/seed=0,n=1/result.json slower/runs/seed=0,n=1", 1, []string{"4 regressions; 1 run compared"}},
	} {
		mustContain(t, d.command("compare "+c.line).expect(c.exitCode).stdout.String(), c.phrases...)
	}
	const result = "old/runs/seed=0,n=1/result.json"
	d.write("other.json", strings.Replace(d.read(result), `"compiler": "`, `"compiler": "another `, 1))
	mustContain(t, d.command("compare other.json "+result).expect(0).stdout.String(), "The compiler differs: another ")
	d.write("newer.json", `{"format": 2}`)
	d.write("cut.json", d.read(result)[:500])
	for line, phrase := range map[string]string{
		"old " + result: "give two of a kind", "old .": "has no runs.json", "old nowhere": "check the path", "old": "needs OLD and NEW",
		"newer.json old": "use a newer one", "cut.json old": "not a whole result file", "old old --threshold 5": "write a percentage",
	} {
		d.command("compare "+line).expect(125, phrase)
	}
}
