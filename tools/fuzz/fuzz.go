// Package fuzz is for tests that give coremesh damaged files, or guests that use its
// devices at random, and expect an error or a result: never a panic, a hang or a huge
// allocation. `go test` tries a fixed set of inputs, and `make fuzz` searches for more.
package fuzz

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/sim"
)

// File checks the samples, and copies of them that are damaged in a fixed way.
// Check is given the path of a file in an empty folder.
func File(f *testing.F, samples [][]byte, copies int, check func(t *testing.T, path string)) {
	for _, sample := range samples {
		f.Add(sample)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for i := range copies {
		f.Add(damage(samples[i%len(samples)], random))
	}
	f.Fuzz(func(t *testing.T, content []byte) { Check(t, content, check) })
}

// Check calls check on a file with some content, and bounds what that allocates.
func Check(t *testing.T, content []byte, check func(t *testing.T, path string)) {
	path := filepath.Join(t.TempDir(), "input")
	if err := os.WriteFile(path, content, 0o666); err != nil {
		t.Fatal(err)
	}
	bounded(t, len(content), func() { check(t, path) })
}

// bounded bounds what the reading of an input of some size allocates. Go's fuzzer allows it ten seconds.
func bounded(t *testing.T, size int, read func()) {
	before := allocated()
	read()
	if spent := allocated() - before; spent > 256*sim.MiB+sim.Size(size)*sim.KiB {
		t.Errorf("a file of %d bytes took %s", size, spent.Rounded())
	}
}

func allocated() sim.Size {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sim.Size(sample[0].Value.Uint64())
}

var (
	numberPattern = regexp.MustCompile(`\b\d+`)
	valuePattern  = regexp.MustCompile(`"[^"]*"|\[[^][]*\]|\{[^{}]*\}`)
)

// EdgeNumbers lists numbers that TOML or JSON may hold where a modest one belongs.
func EdgeNumbers() []string {
	return strings.Fields("0 1 -1 2 65 32000 65536 262145 2147483647 4294967296 9223372036854775807 -9223372036854775808 1e300 0.5 null")
}

// EdgeValues is EdgeNumbers for a text, a list or a table.
func EdgeValues() []string {
	return strings.Fields(`"" [] {} [[]] [{}] [null] [0] null true 0 "0" "-1" "9999999T"`)
}

// damage returns a copy with a few changes. Some keep the syntax of a text, to get past its parser.
func damage(sample []byte, random *rand.Rand) []byte {
	content := slices.Clone(sample)
	replace := func(pattern *regexp.Regexp, choices []string) {
		if found := pattern.FindAllIndex(content, -1); found != nil {
			span := found[random.IntN(len(found))]
			content = slices.Replace(content, span[0], span[1], []byte(choices[random.IntN(len(choices))])...)
		}
	}
	isText := !slices.Contains(sample, 0)
	for changes := 1 + random.IntN(3); changes > 0 && len(content) > 0; changes-- {
		// Headers come first, and matter most.
		at := random.IntN(1 + random.IntN(len(content)))
		if random.IntN(2) == 0 {
			at = random.IntN(len(content))
		}
		rest := content[at:]
		switch kind := random.IntN(20); {
		case kind == 0:
			content = content[:at]
		case kind == 1:
			content = slices.Delete(content, at, at+random.IntN(min(len(rest), 40)))
		case kind == 2:
			content = slices.Insert(content, at, slices.Clone(rest[:random.IntN(len(rest))])...)
		case kind < 5:
			rest[0] = byte(random.Uint32())
		case isText && kind < 14:
			replace(numberPattern, EdgeNumbers())
		case isText:
			replace(valuePattern, EdgeValues())
		case kind < 14:
			rest[0] ^= 1 << random.IntN(8)
		default:
			copy(rest, slices.Repeat([]byte{[]byte{0, 0x7f, 0x80, 0xff}[random.IntN(4)]}, 1<<random.IntN(4)))
		}
	}
	return content
}
