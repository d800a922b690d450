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
