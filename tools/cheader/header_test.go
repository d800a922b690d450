package main

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestCommittedHeadersAreCurrent(t *testing.T) {
	directive := regexp.MustCompile(`(?m)^//go:generate go run \S*tools/cheader (.*)$`)
	checked := 0
	err := filepath.WalkDir("../..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		source, err := os.ReadFile(path)
		for _, match := range directive.FindAllSubmatch(source, -1) {
			checkHeader(t, filepath.Dir(path), strings.Fields(string(match[1])))
			checked++
		}
		return err
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d headers; error %v", checked, err)
	}
}

func checkHeader(t *testing.T, folder string, args []string) {
	for i := 1; i < len(args); i++ {
		args[i] = filepath.Join(folder, args[i])
	}
	want, err := generate(args[0], args[1], args[2:])
	if err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile(args[1]); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%s is out of date; run go generate ./... (read error: %v)", args[1], err)
	}
}

func headerOf(t *testing.T, declarations string) (string, error) {
	source := filepath.Join(t.TempDir(), "map.go")
	if err := os.WriteFile(source, []byte("package p\n"+declarations), 0o666); err != nil {
		t.Fatal(err)
	}
	text, err := generate("p", "map.h", []string{source})
	return string(text), err
}

func TestGoIsSpelledAsC(t *testing.T) {
	for declarations, want := range map[string]string{
		"const base = 0xD000_0000":                "#define P_BASE 0xD0000000\n",
		"const a, b, c = 0o17, 0b11, 1_000":       "#define P_A 15\n#define P_B 3\n#define P_C 1000\n",
		"const (_ = iota; maxDMASize)":            "\n\n#define P_MAX_DMA_SIZE 1\n",
		"const a = 1 // */":                       "1 /* * / */",
		"type job struct{ from, to [2 * 2]byte }": "uint8_t from[4];\n    uint8_t to[4];\n",
	} {
		if got, err := headerOf(t, declarations); err != nil || !strings.Contains(got, want) {
			t.Errorf("%s gives\n%s%v", declarations, got, err)
		}
	}
}

func TestWhatCWouldMisreadIsRefused(t *testing.T) {
	for _, declarations := range []string{
		"const a = elsewhere + 1", "const a = 3.0 / 2", "type job struct{ size uint32 }", "type job struct{ data []byte }",
		"type job struct{ when sim.Time }", "type job struct{ byte }", "type job struct{ data [elsewhere]byte }",
	} {
		if _, err := headerOf(t, declarations); err == nil || !strings.Contains(err.Error(), "map.go:2:") {
			t.Errorf("%s gives %v", declarations, err)
		}
	}
}
