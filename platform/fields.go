package platform

import (
	"iter"
	"reflect"
	"slices"
	"strings"
)

// keyedField is a field of a struct that stands for a table.
type keyedField struct {
	reflect.StructField
	key   string
	value reflect.Value
}

// fieldsOf lists a table's keys. Those of a chip include its extensions'.
func fieldsOf(table reflect.Value) iter.Seq[keyedField] {
	return func(yield func(keyedField) bool) { yieldFields(table, yield) }
}

// yieldFields builds no list, since a file may have a setting for each of many thousands of cores.
func yieldFields(table reflect.Value, yield func(keyedField) bool) bool {
	for field, value := range table.Fields() {
		more := true
		if own, ok := reflect.TypeAssert[Own](value); ok && own.settings != nil {
			more = yieldFields(own.tables(), yield)
		} else if key := keyOf(field); key != "-" {
			more = yield(keyedField{field, key, value})
		}
		if !more {
			return false
		}
	}
	return true
}

func keyOf(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
	return key
}

func keysOf(table reflect.Value) (keys []string) {
	for field := range fieldsOf(table) {
		keys = append(keys, field.key)
	}
	return keys
}

// joined returns a struct with all of a table's keys as its own fields, for an encoder.
func joined(table reflect.Value) reflect.Value {
	fields := slices.Collect(fieldsOf(table))
	var types []reflect.StructField
	for _, field := range fields {
		types = append(types, reflect.StructField{Name: field.Name, Type: field.Type, Tag: field.Tag})
	}
	whole := reflect.New(reflect.StructOf(types)).Elem()
	for i, field := range fields {
		whole.Field(i).Set(field.value)
	}
	return whole
}
