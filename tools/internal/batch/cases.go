package batch

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/coremesh/coremesh/internal/tomlfile"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/tools/cc"
	"github.com/coremesh/coremesh/tools/internal/runflags"
	"github.com/coremesh/coremesh/tools/internal/runs"
)

// The limits of a case that sets none.
const (
	defaultTimeout   = "60s"
	defaultMaxOutput = 16 * sim.MiB
)

// testCase is a [[case]] with the defaults applied.
type testCase struct {
	table   *node
	name    string
	program string // empty if the case is for all programs
	args    []string
	flags   []runflags.Flag
	// lists are the flags that make a run for each of their values.
	lists        []flagList
	stdin        []byte
	inputs       map[string]string // the host's paths by the guests'; nil if root is set
	maxOutput    sim.Size
	expectations []expectation
}

type flagList struct {
	name   string
	values []string
	// written are the values as the file has them.
	written []string
}

func caseKeys() []string {
	return []string{"name", "program", "args", "stdin", "stdin_file", "inputs", "max_output", "expect"}
}

// readCase lets a case's keys replace the defaults', but for those that may be repeated, which add up.
func readCase(defaults, table *node, parser runflags.Parser) *testCase {
	get := func(key string) *node { return cmp.Or(table.byKey[key], defaults.byKey[key]) }
	c := &testCase{table: table, args: get("args").words(), maxOutput: defaultMaxOutput, inputs: map[string]string{}}
	program := get("program").text()
	c.program = table.document.beside(program)
	if !strings.ContainsAny(program, "./") && !isFile(c.program) {
		c.program = program // an example
	}
	c.name = table.byKey["name"].text()
	if limit := get("max_output"); limit != nil {
		limit.check(c.maxOutput.UnmarshalText([]byte(limit.text())))
	}
	if get("timeout") == nil {
		c.flags = append(c.flags, runflags.Flag{Name: "timeout", Value: defaultTimeout})
	}
	c.expectations = readExpectations(defaults.byKey["expect"], table.byKey["expect"])
	for _, t := range []*node{defaults, table} {
		c.readStdin(t)
		c.readInputs(t.byKey["inputs"])
		for _, value := range t.children {
			if !slices.Contains(caseKeys(), value.key) {
				c.readFlag(value, get(value.key) != value, parser)
			}
		}
	}
	if root := get("root"); root != nil && len(c.inputs) > 0 {
		root.failf("a case has a root or inputs: leave one out")
	} else if root != nil {
		c.inputs = nil
	}
	return c
}

// defaultName counts the uses of each name, to keep them apart.
func (c *testCase) defaultName(index int, uses map[string]int) string {
	if c.program == "" {
		return fmt.Sprint("case ", index+1)
	}
	name := strings.Join(append([]string{cc.Stem(filepath.Base(c.program))}, c.args...), " ")
	uses[name]++
	if uses[name] > 1 {
		return fmt.Sprintf("%s #%d", name, uses[name])
	}
	return name
}

func (c *testCase) readStdin(table *node) {
	switch text, file := table.byKey["stdin"], table.byKey["stdin_file"]; {
	case text != nil && file != nil:
		file.failf("the case has stdin too: leave one out")
	case text != nil:
		c.stdin = []byte(text.text())
	case file != nil:
		c.stdin = file.readFile(file.text())
	}
}

// readInputs shows each file or folder under its path from the batch file, and under its last part.
func (c *testCase) readInputs(list *node) {
	for _, entry := range list.entries() {
		for _, match := range entry.glob() {
			relative, _ := filepath.Rel(filepath.Dir(list.document.path), match)
			entry.check(fs.WalkDir(os.DirFS(filepath.Dir(match)), filepath.Base(match), func(name string, found fs.DirEntry, err error) error {
				path := filepath.Join(filepath.Dir(match), name)
				if err == nil && path != match && found.IsDir() && list.document.strays(match, path) {
					return fs.SkipDir
				}
				if err == nil && isFile(path) {
					list.document.named[path] = true
					// A later input takes over a short name, but not the path of another.
					if c.inputs[name] != list.document.beside(name) {
						c.inputs[name] = path
					}
					if filepath.IsLocal(relative) {
						c.inputs[filepath.Join(filepath.Dir(relative), name)] = path
					}
				}
				return err
			}))
		}
	}
}

