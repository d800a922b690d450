package platform

import (
	"cmp"
	"slices"
	"strings"
)

// keyReader reads keys of timing and energy, and keeps what is wrong with the first bad one.
type keyReader struct{ err *KeyError }

func (r *keyReader) fail(key, format string, args ...any) {
	r.err = cmp.Or(r.err, badKey(key, format, args...))
}

// number returns a value from least to most, which is standard if there is none.
func (r *keyReader) number(key string, value *int, standard, least, most int) int {
	if value == nil {
		return standard
	}
	if *value < least || *value > most {
		r.fail(key, "%s cannot be %d: use %d to %d", key, *value, least, most)
		return standard
	}
	return *value
}

func (r *keyReader) powerOfTwo(key string, value *int, standard, least, most int) int {
	number := r.number(key, value, standard, least, most)
	if number&(number-1) != 0 {
		r.fail(key, "%s cannot be %d: use a power of two", key, number)
	}
	return number
}

// choice returns the index of a word, or 0 if there is none.
func (r *keyReader) choice(key, value string, words []string) int {
	index := slices.Index(words, strings.ToLower(cmp.Or(value, words[0])))
	if index < 0 {
		r.fail(key, "%s cannot be %q: use %s", key, value, strings.Join(words, ", "))
	}
	return max(index, 0)
}
