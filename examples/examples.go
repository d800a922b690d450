// Package examples holds the built-in programs, which users run by name and copy.
// Each is one C file whose first line, a comment, says what it does.
package examples

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed programs/*.c
var programs embed.FS

// An Example is a line of the list of examples.
type Example struct {
	Name    string
	Summary string
}

// List returns the examples in order of name.
func List() []Example {
	files, _ := fs.ReadDir(programs, "programs") // embedding has checked that it exists
	var list []Example
	for _, file := range files {
		name := strings.TrimSuffix(file.Name(), ".c")
		source, _ := Source(name)
		firstLine, _, _ := strings.Cut(string(source), "\n")
		list = append(list, Example{name, strings.Trim(firstLine, "/* ")})
	}
	return list
}

// Source returns the text of an example, if there is one of that name.
func Source(name string) ([]byte, bool) {
	source, err := programs.ReadFile("programs/" + name + ".c")
	return source, err == nil
}
