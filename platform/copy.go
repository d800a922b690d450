package platform

import "reflect"

// cloned returns a chip, or a part of one, that shares nothing which can change with the original.
func cloned[T Chip | []CoreGroup](original T) T {
	unshare(reflect.ValueOf(&original).Elem())
	return original
}

func deepCopy(original reflect.Value) reflect.Value {
	copied := reflect.New(original.Type()).Elem()
	copied.Set(original)
	unshare(copied)
	return copied
}

// unshare replaces each list, map and pointer within v by a copy.
func unshare(v reflect.Value) {
	switch kind := v.Kind(); {
	case v.IsZero():
	case v.Type() == reflect.TypeFor[Own]():
		if own := v.Addr().Interface().(*Own); own.settings != nil {
			own.settings = deepCopy(own.tables()).Addr().Interface()
		}
	case kind == reflect.Struct:
		for i := range v.NumField() {
			unshare(v.Field(i))
		}
	case kind == reflect.Pointer:
		v.Set(deepCopy(v.Elem()).Addr())
	case kind == reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for i := range v.Len() {
			unshare(v.Index(i))
		}
	case kind == reflect.Map:
		copied := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, value := range v.Seq2() {
			copied.SetMapIndex(key, value)
		}
		v.Set(copied)
	}
}
