package outfile

import (
	"errors"
	"os"
	"testing"
)

// earlierOutput enters a folder with a file and a link to it, and returns an output by way of the link.
func earlierOutput(t *testing.T) *File {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.WriteFile("file", []byte("earlier"), 0o600), os.Symlink("file", "link")); err != nil {
		t.Fatal(err)
	}
	f, err := New("link")
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func expectContent(t *testing.T, want string) {
	t.Helper()
	if content, err := os.ReadFile("file"); string(content) != want {
		t.Errorf("the file holds %q (%v), want %q", content, err, want)
	}
}

func TestNothingIsReplacedBeforeCommit(t *testing.T) {
	f := earlierOutput(t)
	f.Live = true
	f.Write([]byte("new"))
	expectContent(t, "earlier")
	if err := f.Commit(); err != nil {
		t.Fatal(err)
	}
	expectContent(t, "new")
	if info, err := os.Stat("file"); err != nil || info.Mode() != 0o600 {
		t.Errorf("the file has lost its permissions: %v (%v)", info, err)
	}
}

func TestAWithdrawnFileCanComeBack(t *testing.T) {
	f := earlierOutput(t)
	if err := f.Withdraw(func(start []byte) bool { return string(start) == "earlier" }); err != nil {
		t.Fatal(err)
	}
	expectContent(t, "")
	if !f.Replaces("./file") || f.Replaces("other") {
		t.Error("the output should replace its file, and no other")
	}
	f.Write([]byte("new"))
	if err := f.Restore(); err != nil {
		t.Fatal(err)
	}
	expectContent(t, "earlier")
}
