package command

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coremesh/coremesh/platform"
)

// asCommand makes the test binary act as the coremesh command.
const asCommand = "COREMESH_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		Main()
	}
	m.Run()
}

// process is a run of the real command.
type process struct {
	*exec.Cmd
	t              *testing.T
	stdout, stderr strings.Builder
}

func newProcess(t *testing.T, args ...string) *process {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	p := &process{Cmd: exec.CommandContext(t.Context(), self, args...), t: t}
	p.Env = append(os.Environ(), asCommand+"=1", "GORACE=atexit_sleep_ms=0")
	p.Stdout, p.Stderr = &p.stdout, &p.stderr
	return p
}

// expect runs the process to its end, and checks its exit code and standard error.
func (p *process) expect(exitCode int, phrases ...string) *process {
	p.t.Helper()
	if p.Process == nil {
		if err := p.Start(); err != nil {
			p.t.Fatal(err)
		}
	}
	if err := p.Wait(); p.ProcessState.ExitCode() != exitCode {
		p.t.Fatalf("%q: %v, want exit code %d:\n%s", p.Args[1:], err, exitCode, &p.stderr)
	}
	for _, phrase := range phrases {
		if !strings.Contains(p.stderr.String(), phrase) {
			p.t.Errorf("%q: standard error lacks %q:\n%s", p.Args[1:], phrase, &p.stderr)
		}
	}
	return p
}

// readResult returns a result file's fields, but for "host".
func readResult(t *testing.T, path string) map[string]string {
	t.Helper()
	var raw map[string]json.RawMessage
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &raw)
	}
	if err != nil {
		t.Fatal(err)
	}
	fields := map[string]string{}
	for name, value := range raw {
		fields[name] = string(value)
	}
	delete(fields, "host")
	return fields
}

// lineOf returns "file:line" for the line that has a comment with this label.
func lineOf(t *testing.T, path, label string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	before, _, found := strings.Cut(string(text), "/* "+label+" */")
	if !found {
		t.Fatalf("%s has no label %s (%v)", path, label, err)
	}
	return fmt.Sprintf("%s:%d", filepath.Base(path), strings.Count(before, "\n")+1)
}

// inProcess runs a command that starts no simulation of its own on the terminal.
func inProcess(args ...string) (exitCode int, stdout, stderr string) {
	var out, diagnostics strings.Builder
	root := newRootCommand(platform.Extensions{})
	root.SetOut(&out)
	root.SetErr(&diagnostics)
	exitCode = execute(root, args)
	return exitCode, out.String(), diagnostics.String()
}

func mustContain(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is not in\n%s", phrase, text)
		}
	}
}

func (p *process) begin() *process {
	p.t.Helper()
	if err := p.Start(); err != nil {
		p.t.Fatal(err)
	}
	return p
}

func waitUntil(t *testing.T, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !condition(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never came true that %s", what)
		}
	}
}

func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("mostly starts processes")
	}
}
