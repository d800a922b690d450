package bound

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/platform"
)

// field is a path into the result file, such as cores.0.wait_ps. It is followed through the result's
// types, since the file leaves out some zeros.
type field struct {
	path string
	// In regions.NAME.KEY, the steps begin at the region's total of all cores.
	region string
	steps  []step
}

// step returns no value where this result lacks one.
type step func(reflect.Value) reflect.Value

func parseField(path string) (f field, err error) {
	f.path = path
	keys := strings.Split(path, ".")
	if len(keys) < 3 || !strings.EqualFold(keys[0], "regions") {
		f.steps, err = stepsInto(reflect.TypeFor[platform.Result](), keys)
	} else {
		for end := 2; end < len(keys) && f.steps == nil; end++ { // a name may have dots
			f.region = strings.Join(keys[1:end], ".")
			f.steps, err = stepsInto(reflect.TypeFor[machine.RegionResult](), keys[end:])
		}
	}
	if err != nil {
		return f, fmt.Errorf("no result has %s: %w", path, err)
	}
	return f, nil
}

func stepsInto(t reflect.Type, keys []string) (steps []step, err error) {
	for len(keys) > 0 {
		switch t.Kind() {
		case reflect.Pointer:
			t, steps = t.Elem(), append(steps, reflect.Value.Elem)
		case reflect.Map: // its names have dots
			name := reflect.ValueOf(strings.Join(keys, "."))
			return append(steps, func(v reflect.Value) reflect.Value { return v.MapIndex(name) }), nil
		case reflect.Slice, reflect.Array:
			index, err := strconv.Atoi(keys[0])
			if err != nil || index < 0 {
				return nil, fmt.Errorf("for %s, use a place in the list, such as 0", keys[0])
			}
			t, keys, steps = t.Elem(), keys[1:], append(steps, entry(index))
		case reflect.Struct:
			members := membersOf(t)
			m, found := members[strings.ToLower(keys[0])]
			if !found {
				return nil, fmt.Errorf("for %s, use %s", keys[0], strings.Join(slices.Sorted(maps.Keys(members)), ", "))
			}
			t, keys, steps = m.Type, keys[1:], append(steps, member(m))
		default:
			return nil, fmt.Errorf("leave out .%s", strings.Join(keys, "."))
		}
	}
	return steps, nil
}

// membersOf goes by the names in the file.
func membersOf(t reflect.Type) map[string]reflect.StructField {
	members := map[string]reflect.StructField{}
	for _, m := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(m.Tag.Get("json"), ","); name != "" && name != "-" {
			members[name] = m
		}
	}
	return members
}

func entry(index int) step {
	return func(list reflect.Value) reflect.Value {
		if index >= list.Len() {
			return reflect.Value{}
		}
		return list.Index(index)
	}
}

// member takes a number that the file leaves out for 0, but a group of them for one that the run does not count.
func member(m reflect.StructField) step {
	isOptional := m.Type.Kind() == reflect.Struct && strings.Contains(m.Tag.Get("json"), ",omitzero")
	return func(object reflect.Value) reflect.Value {
		value, err := object.FieldByIndexErr(m.Index)
		if err != nil || isOptional && value.IsZero() {
			return reflect.Value{}
		}
		return value
	}
}

func (f field) endsIn(suffix string) bool { return strings.HasSuffix(strings.ToLower(f.path), suffix) }

// read returns the value as the file would write it.
func (f field) read(result *platform.Result) (string, error) {
	value := reflect.ValueOf(result).Elem()
	if f.region != "" {
		regions := result.RegionTotals()
		i := slices.IndexFunc(regions, func(r machine.RegionResult) bool { return r.Name == f.region })
		if i < 0 {
			return "", fmt.Errorf("the run has no region %q", f.region)
		}
		value = reflect.ValueOf(regions[i])
	}
	for _, next := range f.steps {
		value = next(value)
		if !value.IsValid() {
			return "", fmt.Errorf("the result has no %s", f.path)
		}
	}
	text, err := json.Marshal(value.Interface())
	return string(text), err
}
