package command

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/machine"
)

// ownDesk has the example as a module of its own.
type ownDesk struct{ desk }

func newOwnDesk(t *testing.T) ownDesk {
	clone, err := filepath.Abs(repository)
	if err != nil {
		t.Fatal(err)
	}
	// Unlike a replace directive, a workspace shares this module's compiled packages.
	d := ownDesk{newDesk(t, nil)}
	if err := os.CopyFS(d.path, os.DirFS(filepath.Join(clone, "examples/own"))); err != nil {
		t.Fatal(err)
	}
	d.goTool("mod", "init", "mychip")
	d.goTool("work", "init", ".", clone)
	d.goTool("build", "-ldflags=-s -w", "-o", "mychip")
	return d
}

func (d ownDesk) goTool(args ...string) {
	d.t.Helper()
	tool := exec.Command("go", args...)
	tool.Dir = d.path
	if output, err := tool.CombinedOutput(); err != nil {
		d.t.Fatalf("go %s: %v\n%s", args[0], err, output)
	}
}

func (d ownDesk) mychip(line string) *process {
	p := d.command(line)
	p.Path = filepath.Join(d.path, "mychip")
	return p
}

func TestTheExampleIsAWholeCoremeshOutsideTheRepository(t *testing.T) {
	if testing.Short() {
		t.Skip("it only starts processes")
	}
	d := newOwnDesk(t)
	d.mychip("cc -O2 -g programs/filter.c -o filter").expect(0)
	d.write("chip.toml", "[[cores]]\ncount = 2\n[fir]\nlanes = 4\nhome = 1\n")
	for _, engine := range []string{"auto", "closure"} {
		run := d.mychip("run --platform chip.toml --engine " + engine + " --stats " + engine + ".json filter")
		mustContain(t, run.expect(0, "fir.cycles 32,768, fir.jobs 2").stdout.String(), "core 0: the three filters agree", "core 1: the three filters agree")
	}
	if auto, closure := readResult(t, filepath.Join(d.path, "auto.json")), readResult(t, filepath.Join(d.path, "closure.json")); !reflect.DeepEqual(auto, closure) {
		t.Errorf("the engines differ:\n%v\n%v", auto, closure)
	}
	d.mychip("run --platform chip.toml -n 1 filter").expect(machine.ExitSetup, "chip.toml:5: fir.home: there is no rank 1")
	d.command("run filter").expect(machine.ExitFault, "illegal instruction")

	const sweep = "sweep --platform chip.toml --set fir.lanes=1,8,64 --out lanes programs/filter.c"
	d.mychip(sweep).expect(0)
	if got := d.column("lanes/results.csv", "counter:fir.cycles"); got != "131072 16384 2048" {
		t.Errorf("the accelerator's cycles are %s", got)
	}

	// The plain coremesh reads the results too.
	const widest = "lanes/runs/fir.lanes=64,n=2/result.json"
	mustContain(t, d.command("compare lanes/runs/fir.lanes=8,n=2/result.json "+widest).expect(0).stdout.String(), "The platform differs in fir.lanes: 8 before, 64 now", "counter fir.cycles")
	mustContain(t, d.command("report "+widest).expect(0).stdout.String(), "fir.lanes=64", "fir.jobs 2")

	d.write("batch.toml", "[[programs]]\nglob = 'programs/*.c'\n[[case]]\nset = 'fir.lanes=2'\nexpect.pattern = 'agree'\n")
	d.mychip("batch batch.toml --out batch").expect(0)

	d.write("fir.go", strings.Replace(d.read("fir.go"), "d.cycles+cycles", "d.cycles+2*cycles", 1))
	d.goTool("build", "-ldflags=-s -w", "-o", "mychip")
	d.mychip(sweep).expect(0)
	if got := d.column("lanes/results.csv", "counter:fir.cycles"); got != "262144 32768 4096" {
		t.Errorf("after a change of the device, its cycles are %s", got)
	}
}
