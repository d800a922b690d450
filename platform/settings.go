package platform

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// setting is a value in a TOML text. A list or table comes before what it holds.
type setting struct {
	path  []string // in lower case; an entry of a list has its index
	shape shape
	text  string // of a scalar
	line  int
}

type shape uint8

const (
	shapeScalar shape = iota
	shapeList
	shapeTable
)

// settingsReader flattens a document, keeping the lines that a decoder would lose.
type settingsReader struct {
	text     []byte
	settings []setting
	// entries counts the tables so far of each [[list]].
	entries map[string]int
	// line is that of the byte at offset.
	line, offset int
}

// parseSettings returns an error that begins with a line's number.
func parseSettings(text []byte) ([]setting, error) {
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
			r.add(path, shapeList, "")
		}
		path = extend(path, strconv.Itoa(r.entries[list]))
		r.entries[list]++
	}
	r.add(path, shapeTable, "")
	return path
}

func (r *settingsReader) readValue(path []string, value *unstable.Node) {
	switch children := value.Children(); value.Kind {
	case unstable.Array:
		r.add(path, shapeList, "")
		for i := 0; children.Next(); i++ {
			r.readValue(extend(path, strconv.Itoa(i)), children.Node())
		}
	case unstable.InlineTable:
		r.add(path, shapeTable, "")
		for children.Next() {
			r.readValue(r.readKey(path, children.Node()), children.Node().Value())
		}
	default:
		r.add(path, shapeScalar, string(value.Data))
	}
}

func (r *settingsReader) add(path []string, shape shape, text string) {
	r.settings = append(r.settings, setting{path, shape, text, r.line})
}
