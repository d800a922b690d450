package platform

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize/english"

	"github.com/coremesh/coremesh/devices/dram"
	"github.com/coremesh/coremesh/internal/tomlfile"
	"github.com/coremesh/coremesh/machine"
)

// Description builds a Chip from files and single settings, of which later ones override
// earlier ones. It remembers where each came from, for the messages of errors.
type Description struct {
	chip    Chip
	origins map[string]string // by key
}

// NewDescription starts from NewChip.
func NewDescription(cores int) *Description { return Extensions{}.NewDescription(cores) }

// NewDescription starts from the chip that has the extensions.
func (e Extensions) NewDescription(cores int) *Description {
	return &Description{e.NewChip(cores), map[string]string{}}
}

// Set gives a key a value, which needs no quotes unless it is in a list. A key such as
// "cores.clock" stands for that of every group, and "cores.1.clock" for that of one. The
// origin begins the messages of errors, and may be empty.
func (d *Description) Set(key, value, origin string) error {
	if !utf8.ValidString(value) { // a platform file or a result could not hold it
		return fromOrigin(origin, badKey(key, "%q is not UTF-8: type it in that encoding", value))
	}
	settings, err := parseValue(strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value))
	if err != nil {
		return fromOrigin(origin, err)
	}
	for _, s := range settings {
		err := d.apply(s, origin)
		if err != nil {
			return err
		}
	}
	return nil
}

// parseValue returns the settings that a value stands for: several, if it is a list or a table.
func parseValue(key, value string) ([]tomlfile.Setting, *KeyError) {
	path := strings.Split(key, ".")
	if value == "" || !strings.ContainsAny(value[:1], `[{"'`) {
		return []tomlfile.Setting{{Path: path, Text: value}}, nil
	}
	settings, err := tomlfile.Parse([]byte("value = " + value))
	if err != nil {
		return nil, badKey(key, "%v", errors.Unwrap(err))
	}
	for i := range settings {
		settings[i].Path = extend(path, settings[i].Path[1:]...)
	}
	return settings, nil
}

// SetCores sets the number of cores, by the count of the last group. DRAM controllers go with the
// ranks that are their homes, unless none would be left.
func (d *Description) SetCores(cores int, origin string) error {
	if len(d.chip.Cores) == 0 {
		d.chip.Cores = NewChip(1).Cores
	}
	last := len(d.chip.Cores) - 1
	others := d.chip.CoreCount() - d.chip.Cores[last].Count
	if last > 0 && cores <= others {
		return fmt.Errorf("cannot run %s, since the groups before the last have %d: ask for more, or set each group's count", english.Plural(cores, "core", ""), others)
	}
	stays := func(c dram.Config) bool { return c.Home < cores || c.Home >= d.chip.CoreCount() }
	if slices.ContainsFunc(d.chip.DRAM, stays) {
		d.chip.DRAM = slices.DeleteFunc(d.chip.DRAM, func(c dram.Config) bool { return !stays(c) })
	}
	return d.Set(fmt.Sprintf("cores.%d.count", last), fmt.Sprint(cores-others), origin)
}

// SplitCores gives each of several programs a group. One group becomes that many, of one core each.
func (d *Description) SplitCores(programs int) error {
	switch groups := len(d.chip.Cores); {
	case groups == programs:
	case groups != 1 || programs < 1 || programs > machine.MaxCores:
		return fmt.Errorf("cannot run %s on a platform with %s of cores: give it one group, or one for each program",
			english.Plural(programs, "program", ""), english.Plural(groups, "group", ""))
	default:
		d.chip.Cores[0].Count = 1
		d.chip.Cores = cloned(slices.Repeat(d.chip.Cores, programs))
	}
	return nil
}

func (d *Description) apply(s tomlfile.Setting, origin string) error {
	w := writer{Setting: s, extensions: d.chip.Own.extensions, wrote: func(key string) { d.origins[key] = origin }}
	err := w.write(reflect.ValueOf(&d.chip).Elem(), nil, s.Path)
	if err != nil {
		return fromOrigin(origin, err)
	}
	return nil
}

// Chip returns the chip, which is valid unless there is an error. Later settings leave it alone.
func (d *Description) Chip() (Chip, error) { return cloned(d.chip), d.Locate(d.chip.Validate()) }

// Locate adds to a *KeyError where its setting came from. It leaves other errors alone.
func (d *Description) Locate(err error) error {
	bad, ok := errors.AsType[*KeyError](err)
	if !ok {
		return err
	}
	for key := bad.Key; key != ""; key = key[:max(strings.LastIndexByte(key, '.'), 0)] {
		if origin, ok := d.origins[key]; ok {
			return fromOrigin(origin, bad)
		}
	}
	return err
}

func fromOrigin(origin string, err *KeyError) error {
	if origin == "" {
		return originlessError{err}
	}
	return fmt.Errorf("%s: %w", origin, err)
}

// originlessError leaves the key out of the message, since a flag such as -n does not name it either.
type originlessError struct{ key *KeyError }

func (e originlessError) Error() string { return e.key.Problem }
func (e originlessError) Unwrap() error { return e.key }
