// Package layout checks the source tree against the rules of docs/architecture.md.
package layout

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/coremesh/coremesh/"

var tree = os.DirFS("../..")

// eachFile parses the Go files of the tree.
func eachFile(t *testing.T, visit func(name string, file *ast.File, positions *token.FileSet)) {
	t.Helper()
	positions := token.NewFileSet()
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if name == "build" && entry.IsDir() {
			return fs.SkipDir
		}
		if err != nil || path.Ext(name) != ".go" {
			return err
		}
		source, err := fs.ReadFile(tree, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(positions, name, source, parser.SkipObjectResolution)
		if err == nil {
			visit(name, file, positions)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// layers holds the row of each folder in a table of the map.
type layers map[string]int

// readLayers reads the table under a heading, whose folders lie below root.
func readLayers(t *testing.T, heading, root string) layers {
	t.Helper()
	page, err := fs.ReadFile(tree, "docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(page), "\n| "+heading+" | Job |\n")
	table, _, _ = strings.Cut(table, "\n\n")
	rows := layers{}
	for row, line := range strings.Split(table, "\n") {
		cell, _, _ := strings.Cut(strings.ReplaceAll(line, "the root", "`.`"), " | ")
		for _, folder := range regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(cell, -1) {
			rows[path.Join(root, folder[1])] = row
		}
	}
	return rows
}

// of returns the row that lists a folder, or the nearest above it. A table's root stands only for itself.
func (l layers) of(folder, root string) (row int, listed bool) {
	row, listed = l[folder]
	if parent := path.Dir(folder); !listed && parent != root {
		return l.of(parent, root)
	}
	return row, listed
}

func imports(file *ast.File) (folders []string) {
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		if folder, ours := strings.CutPrefix(imported, module); ours {
			folders = append(folders, folder)
		}
	}
	return folders
}

func within(folder, root string) bool {
	return root == "." || strings.HasPrefix(folder+"/", root+"/")
}

func TestImportsPointDownTheMap(t *testing.T) {
	for heading, root := range map[string]string{"Folder": ".", "In `machine/`": "machine"} {
		rows := readLayers(t, heading, root)
		eachFile(t, func(name string, file *ast.File, _ *token.FileSet) {
			if strings.HasSuffix(name, "_test.go") || !within(name, root) || strings.HasSuffix(file.Name.Name, "test") {
				return
			}
			own, listed := rows.of(path.Dir(name), root)
			if !listed {
				t.Errorf("the map lacks the folder of %s", name)
			}
			for _, folder := range imports(file) {
				if !within(folder, root) {
					continue
				}
				if row, _ := rows.of(folder, root); row < own {
					t.Errorf("%s imports %s, which is above it in the map", name, folder)
				}
			}
		})
	}
}

func TestPartsKnowNoMoreThanTheyNeed(t *testing.T) {
	allowed := map[string][]string{
		"machine/internal/schedule": {"sim"},
		"devices/noc":               {"sim", "trace", "devices/noc/internal/fluid"},
		"translate/ir":              {"translate/cpu", "translate/internal/pool", "translate/softfloat"},
	}
	eachFile(t, func(name string, file *ast.File, _ *token.FileSet) {
		known, bounded := allowed[path.Dir(name)]
		for _, folder := range imports(file) {
			if bounded && !strings.HasSuffix(name, "_test.go") && !slices.Contains(known, folder) {
				t.Errorf("%s imports %s, and may know only %v", name, folder, known)
			}
		}
	})
}

func TestAnIfHeaderChangesNoVariable(t *testing.T) {
	eachFile(t, func(_ string, file *ast.File, positions *token.FileSet) {
		for node := range ast.Preorder(file) {
			header, isIf := node.(*ast.IfStmt)
			if !isIf || header.Init == nil {
				continue
			}
			if assignment, ok := header.Init.(*ast.AssignStmt); !ok || assignment.Tok != token.DEFINE {
				t.Errorf("%v: make this a statement of its own", positions.Position(header.Init.Pos()))
			}
		}
	})
}
