//go:build dist

// These tests build the last commit, as a user would from a clone. `make test-dist` runs them.
package dist

import (
	"debug/macho"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// shell runs a script in a folder, and returns its standard output.
func shell(t *testing.T, folder, script string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "sh", append([]string{"-ec", script, "sh"}, args...)...)
	var stderr strings.Builder
	command.Dir, command.Stderr = folder, &stderr
	stdout, err := command.Output()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s%s", script, args, err, stdout, &stderr)
	}
	return strings.TrimSpace(string(stdout))
}

func TestDistribution(t *testing.T) {
	root, work := shell(t, ".", "git rev-parse --show-toplevel"), t.TempDir()
	shell(t, work, `
		git clone -q "$1" first
		(cd first && tools/dist/make-archives ../archives && GOBIN="$PWD/../installed" go install ./tools/coremesh)
		(umask 077 && git clone -q first second && cd second && TZ=Asia/Tokyo tools/dist/make-archives ../again)
		rm -rf first second
		(cd again && sha256sum -c ../archives/SHA256SUMS)
		for archive in archives/*.tar.gz; do tar -xf "$archive"; done`, root)
	program := func(host string) string { return shell(t, work, `ls "$PWD"/coremesh-*-$1/coremesh`, host) }
	amd64, arm64 := program("linux-amd64"), program("linux-arm64")

	t.Run("contents", func(t *testing.T) {
		version := strings.TrimPrefix(shell(t, work, `"$1" --version`, amd64), "coremesh version ")
		if !strings.HasPrefix(version, "v") || !strings.Contains(amd64, version) {
			t.Errorf("%s has the version %q", amd64, version)
		}
		shell(t, filepath.Dir(amd64), "test -s docs/running.md && grep -q spf13/cobra THIRD-PARTY.txt")
		file, err := macho.Open(program("darwin-arm64"))
		if err != nil || file.Cpu != macho.CpuArm64 {
			t.Fatalf("the program for macOS is %+v (%v)", file, err)
		}
		file.Close()
	})
	t.Run("from an archive", func(t *testing.T) { checkFirstUse(t, amd64) })
	t.Run("from go install", func(t *testing.T) { checkFirstUse(t, filepath.Join(work, "installed", "coremesh")) })
	t.Run("arm64", func(t *testing.T) {
		const args = " run -q -n 6 sort"
		if got, want := shell(t, work, "qemu-aarch64 "+arm64+args), shell(t, work, amd64+args); got != want {
			t.Errorf("arm64 prints:\n%s\nand amd64:\n%s", got, want)
		}
	})
}

// checkFirstUse is a new user, who has no cache and no clone.
func checkFirstUse(t *testing.T, program string) {
	const asNewUser = `export HOME="$PWD" XDG_CACHE_HOME= PATH="${1%/*}:$PATH"`
	home := t.TempDir()
	output := shell(t, home, asNewUser+`
		coremesh examples hello | sed 's/[Hh]ello/Greetings/' >mine.c
		coremesh cc -O2 mine.c -o mine
		coremesh run -n 2 ./mine
		coremesh run -n 3 --trace mine.trace mine.c
		coremesh report mine.trace -o mine.html`, program)
	if strings.Count(output, "Greetings") != 5 {
		t.Errorf("the programs printed:\n%s", output)
	}

	source, err := filepath.Abs("../cc/testdata/cores/everything.cpp")
	if err != nil {
		t.Fatal(err)
	}
	output = shell(t, home, asNewUser+`
		coremesh c++ -O2 "$2" -o theirs
		coremesh run -n 2 --core rocket ./theirs 2>&1`, program, source)
	if !strings.Contains(output, "caught -56 on 2") || !strings.Contains(output, "rocket") {
		t.Errorf("the C++ program printed:\n%s", output)
	}
}
