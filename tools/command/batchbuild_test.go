package command

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/coremesh/coremesh/tools/internal/batch/sandbox"
)

func needSandbox(t *testing.T) {
	skipIfShort(t)
	if err := sandbox.Check(); err != nil {
		t.Skip("this host has no sandbox:", err)
	}
}

// verdicts checks each program's failure for a phrase; none means that it passed.
func (d desk) verdicts(folder string, want map[string]string) {
	d.t.Helper()
	rows := d.rows(folder + "/results.csv")
	if len(rows) != len(want) {
		d.t.Errorf("%d rows for %d programs", len(rows), len(want))
	}
	for _, row := range rows {
		phrase := want[row["program"]]
		if (phrase == "") != (row["status"] == "passed") || !strings.Contains(row["failure"], phrase) {
			d.t.Errorf("%s: %s with %q, want %q", row["program"], row["status"], row["failure"], phrase)
		}
	}
}

// printing is a program that prints the number in a file.
func printing(file string) string {
	return fmt.Sprintf("#include <stdio.h>\nint main(void) { printf(\"%%d\",\n#include %q\n); }\n", file)
}

func TestBatchCompilesFromOwnSourcesAlone(t *testing.T) {
	needSandbox(t)
	const denied, link = "Permission denied", "behind a link"
	d := newDesk(t, map[string]string{
		"b.toml": `[[programs]]
glob = "subs/*"
[[programs]]
glob = "wide/*"
cflags = ["-I../.."]
[[programs]]
glob = "farm/*"
build_inputs = "elsewhere"
[[case]]
expect.file = "answer"`,
		"answer": "42", "notes": "42", "solution.c": printing("answer"), "elsewhere/main.c": printing("n"), "elsewhere/n": "42",
		"subs/ada/main.c": printing("n.txt"), "subs/ada/n.txt": "42",
		"subs/relative.c": printing("../answer"), "subs/unlisted.c": printing("../notes"), "subs/other.c": printing("ada/n.txt"),
		"subs/results.c": printing("../out/.coremesh"), "subs/inner/main.c": printing("n"),
		"subs/binary.c":    `__asm__(".incbin \"../answer\""); int main(void) {}`,
		"wide/fair/main.c": printing("notes"), "wide/key/main.c": printing("answer"), "wide/peer/main.c": printing("subs/ada/n.txt"),
	})
	d.write("subs/absolute.c", printing(filepath.Join(d.path, "answer")))
	d.symlink("../../answer", "subs/inner/n")
	d.symlink("ada", "subs/twin")
	d.symlink("../solution.c", "subs/model.c")
	os.Mkdir(filepath.Join(d.path, "farm"), 0o777)
	d.symlink("../elsewhere", "farm/moved")
	// This leaves the program in the cache.
	mustContain(t, d.command("run subs/relative.c").expect(0).stdout.String(), "42")
	d.command("batch b.toml --out out").expect(1)
	d.verdicts("out", map[string]string{
		"ada": "", "fair": "", "moved": "", "relative": denied, "absolute": denied, "unlisted": denied, "other": denied, "results": denied,
		"inner": denied, "binary": "answer", "key": denied, "peer": denied, "twin": link, "model": link,
	})
	mustContain(t, d.read("out/feedback/relative.txt"), "build_inputs")
}

func TestBatchGivesAFileItsHeaders(t *testing.T) {
	needSandbox(t)
	d := newDesk(t, map[string]string{
		"b.toml":   "[[programs]]\nglob = '*.c'\n[[case]]\nisa = 'or1k'\nexpect.text = '42'",
		"common.h": "42", "ada.h": "42", "ada.c": printing("ada.h"), "bob.c": printing("ada.h"), "cy.c": printing("common.h"),
	})
	d.command("batch b.toml --out out").expect(1)
	d.verdicts("out", map[string]string{"ada": "", "bob": "Permission denied", "cy": ""})
	d.command("batch b.toml --out out --trust-builds").expect(0, "2 reused")
}

