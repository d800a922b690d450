package platform

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/coremesh/coremesh/internal/tomlfile"
)

// fileFormat is the version of platform files that this code reads and writes.
const fileFormat = "1"

// moreKeys shows, in comments, the keys that a chip need not have. The devices' samples follow it.
//
//go:embed more_keys.toml
var moreKeys string

// ReadFile returns the valid chip that a platform file, or the name of a built-in chip, describes.
func ReadFile(path string) (Chip, error) {
	d := NewDescription(1)
	err := d.ReadFile(path)
	if err != nil {
		return Chip{}, err
	}
	return d.Chip()
}

func readSettings(path string) ([]tomlfile.Setting, error) {
	if NamesBuiltInChip(path, path) {
		chip, _ := FindBuiltInChip(path)
		return tomlfile.Parse(chip.Text)
	}
	settings, err := tomlfile.Read(path, "platform file")
	if errors.Is(err, fs.ErrNotExist) && filepath.Ext(path) == "" {
		err = fmt.Errorf("%w, or name a chip that `coremesh chips` lists", err)
	}
	return settings, err
}

// ReadFile applies the settings of a platform file, or of a built-in chip where no file has its name.
func (d *Description) ReadFile(path string) error {
	settings, err := readSettings(path)
	if err != nil {
		return err
	}
	for _, s := range settings {
		origin := fmt.Sprintf("%s:%d", path, s.Line)
		if slices.Equal(s.Path, []string{"format"}) {
			if s.Text != fileFormat {
				return fmt.Errorf("%s: format: this coremesh reads format %s, not %q: use a newer one", origin, fileFormat, s.Text)
			}
			continue
		}
		if generalKey(s.Path) == "cores.program" {
			s.Text = besideFile(path, s.Text)
		}
		err := d.apply(s, origin)
		if err != nil {
			return err
		}
	}
	return nil
}

// besideFile returns the path of a program that a platform file names. A bare word that
// is no file there is left for Job.Resolve.
func besideFile(file, program string) string {
	if program == "" || filepath.IsAbs(program) {
		return program
	}
	path := filepath.Join(filepath.Dir(file), program)
	if info, err := os.Stat(path); (err != nil || info.IsDir()) && !strings.ContainsAny(program, "./") {
		return program
	}
	return path
}

// writeModels shows, in comments, the keys that the chip's models stand for.
func (c Chip) writeModels(text *bytes.Buffer) {
	for _, name := range Models()[1:] {
		if !slices.ContainsFunc(c.Cores, func(g CoreGroup) bool { return strings.EqualFold(g.Model, name) }) {
			continue
		}
		fmt.Fprintf(text, "\n# The model %s has these keys, unless its group sets them.\n", name)
		for line := range strings.Lines(string(modelText(name))) {
			text.WriteString("# " + strings.TrimPrefix(line, "# "))
		}
	}
}

// WriteTo writes the commented platform file that describes c.
func (c Chip) WriteTo(w io.Writer) (int64, error) {
	var text bytes.Buffer
	fmt.Fprintf(&text, "# A platform for `coremesh run --platform FILE`. Any key may be left out.\nformat = %s\n\n", fileFormat)
	err := toml.NewEncoder(&text).Encode(joined(reflect.ValueOf(c.withDefaults())).Interface())
	if err != nil {
		return 0, err
	}
	c.writeModels(&text)
	text.WriteString("\n" + moreKeys)
	for _, table := range c.deviceTables() {
		if table.Sample != "" {
			text.WriteString("#\n")
		}
		for line := range strings.Lines(table.Sample) {
			text.WriteString("# " + strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	return text.WriteTo(w)
}
