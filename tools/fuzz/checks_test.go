package fuzz

import (
	"bytes"
	"debug/elf"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/platform"
)

func FuzzBufferChecks(f *testing.F) {
	program := build(f, "rv32", "mistaken.c")
	run := func(t testing.TB, path string) *platform.Result {
		job := platform.Job{Program: path, Threads: 1, Engine: platform.EngineClosure}
		job.IO.Stdout, job.IO.Stderr = io.Discard, io.Discard
		result, err := platform.Run(t.Context(), platform.NewChip(1), job)
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
	intact, want := read(f, program), run(f, program)
	if warnings := fmt.Sprint(want.Warnings); strings.Count(warnings, "its member `body.mass`") != 3 {
		f.Fatalf("the intact program gets the warnings %s", warnings)
	}
	file, err := elf.NewFile(bytes.NewReader(intact))
	if err != nil {
		f.Fatal(err)
	}
	entries := file.Section(".debug_info")
	for seed := range cases(50) {
		f.Add(uint32(seed))
	}
	f.Fuzz(func(t *testing.T, seed uint32) {
		random, content := rand.New(rand.NewPCG(uint64(seed), 2)), slices.Clone(intact)
		// The program's own unit comes early, and the library's after it.
		reach := oneOf(random, entries.Size/64, entries.Size/16, entries.Size)
		for range 1 + random.Uint64N(reach/200+1) {
			content[entries.Offset+random.Uint64N(reach)] = oneOf(random, 0, 1, byte(random.Uint32()))
		}
		Check(t, content, func(t *testing.T, path string) {
			if got := run(t, path); got.Outcome != machine.OutcomeOK || got.Instructions != want.Instructions {
				t.Errorf("%s after %d instructions of %d: %s", got.Outcome, got.Instructions, want.Instructions, got.Report)
			}
		})
	})
}
