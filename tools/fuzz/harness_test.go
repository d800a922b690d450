package fuzz

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/coremesh/coremesh/tools/cc"
)

var scale = flag.Int("scale", 1, "try `N` times as many of the fixed inputs")

// cases returns how many of a usual number of fixed inputs to try.
func cases(usual int) int {
	if testing.Short() {
		return *scale * usual / 10
	}
	return *scale * usual
}

func read(t testing.TB, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// build compiles a file of testdata as `coremesh cc` does.
func build(t testing.TB, isa, name string, flags ...string) string {
	t.Helper()
	toolchain, err := cc.New(isa)
	if err != nil {
		t.Fatal(err)
	}
	path, err := toolchain.BuildSource(name, read(t, filepath.Join("testdata", name)), flags...)
	if err != nil {
		t.Fatal(err)
	}
	return path
}
