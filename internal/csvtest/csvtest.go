// Package csvtest reads the tables of measurements that tests compare with.
package csvtest

import (
	"bytes"
	"encoding/csv"
	"os"
	"testing"
)

// Rows returns those below a file's header. A line that starts with # is a comment.
func Rows(t *testing.T, path string) [][]string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comment = '#'
	rows, err := reader.ReadAll()
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	return rows[1:]
}
