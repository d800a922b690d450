package batch

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/coremesh/coremesh/internal/tomlfile"
	"github.com/coremesh/coremesh/tools/internal/batch/expected"
	"github.com/coremesh/coremesh/tools/internal/runs"
)

// node is a value of a batch file.
type node struct {
	document *document
	tomlfile.Setting
	key      string // as messages name it; an entry has its list's
	children []*node
	byKey    map[string]*node
}

// document is a batch file. Reading goes on after a mistake, and the first one counts.
type document struct {
	path    string
	root    *node
	mistake error
	// read has the files whose content the batch holds: this one, standard inputs and expected outputs.
	read map[string]bool
	// contents and lines keep what any number of cases may share, by path.
	contents map[string][]byte
	lines    map[string][]string
	// named has the other files that it names.
	named map[string]bool
	// results is the real path of the output folder, if an earlier call has made it.
	results string
}

func readDocument(path string) (*document, error) {
	settings, err := tomlfile.Read(path, "batch file")
	d := &document{path: path, read: map[string]bool{path: true}, named: map[string]bool{}, contents: map[string][]byte{}, lines: map[string][]string{}}
	d.root = &node{document: d, Setting: tomlfile.Setting{Shape: tomlfile.Table, Line: 1}}
	for _, s := range settings {
		n := d.root
		for _, key := range s.Path {
			n = n.child(strings.ReplaceAll(key, "-", "_"), s.Line)
		}
		n.Setting = s
	}
	return d, err
}

func (n *node) child(key string, line int) *node {
	if n.byKey[key] == nil {
		child := &node{document: n.document, key: key, Setting: tomlfile.Setting{Shape: tomlfile.Table, Line: line}}
		if n.Shape == tomlfile.List {
			child.key = n.key
		}
		if n.byKey == nil {
			n.byKey = map[string]*node{}
		}
		n.byKey[key], n.children = child, append(n.children, child)
	}
	return n.byKey[key]
}

func (n *node) failf(format string, args ...any) {
	if d := n.document; d.mistake == nil {
		d.mistake = fmt.Errorf("%s:%d: %s: %w", d.path, n.Line, n.key, fmt.Errorf(format, args...))
	}
}

func (n *node) check(err error) {
	if err != nil {
		n.failf("%w", err)
	}
}

// allow refuses the keys of a table that are not listed.
func (n *node) allow(keys ...string) {
	for _, child := range n.children {
		if !slices.Contains(keys, child.key) {
			child.failf("unknown key: use %s", strings.Join(keys, ", "))
		}
	}
}

// The methods below take nil for a key that is absent.

func (n *node) text() string {
	if n == nil {
		return ""
	} else if n.Shape != tomlfile.Scalar {
		n.failf("takes one value, and no list or table")
	}
	return strings.ReplaceAll(n.Text, "\r\n", "\n")
}

// entries returns a list's values, or else the one value.
func (n *node) entries() []*node {
	if n == nil {
		return nil
	} else if n.Shape == tomlfile.List {
		return n.children
	}
	return []*node{n}
}

func (n *node) texts() (texts []string) {
	for _, entry := range n.entries() {
		texts = append(texts, entry.text())
	}
	return texts
}

// words is texts for a command line, where one text with spaces would be ambiguous.
func (n *node) words() []string {
	if n != nil && n.Shape == tomlfile.Scalar && strings.ContainsAny(n.Text, " \t") {
		n.failf(`takes a list: write each word apart, as in ["-a", "two words"]`)
	}
	return n.texts()
}

func (n *node) tables() []*node {
	for _, entry := range n.entries() {
		if entry.Shape != tomlfile.Table {
			entry.failf("is a table: give its keys values")
			return nil
		}
	}
	return n.entries()
}

func (n *node) truth() bool {
	truth, err := strconv.ParseBool(strings.ToLower(n.text()))
	if n != nil && err != nil {
		n.failf("%q is neither true nor false", n.Text)
	}
	return truth
}

// beside returns the path of a file that the document names.
func (d *document) beside(path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(d.path), path)
}

// readFile returns the content of a file that a value names.
func (n *node) readFile(name string) []byte {
	d, path := n.document, n.document.beside(name)
	if _, known := d.contents[path]; !known && d.mistake == nil {
		content, err := runs.ReadInputFile(path)
		n.check(err)
		d.contents[path] = content
	}
	d.read[path] = true
	return d.contents[path]
}

// readLines is readFile for an expected output.
func (n *node) readLines(name string) []string {
	d, path := n.document, n.document.beside(name)
	if _, known := d.lines[path]; !known {
		d.lines[path] = expected.Lines(runs.PlainText(n.readFile(name)))
	}
	return d.lines[path]
}

// glob returns the files that a value names, of which there must be one at least.
func (n *node) glob() []string {
	matches := glob(filepath.Dir(n.document.path), n.text())
	matches = slices.DeleteFunc(matches, func(match string) bool { return n.document.strays(home(n.text(), match), match) })
	for _, match := range matches {
		n.document.named[match] = true
	}
	if len(matches) == 0 {
		n.failf("nothing matches %s: paths are relative to the batch file", n.document.beside(n.text()))
	}
	return matches
}

// paths returns what a list of patterns matches, as absolute paths.
func (n *node) paths() (paths []string) {
	for _, pattern := range n.entries() {
		for _, match := range pattern.glob() {
			paths = append(paths, absolute(match))
		}
	}
	return paths
}

// glob matches as a shell does: a wildcard finds no hidden file. A file of the very name comes first.
func glob(folder, pattern string) []string {
	if filepath.IsAbs(pattern) {
		folder = "/"
	}
	if _, err := os.Stat(filepath.Join(folder, pattern)); err == nil && pattern != "" {
		return []string{filepath.Join(folder, pattern)}
	}
	literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)
	matches, _ := filepath.Glob(filepath.Join(literal.Replace(folder), pattern))
	return slices.DeleteFunc(matches, func(match string) bool {
		return pattern == "" || strings.Contains("/"+wildParts(pattern, match), "/.") && !strings.HasPrefix(filepath.Base(pattern), ".")
	})
}

// wildParts returns the parts of a path that a pattern's wildcards have matched.
func wildParts(pattern, match string) string {
	patterns, parts := strings.Split(filepath.Clean(pattern), "/"), strings.Split(match, "/")
	var wild []string
	for i := min(len(patterns), len(parts)); i > 0; i-- {
		if strings.ContainsAny(patterns[len(patterns)-i], "*?[") {
			wild = append(wild, parts[len(parts)-i])
		}
	}
	return strings.Join(wild, "/")
}

func (n *node) duration(otherwise time.Duration) time.Duration {
	if n == nil {
		return otherwise
	}
	duration, err := time.ParseDuration(n.text())
	if err != nil || duration <= 0 {
		n.failf(`%q is not a length of time, such as "30s"`, n.Text)
	}
	return duration
}
