package mpiexec

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// enter makes the working directory one with these files.
func enter(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		} else if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func describe(launch Launch) string {
	var parts []string
	for _, p := range launch.Programs {
		parts = append(parts, strings.TrimSpace(fmt.Sprint(p.Ranks, " ", p.Path, p.Args, p.Env, " ", p.Folder)))
	}
	return strings.Join(parts, "; ")
}

func TestCommandLines(t *testing.T) {
	enter(t, map[string]string{
		"sub/c": "", "tools/d": "", "apps": "# both\n-n 2 -env C 'x y' a 1 :\n\n-n 3 b\n",
		"e": "# e - temporary wrapper script for .libs/e\n", ".libs/e": "", "f": "a program", ".libs/f": "",
	})
	user := []string{"B=2", "A=1", "A=hidden", "_=mpiexec", "=odd", FlagsVariable + "=--seed 1"}
	for line, want := range map[string]string{
		"a -n 2 -x":                      "0 a[-n 2 -x] [A=1 B=2]",
		"--np=2 -- a":                    "2 a[] [A=1 B=2]",
		"-n 1 a x : -np 2 b y : -c 3 a":  "1 a[x] [A=1 B=2]; 2 b[y] [A=1 B=2]; 3 a[] [A=1 B=2]",
		"-env A 3 -genv A 4 a : b":       "0 a[] [A=3 B=2]; 0 b[] [A=4 B=2]",
		"-genv C=1=2 -env=D 5 a":         "0 a[] [A=1 B=2 C=1=2 D=5]",
		"-x C=3 -x A a : -x D=4 b":       "0 a[] [A=1 B=2 C=3]; 0 b[] [A=1 B=2 C=3 D=4]",
		"-genvnone a : -envall b":        "0 a[] []; 0 b[] [A=1 B=2]",
		"-genvlist B,Z a : -envlist A b": "0 a[] [B=2]; 0 b[] [A=1]",
		"-envnone -wdir sub ./c : c":     "0 sub/./c[] [] sub; 0 c[] [A=1 B=2]",
		"-genvnone -gwdir sub c : c":     "0 sub/c[] [] sub; 0 sub/c[] [] sub",
		"-envnone -path none:tools d":    "0 tools/d[] []",
		"-genvnone -configfile apps":     "2 a[1] [C=x y]; 3 b[] []",
		"-genvnone ./e : ./f":            "0 .libs/e[] []; 0 ./f[] []",
		"--oversubscribe --allow-run-as-root --mca btl ^tcp --bind-to none --map-by ppr:2:node -hostfile absent -ppn 2 -n 4 a": "4 a[] [A=1 B=2]",
	} {
		launch, err := Parse(strings.Fields(line), user)
		if got := describe(launch); err != nil || got != want {
			t.Errorf("%s gives %s (%v), want %s", line, got, err, want)
		}
	}
}

func TestFlagsOfTheWholeRun(t *testing.T) {
	user := []string{"MPIEXEC_TIMEOUT=7"}
	if l, err := Parse([]string{"a"}, user); err != nil || l.Timeout != 7*time.Second || l.TagOutput || l.NoInput {
		t.Errorf("no flags give %+v (%v)", l, err)
	}
	if l, err := Parse(strings.Fields("-l --timeout 3 --stdin none a"), user); err != nil || l.Timeout != 3*time.Second || !l.TagOutput || !l.NoInput {
		t.Errorf("the flags give %+v (%v)", l, err)
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	enter(t, map[string]string{"loop": "\n-configfile loop", "empty": "# none"})
	for line, phrase := range map[string]string{
		"": "needs a program", "-n 2 a :": "on each side", ": a": "on each side",
		"--xterm 0 a": "support --xterm", "a : -outfile-pattern=x b": "support -outfile-pattern", "- a": "support -",
		"-n": "-n needs a value", "-genv A": "a name and a value", "-n 0 a": "number of ranks", "-n a": "number of ranks",
		"-x =1 a": "needs a name", "-l=1 a": "takes no value", "-wdir absent a": "absent is not a folder",
		"-ppn 4 a": "-ppn does not set", "--host x,y a": "--host does not set", "--map-by ppr:2:node a": "add -n",
		"--stdin 1 a": "rank 0", "--timeout soon a": "seconds", "--mca mca_base_env_list A=1 a": "-x NAME",
		"--app loop": "loop:2", "--app empty": "no program", "--app absent": "cannot read", "--app empty a": "both",
		"--app /dev/zero": "at most 4 MiB",
	} {
		if _, err := Parse(strings.Fields(line), nil); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("%q gives %v, want %q", line, err, phrase)
		}
	}
}
