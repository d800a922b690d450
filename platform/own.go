package platform

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/custom"
)

// Beside the devices' tables, Own has a digest of the extensions, and a table with each instruction's cost.
const digestKey, instructionsKey = "digest", "instructions"

// Own is the part of a chip that Extensions add. Description.Set changes its keys.
type Own struct {
	extensions Extensions
	// settings points to a struct of the type extensions.settings, which is made at run time.
	settings any
	// stored takes their place in a result file's chip, which any coremesh can read.
	stored json.RawMessage
}

// keyField returns a field whose name sets it apart from those of Chip.
func keyField(key string, t reflect.Type) reflect.StructField {
	return reflect.StructField{Name: "Own_" + key, Type: t, Tag: reflect.StructTag(fmt.Sprintf(`toml:"%s" json:"%[1]s"`, key))}
}

func costKey(instruction custom.Instruction) string {
	return strings.ReplaceAll(instruction.Name, ".", "_")
}

func settingsType(deviceFields []reflect.StructField, instructions []custom.Instruction) reflect.Type {
	fields := append([]reflect.StructField{{Name: "Digest", Type: reflect.TypeFor[string](), Tag: `toml:"-" json:"` + digestKey + `"`}}, deviceFields...)
	var costs []reflect.StructField
	for _, instruction := range instructions {
		costs = append(costs, keyField(costKey(instruction), reflect.TypeFor[custom.Cost]()))
	}
	if len(costs) > 0 {
		fields = append(fields, keyField(instructionsKey, reflect.StructOf(costs)))
	}
	return reflect.StructOf(fields)
}

// newOwn leaves the devices' defaults to NewChip.
func (e Extensions) newOwn() Own {
	if e.settings == nil {
		return Own{}
	}
	o := Own{extensions: e, settings: reflect.New(e.settings).Interface()}
	o.tables().Field(0).SetString(e.digest)
	for i, instruction := range e.instructions {
		*o.cost(i) = instruction.Cost
	}
	return o
}

// tables needs a chip with extensions.
func (o Own) tables() reflect.Value { return reflect.ValueOf(o.settings).Elem() }

func (o Own) cost(instruction int) *custom.Cost {
	return o.tables().Field(o.tables().NumField() - 1).Field(instruction).Addr().Interface().(*custom.Cost)
}

func (o Own) validateCosts() *KeyError {
	for i, instruction := range o.extensions.instructions {
		if key, err := o.cost(i).Validate(); err != nil {
			return badKey(key, "%v", err).In(costKey(instruction)).In(instructionsKey)
		}
	}
	return nil
}

func (o Own) checkRunnable() error {
	if o.stored != nil {
		return errors.New("the chip was read from a result, without the code of its extensions: decode it with Extensions.DecodeChip")
	}
	return nil
}

// arches yields the instruction sets with their custom instructions.
func (o Own) arches(yield func(*translate.Arch) bool) {
	costs := map[string]custom.Cost{}
	for i, instruction := range o.extensions.instructions {
		costs[instruction.Name] = *o.cost(i)
	}
	for arch := range arches {
		if set := o.extensions.sets[arch.Name]; set != nil {
			arch = set.Arch(costs)
		}
		if !yield(arch) {
			return
		}
	}
}

// IsZero reports whether the chip has no extensions.
func (o Own) IsZero() bool { return o.settings == nil && o.stored == nil }

// MarshalJSON writes the digest and the tables.
func (o Own) MarshalJSON() ([]byte, error) {
	if o.settings == nil {
		return o.stored.MarshalJSON()
	}
	return json.Marshal(o.settings)
}

// UnmarshalJSON only keeps the text.
func (o *Own) UnmarshalJSON(text []byte) error {
	*o = Own{stored: slices.Clone(text)}
	return nil
}

// DecodeChip reads the JSON of a chip that has these extensions, so that it can run.
func (e Extensions) DecodeChip(text []byte) (chip Chip, err error) {
	if err := json.Unmarshal(text, &chip); err != nil {
		return Chip{}, err
	}
	if chip.Own.Digest() != e.digest {
		return Chip{}, errors.New("the chip was described with other extensions: register the same ones in every process")
	}
	if e.settings == nil {
		return chip, nil
	}
	settings := reflect.New(e.settings).Interface()
	err = json.Unmarshal(chip.Own.stored, settings)
	chip.Own = Own{extensions: e, settings: settings}
	return chip, err
}

// Digest changes with the extensions' instructions and guest code. It is empty if there are no extensions.
func (o Own) Digest() string { return o.flatten()[digestKey] }

// Settings returns the value of each key, such as "dma.0.width".
func (o Own) Settings() map[string]string {
	settings := o.flatten()
	delete(settings, digestKey)
	return settings
}

func (o Own) flatten() map[string]string {
	values := map[string]string{}
	if text, err := o.MarshalJSON(); err == nil {
		flattenJSON(values, nil, text)
	}
	return values
}

func flattenJSON(values map[string]string, path []string, text json.RawMessage) {
	const deepest = 16 // each level reads its text again
	var table map[string]json.RawMessage
	var list []json.RawMessage
	var word string
	switch {
	case len(path) > deepest:
	case json.Unmarshal(text, &table) == nil:
		for key, value := range table {
			flattenJSON(values, extend(path, key), value)
		}
	case json.Unmarshal(text, &list) == nil:
		for i, value := range list {
			flattenJSON(values, extend(path, fmt.Sprint(i)), value)
		}
	case json.Unmarshal(text, &word) == nil:
		values[strings.Join(path, ".")] = word
	default:
		values[strings.Join(path, ".")] = string(text)
	}
}
