package command

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/coremesh/coremesh/tools/fuzz"
	"github.com/coremesh/coremesh/tools/internal/batch"
	"github.com/coremesh/coremesh/tools/internal/runflags"
)

const fuzzedBatch = `format = 1
[defaults]
max_instructions = 1e9
max_output = "1MiB"
set.noc.link_width = 64
expect.exit_code = 0

[[programs]]
glob = ["*.c"]
cflags = ["-DN=1"]
build_timeout = "2m"

[[case]]
name = "small"
n = [1, 4]
noc = ["mesh", "ring"]
args = ["{n}"]
inputs = ["one.txt"]
stdin_file = "one.txt"
trace = "run.trace"
trace_window = "1ms-2ms"
trace_cores = "0-0"
expect = [{file = "one.txt", tolerance = 0.5}, {text = "1", unordered = true, of = "stderr"}]

[[case]]
program = "ring"
set = ["cores.1.count=2", "uart.address=4096"]
expect.pattern = "correct$"
expect.bound = ["time_ps < 5ms", "cores.0.instructions <= 1e6"]
`

func FuzzBatchFile(f *testing.F) {
	fuzz.File(f, [][]byte{[]byte(fuzzedBatch)}, 200, func(t *testing.T, path string) {
		content, err := os.ReadFile(path)
		if bytes.ContainsAny(content, `/\`) || bytes.Contains(content, []byte("..")) {
			return // it could name a file outside the test's folder
		}
		for _, name := range []string{"one.c", "one.txt"} {
			if err == nil {
				err = os.WriteFile(filepath.Join(filepath.Dir(path), name), []byte("1\n"), 0o666)
			}
		}
		if err != nil {
			t.Fatal(err)
		}
		if _, err := batch.Read(path, "", runflags.Parser{}, io.Discard); err != nil && string(content) == fuzzedBatch {
			t.Errorf("the intact file is refused: %v", err)
		}
	})
}
