package platform

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/coremesh/coremesh/machine"
)

const (
	// fileFormat is the version of platform files that this code reads and writes.
	fileFormat      = "1"
	maxPlatformFile = 4 * machine.MiB
)

// moreKeys shows, in comments, the keys that a chip need not have.
//
//go:embed more_keys.toml
var moreKeys string

// ReadFile returns the valid chip that a platform file describes.
func ReadFile(path string) (Chip, error) {
	d := NewDescription(1)
	if err := d.ReadFile(path); err != nil {
		return Chip{}, err
	}
	return d.Chip()
}

// ReadFile applies the settings of a platform file.
func (d *Description) ReadFile(path string) error {
	text, err := readText(path)
	if err != nil {
		return err
	}
	settings, err := parseSettings(text)
	if err != nil {
		return fmt.Errorf("%s:%w", path, err)
	}
	for _, s := range settings {
		origin := fmt.Sprintf("%s:%d", path, s.line)
		if slices.Equal(s.path, []string{"format"}) {
			if s.text != fileFormat {
				return fmt.Errorf("%s: format: this coremesh reads format %s, not %q: use a newer one", origin, fileFormat, s.text)
			}
			continue
		}
		if s.path[len(s.path)-1] == "program" {
			s.text = besideFile(path, s.text)
		}
		if err := d.apply(s, origin); err != nil {
			return err
		}
	}
	return nil
}

func readText(path string) ([]byte, error) {
	var text []byte
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		decoded := transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
		text, err = io.ReadAll(io.LimitReader(decoded, int64(maxPlatformFile)+1))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the platform file %s (%w): check the path", path, errors.Unwrap(err))
	}
	if machine.Size(len(text)) > maxPlatformFile {
		return nil, fmt.Errorf("%s is not a platform file: give one of at most %v", path, maxPlatformFile)
	}
	return text, nil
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

// WriteTo writes the commented platform file that describes c.
func (c Chip) WriteTo(w io.Writer) (int64, error) {
	var text bytes.Buffer
	fmt.Fprintf(&text, "# A platform for `coremesh run --platform FILE`. Any key may be left out.\nformat = %s\n\n", fileFormat)
	if err := toml.NewEncoder(&text).Encode(c.withDefaults()); err != nil {
		return 0, err
	}
	text.WriteString("\n" + moreKeys)
	return text.WriteTo(w)
}