func TestBatchConfinesFortranWithItsLibraries(t *testing.T) {
	needSandbox(t)
	const source = "use mpi_f08\ncall MPI_Init()\nprint '(I0)', 42\ncall MPI_Finalize()\nend\n"
	d := newDesk(t, map[string]string{
		"b.toml":  "[[programs]]\nglob = '*.f90'\n[[programs]]\nglob = 'made/*'\nbuild = '$FC src/main.f90'\nprogram = 'a.out'\n[[case]]\nexpect.text = '42'",
		"ada.f90": source, "made/bob/src/main.f90": source,
	})
	d.command("batch b.toml --out out").expect(0)
	d.verdicts("out", map[string]string{"ada": "", "bob": ""})
}

func TestBatchBuildsTheProgramThatRunDoes(t *testing.T) {
	skipIfShort(t)
	d := newDesk(t, map[string]string{"b.toml": "[[case]]\nprogram = 'a.c'", "a.c": "#include <stdio.h>\nint main(void) { puts(__FILE__); }"})
	d.command("batch b.toml --out out").expect(0)
	d.command("sweep --out swept a.c").expect(0)
	if built, swept := d.glob("out/store/inputs/*"), d.glob("swept/store/inputs/*"); !strings.Contains(fmt.Sprint(built), filepath.Base(swept[0])) {
		t.Errorf("the batch has %v, and the sweep %v", built, swept)
	}
}

func TestBatchConfinesBuildCommands(t *testing.T) {
	needSandbox(t)
	d := newDesk(t, map[string]string{
		"b.toml": "build_inputs = 'kit'\n[[programs]]\nglob = 'subs/*'\nbuild = 'sh script'\nprogram = 'bin/p'\n[[case]]\nexpect.file = 'answer'",
		"answer": "42", "kit/n": "42", "precious/p": "kept", "subs/fair/Makefile": "bin/p: ; mkdir bin && $(CC) main.c -o $@",
	})
	d.write("subs/fair/main.c", printing(d.path+"/kit/n"))
	for name, script := range map[string]string{
		"fair": `test -z "$TOKEN" && mktemp && make`, "reads": "cat DESK/answer", "lists": "ls DESK/subs", "writes": "echo 0 >DESK/answer",
		"hard": "ln DESK/answer n", "soft": "mkdir bin; ln -s DESK/answer bin/p", "through": "true", "neighbour": "ls ..",
	} {
		d.write("subs/"+name+"/script", strings.ReplaceAll(script, "DESK", d.path))
	}
	d.symlink(d.path+"/precious", "subs/through/bin")
	p := d.command("batch b.toml --out out")
	p.Env = append(p.Env, "TOKEN=private")
	p.expect(1)
	const failed, out = "exit status", "leads out of"
	d.verdicts("out", map[string]string{"fair": "", "reads": failed, "lists": failed, "writes": failed, "hard": failed, "neighbour": failed, "soft": out, "through": out})
	d.has("answer", "42")
	d.has("precious/p", "kept")
}

func TestKillingABatchEndsWhatItStarted(t *testing.T) {
	skipIfShort(t)
	// The second child leaves the group and the session. Both ignore what they can.
	const script = `trap "" INT TERM HUP; sleep 600 & a=$!; setsid sleep 600 & echo $$ $a $! >ids; mv ids pids; wait`
	for _, c := range []struct{ name, file, pids string }{
		{"build", "[[programs]]\nglob = 'a'\nprogram = 'p'\nbuild = '" + script + "'\n[[case]]", "out/store/scratch/builds/*/pids"},
		{"checker", "[[case]]\nprogram = 'hello'\nexpect.checker = '" + script + "'", "pids"},
	} {
		for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL} {
			d := newDesk(t, map[string]string{"b.toml": c.file, "a/x": ""})
			p := d.command("batch b.toml --out out")
			p.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			p.begin()
			waitUntil(t, "the "+c.name+" runs", func() bool { return len(d.glob(c.pids)) == 1 })
			pids := strings.Fields(d.read(d.glob(c.pids)[0]))
			syscall.Kill(-p.Process.Pid, signal)
			if p.Wait() == nil || len(pids) != 3 {
				t.Fatalf("%v did not stop the batch, whose %s has the processes %v", signal, c.name, pids)
			}
			for _, text := range pids {
				pid, _ := strconv.Atoi(text)
				waitUntil(t, fmt.Sprint(signal, " ends the ", c.name), func() bool { return syscall.Kill(pid, 0) == syscall.ESRCH })
			}
		}
	}
}
