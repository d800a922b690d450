// Package decode matches instruction words against bit patterns, and takes their
// fields apart, both written as the manuals print them. A malformed pattern is a
// mistake in a table, and panics.
package decode

import (
	"strconv"
	"strings"
)

// Pattern is the fixed bits of an instruction.
type Pattern struct {
	Mask, Bits uint32
	Size       int // in bytes
}

// Parse reads a pattern such as "0000000 ..... 000", highest bit first. A dot is
// a bit of an operand.
func Parse(text string) Pattern {
	var p Pattern
	text = strings.ReplaceAll(text, " ", "")
	if len(text)%16 != 0 || strings.Trim(text, "01.") != "" {
		panic("decode: malformed pattern " + text)
	}
	for _, c := range text {
		p.Mask, p.Bits = p.Mask<<1, p.Bits<<1
		if c != '.' {
			p.Mask, p.Bits = p.Mask|1, p.Bits|uint32(c-'0')
		}
	}
	p.Size = len(text) / 8
	return p
}

// Table finds the first pattern that matches a word.
type Table[Row any] struct {
	shift   uint8
	buckets [1 << keyBits][]entry[Row]
}

const keyBits = 7

type entry[Row any] struct {
	mask, bits uint32
	row        *Row
}

// NewTable returns an empty table. The seven bits from shift up should tell most
// instructions apart.
func NewTable[Row any](shift uint8) *Table[Row] { return &Table[Row]{shift: shift} }

// Add appends a row.
func (t *Table[Row]) Add(p Pattern, row *Row) {
	for key := range uint32(len(t.buckets)) {
		if (key^p.Bits>>t.shift)&(p.Mask>>t.shift)%(1<<keyBits) == 0 {
			t.buckets[key] = append(t.buckets[key], entry[Row]{p.Mask, p.Bits, row})
		}
	}
}

// Find returns the row for a word, or nil.
func (t *Table[Row]) Find(word uint32) *Row {
	for _, e := range t.buckets[word>>t.shift%(1<<keyBits)] {
		if word&e.mask == e.bits {
			return e.row
		}
	}
	return nil
}

// Field is a number whose bits are scattered over a word. The zero Field is 0.
type Field struct {
	runs   []run
	width  uint8
	signed bool
	bias   int64
}

type run struct{ from, to, length uint8 }

// Unsigned reads a layout such as "12=5:3 6=2|6": from bit 12 of the word
// downwards lie bits 5 to 3 of the field, and from bit 6 downwards bits 2 and 6.
func Unsigned(layout string) Field {
	var f Field
	for group := range strings.FieldsSeq(layout) {
		start, runs, _ := strings.Cut(group, "=")
		top := bitNumber(start) + 1
		for bits := range strings.SplitSeq(runs, "|") {
			first, last, isRange := strings.Cut(bits, ":")
			if !isRange {
				last = first
			}
			high, low := bitNumber(first), bitNumber(last)
			top -= high - low + 1
			f.runs = append(f.runs, run{from: top, to: low, length: high - low + 1})
			f.width = max(f.width, high+1)
		}
	}
	return f
}

// Signed is Unsigned for a field whose highest bit is its sign.
func Signed(layout string) Field {
	f := Unsigned(layout)
	f.signed = true
	return f
}

// Fixed returns a field that is always value.
func Fixed(value int64) Field { return Field{bias: value} }

// Plus returns the field with bias added.
func (f Field) Plus(bias int64) Field {
	f.bias += bias
	return f
}

// In returns the field's value in a word.
func (f *Field) In(word uint32) int64 {
	var value int64
	for _, r := range f.runs {
		value |= int64(word>>r.from) & (1<<r.length - 1) << r.to
	}
	if f.signed {
		value = value << (64 - f.width) >> (64 - f.width)
	}
	return value + f.bias
}

func bitNumber(text string) uint8 {
	n, err := strconv.ParseUint(text, 10, 5)
	if err != nil {
		panic("decode: malformed field: " + err.Error())
	}
	return uint8(n)
}
