package platform

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/coremesh/coremesh/devices"
	"github.com/coremesh/coremesh/internal/tomlfile"
)

// writer puts a setting into a Chip, whose toml tags are the keys. A setting that it refuses changes nothing.
type writer struct {
	tomlfile.Setting
	// extensions are the chip's, for the keys that a message suggests.
	extensions Extensions
	// wrote hears of each key that the setting stands for.
	wrote func(key string)
	// tag is that of the innermost field so far.
	tag reflect.StructTag
}

func extend(path []string, more ...string) []string { return slices.Concat(path, more) }

// write follows the rest of the setting's path from v, which is at the path done.
func (w writer) write(v reflect.Value, done, rest []string) *KeyError {
	key := strings.Join(done, ".")
	switch {
	case len(rest) == 0:
		err := w.store(v, done)
		if err != nil {
			return badKey(key, "%v", err)
		}
		w.wrote(key)
		return nil
	case v.Kind() == reflect.Struct:
		for field := range fieldsOf(v) {
			if field.key == rest[0] {
				w.tag = field.Tag
				return w.write(field.value, extend(done, rest[0]), rest[1:])
			}
		}
		return badKey(strings.Join(extend(done, rest[0]), "."), "unknown key: use %s%s", strings.Join(keysOf(v), ", "), w.extensions.suggest(rest))
	case v.Kind() == reflect.Slice:
		return w.writeInList(v, done, rest)
	case v.Kind() == reflect.Map:
		return w.writeInMap(v, done, rest)
	}
	return badKey(key, "takes one value, and has no key %q: write %s = VALUE", rest[0], done[len(done)-1])
}

func (w writer) writeInMap(table reflect.Value, done, rest []string) *KeyError {
	value := reflect.New(table.Type().Elem()).Elem()
	err := w.write(value, extend(done, rest[0]), rest[1:])
	if err != nil {
		return err
	}
	if table.IsNil() {
		table.Set(reflect.MakeMap(table.Type()))
	}
	table.SetMapIndex(reflect.ValueOf(rest[0]), value)
	return nil
}

// writeInList writes to the entry that rest begins with, or else to every entry.
func (w writer) writeInList(list reflect.Value, done, rest []string) *KeyError {
	index, err := strconv.Atoi(rest[0])
	if index < 0 || index > list.Len() {
		return badKey(strings.Join(extend(done, rest[0]), "."), "there is no such entry: use 0 to %d, of which the last adds one", list.Len())
	}
	if err == nil {
		rest = rest[1:]
	}
	if index == list.Len() {
		entry := reflect.New(list.Type().Elem()).Elem()
		entry.Set(newEntry(entry.Type()))
		bad := w.write(entry, extend(done, strconv.Itoa(index)), rest)
		if bad == nil {
			list.Set(reflect.Append(list, entry))
		}
		return bad
	}
	if err == nil {
		return w.write(list.Index(index), extend(done, strconv.Itoa(index)), rest)
	}
	for i := range list.Len() {
		err := w.write(list.Index(i), extend(done, strconv.Itoa(i)), rest)
		if err != nil {
			return err
		}
	}
	return nil
}

// newEntry returns what an entry of a list starts from.
func newEntry(entry reflect.Type) reflect.Value {
	if entry == reflect.TypeFor[CoreGroup]() {
		return reflect.ValueOf(newGroup(1))
	}
	if config, ok := reflect.TypeAssert[devices.Config](reflect.Zero(entry)); ok && config.Kind().Default != nil {
		return deepCopy(reflect.ValueOf(config.Kind().Default))
	}
	return reflect.Zero(entry)
}

// store gives the setting's value to v, which is at a path.
func (w writer) store(v reflect.Value, path []string) error {
	switch kind := v.Kind(); {
	case kind == reflect.Slice && w.Shape == tomlfile.List:
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
	case kind == reflect.Slice && w.Shape == tomlfile.Scalar:
		return errors.New("takes a list: write it in [ ]")
	case kind == reflect.Slice, kind == reflect.Struct, kind == reflect.Map:
		if w.Shape == tomlfile.List {
			return errors.New("is one table: write its name in single [ ], and give its keys values")
		}
		if w.Shape == tomlfile.Scalar {
			return fmt.Errorf("is a table, and takes no value: set its keys%s", w.extensions.firstKeyOf(path))
		}
	case w.Shape != tomlfile.Scalar:
		return errors.New("takes one value, and no list or table")
	default:
		value, err := w.parse(v.Type(), generalKey(path))
		if err != nil {
			return err
		}
		v.Set(value)
	}
	return nil
}

// generalKey leaves a path's indices out, as Key.Name does.
func generalKey(path []string) string {
	isIndex := func(part string) bool { return strings.Trim(part, "0123456789") == "" }
	return strings.Join(slices.DeleteFunc(slices.Clone(path), isIndex), ".")
}
