// Package tomlfile reads TOML as people save and type it: with a byte-order mark or
// without, and with keys in any letter case. It keeps each value's line, for the
// messages of errors.
package tomlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Setting is a value in a TOML text. A list or table comes before what it holds.
type Setting struct {
	Path  []string // in lower case; an entry of a list has its index
	Shape Shape
	Text  string // of a scalar
	Line  int
}

// Shape says what a Setting is.
type Shape uint8

const (
	Scalar Shape = iota
	List
	Table
)

// settingsReader flattens a document, keeping the lines that a decoder would lose.
type settingsReader struct {
	text     []byte
	settings []Setting
	// entries counts the tables so far of each [[list]].
	entries map[string]int
	// line is that of the byte at offset.
	line, offset int
}

const maxFile = 4 << 20

// Read parses a file. Errors call it by its kind, such as "platform file".
func Read(path, kind string) ([]Setting, error) {
	var text []byte
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		decoded := transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
		text, err = io.ReadAll(io.LimitReader(decoded, maxFile+1))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the %s %s (%w): check the path", kind, path, errors.Unwrap(err))
	}
	if len(text) > maxFile {
		return nil, fmt.Errorf("%s is not a %s: give one of at most %dMiB", path, kind, maxFile>>20)
	}
	settings, err := Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s:%w", path, err)
	}
	return settings, nil
}

// Parse returns an error that begins with a line's number.
func Parse(text []byte) ([]Setting, error) {
	if bad, ok := errors.AsType[*toml.DecodeError](toml.Unmarshal(text, new(map[string]any))); ok {
		line, _ := bad.Position()
		return nil, fmt.Errorf("%d: %w", line, fmt.Errorf(`this is not TOML (%s): give each key once, as in count = 4, ram = "64MiB" or unbuffered = true`,
			strings.TrimPrefix(bad.Error(), "toml: ")))
	}
	r := settingsReader{text: text, entries: map[string]int{}, line: 1}
	var parser unstable.Parser
	var table []string
	for parser.Reset(text); parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			r.readValue(r.readKey(table, node), node.Value())
		} else {
			table = r.readHeader(node)
		}
	}
	return r.settings, nil
}

// readKey appends a node's key to path. Within a header, a list stands for its last table.
func (r *settingsReader) readKey(path []string, node *unstable.Node) []string {
	for key := node.Key(); key.Next(); {
		if count := r.entries[strings.Join(path, ".")]; count > 0 {
			path = extend(path, strconv.Itoa(count-1))
		}
		path = extend(path, strings.ToLower(string(key.Node().Data)))
		offset := int(key.Node().Raw.Offset)
		r.line, r.offset = r.line+bytes.Count(r.text[r.offset:offset], []byte{'\n'}), offset
	}
	return path
}

func (r *settingsReader) readHeader(node *unstable.Node) []string {
	path := r.readKey(nil, node)
	if list := strings.Join(path, "."); node.Kind == unstable.ArrayTable {
		if r.entries[list] == 0 {
			r.add(path, List, "")
		}
		path = extend(path, strconv.Itoa(r.entries[list]))
		r.entries[list]++
	}
	r.add(path, Table, "")
	return path
}

func (r *settingsReader) readValue(path []string, value *unstable.Node) {
	switch children := value.Children(); value.Kind {
	case unstable.Array:
		r.add(path, List, "")
		for i := 0; children.Next(); i++ {
			r.readValue(extend(path, strconv.Itoa(i)), children.Node())
		}
	case unstable.InlineTable:
		r.add(path, Table, "")
		for children.Next() {
			r.readValue(r.readKey(path, children.Node()), children.Node().Value())
		}
	default:
		r.add(path, Scalar, string(value.Data))
	}
}

func (r *settingsReader) add(path []string, shape Shape, text string) {
	r.settings = append(r.settings, Setting{path, shape, text, r.line})
}

func extend(path []string, name string) []string { return append(slices.Clip(path), name) }
