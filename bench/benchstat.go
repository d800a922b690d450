package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

// record prints a sample as `go test -bench` would. The name is the command without its
// folders, so it is the same from call to call.
func (b *bench) record(c command, s sample) {
	if b.timings == nil {
		return
	}
	var words []string
	for _, word := range c {
		if word == b.coremesh {
			word = "coremesh"
		}
		words = append(words, strings.Fields(strings.TrimLeft(filepath.Base(word), "-"))...)
	}
	fmt.Fprintf(b.timings, "BenchmarkSuite/%s/%s 1 %.0f ns/op\n", b.suite, strings.Join(words, "_"), s.seconds*1e9)
}