func (c *testCase) readFlag(value *node, replaced bool, parser runflags.Parser) {
	name := strings.ReplaceAll(value.key, "_", "-")
	if name == runs.CoresParameter {
		name = "cores"
	}
	repeatable, found := runflags.Lookup(name)
	switch {
	case !found:
		value.failf("unknown key: use %s, or a flag of `coremesh sweep` that describes a run, such as n, platform or timeout", strings.Join(caseKeys(), ", "))
		return
	case replaced && !repeatable:
		return
	case name == "set" && value.Shape == tomlfile.Table:
		c.readSettings(value, "")
		return
	}
	values := value.texts()
	for i := 0; i < len(values) && (name == "platform" || name == "root"); i++ {
		path := value.document.beside(values[i])
		if name == "platform" && platform.NamesBuiltInChip(values[i], path) {
			if !platform.NamesBuiltInChip(values[i], values[i]) { // a file where the batch runs must not hide it
				values[i] = platform.BuiltInPrefix + values[i]
			}
			continue
		}
		values[i] = path
		value.document.named[values[i]] = true
	}
	for _, text := range values {
		// A platform's key may need the rest of the chip, so the whole case is checked later.
		if name != "set" && name != "cores" && name != "platform" {
			_, _, _, err := parser.Parse([]runflags.Flag{{Name: name, Value: text}})
			value.check(err)
		}
		if repeatable || value.Shape == tomlfile.Scalar {
			c.flags = append(c.flags, runflags.Flag{Name: name, Value: text})
		}
	}
	if !repeatable && value.Shape == tomlfile.List {
		c.lists = append(c.lists, flagList{name, values, value.texts()})
		if len(values) == 0 {
			value.failf("the list is empty, so the case would never run: give it a value")
		}
	}
}

// readSettings reads set.noc.link_width = 64.
func (c *testCase) readSettings(table *node, prefix string) {
	for _, value := range table.children {
		if value.Shape == tomlfile.Table {
			c.readSettings(value, prefix+value.key+".")
		} else {
			c.flags = append(c.flags, runflags.Flag{Name: "set", Value: prefix + value.key + "=" + value.text()})
		}
	}
}

// variant is a case with one value from each of its lists.
type variant struct {
	*testCase
	parameters runs.Parameters
	request    runs.Request
	sources    []runs.Source // with no program for the batch's
	cores      int
	// checks are the expectations with their files read.
	checks []expectation
}

func (c *testCase) variants(parser runflags.Parser) (variants []*variant) {
	var sizes []int
	for _, list := range c.lists {
		sizes = append(sizes, len(list.values))
	}
	choices, err := runs.Product(sizes)
	c.table.check(err)
	for _, choice := range choices {
		v := &variant{testCase: c, request: runs.Request{MaxOutput: c.maxOutput}}
		for i, list := range c.lists {
			v.parameters = append(v.parameters, runs.Parameter{Name: runs.ParameterName(list.name), Value: list.written[choice[i]]})
			v.request.Flags = append(v.request.Flags, runflags.Flag{Name: list.name, Value: list.values[choice[i]]})
		}
		v.request.Flags = append(v.request.Flags, c.flags...)
		chip, _, _, err := parser.Parse(v.request.Flags)
		c.table.check(err)
		if err != nil {
			return nil
		}
		v.sources, v.cores = runs.Sources(chip, ""), chip.CoreCount()
		fill := append(runs.Parameters{{Name: runs.CoresParameter, Value: strconv.Itoa(v.cores)}}, v.parameters...).Filler()
		for _, arg := range c.args {
			v.request.Args = append(v.request.Args, fill(arg))
		}
		for _, e := range c.expectations {
			v.checks = append(v.checks, e.withFile(fill))
		}
		variants = append(variants, v)
	}
	return variants
}

func (v *variant) label() string { return strings.TrimSpace(v.name + " " + v.parameters.String()) }

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
