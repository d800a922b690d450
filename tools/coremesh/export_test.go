package main

import (
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func TestExportsOfARun(t *testing.T) {
	if testing.Short() {
		t.Skip("drives outside tools")
	}
	folder := t.TempDir()
	traceFile, stats := filepath.Join(folder, "ring.trace"), filepath.Join(folder, "result.json")
	newProcess(t, "run", "-n", "4", "--trace", traceFile, "--trace-levels", "all", "--stats", stats, "ring").expect(0)
	messages, _ := strconv.Atoi(readResult(t, stats)["messages"])
	for format, check := range map[string]struct{ tool, line string }{
		"paje": {"pj_dump", "\nLink,"},
		"otf2": {"otf2-print -Werror", "\nMPI_RECV "},
	} {
		out := filepath.Join(folder, "out."+format)
		newProcess(t, "export", "--format", format, "-o", out, traceFile).expect(0)
		command := append(strings.Fields(check.tool), out)
		printed, err := exec.Command(command[0], command[1:]...).Output()
		if count := strings.Count(string(printed), check.line); err != nil || count != messages || count == 0 {
			t.Errorf("%s shows %d of %d messages (%v)", check.tool, count, messages, err)
		}
	}
	newProcess(t, "export", "--format", "json", "-o", stats, traceFile).expect(125, "otf2, paje, perfetto, pprof")
	newProcess(t, "export", "--format", "paje", "-o", traceFile, stats).expect(125, "not a trace")
	newProcess(t, "export", traceFile).expect(125, "needs a format")
}
