package jsonfile

import (
	"os"
	"path/filepath"
	"testing"
)

func TestRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	for text, isRead := range map[string]bool{"12": true, "\uFEFF12\r\n": true, "\xff\xfe1\x002\x00": true, "": false, "12 3": false, "12       ": false} {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		var number int
		if err := Read(path, 8, &number); (err == nil) != isRead || isRead && number != 12 {
			t.Errorf("%q gives %d (%v)", text, number, err)
		}
	}
}
