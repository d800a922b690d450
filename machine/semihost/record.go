package semihost

import "github.com/coremesh/coremesh/translate"

// record builds a structure as the guest has it in memory. Each number is aligned to its size.
type record struct {
	arch  *translate.Arch
	bytes []byte
}

func (r record) numbers(size int, values ...uint64) record {
	r = r.pad(-len(r.bytes) & (size - 1))
	for _, value := range values {
		r = r.pad(size)
		r.arch.PutNumber(r.bytes[len(r.bytes)-size:], value)
	}
	return r
}

func (r record) u16(values ...uint64) record   { return r.numbers(2, values...) }
func (r record) u32(values ...uint64) record   { return r.numbers(4, values...) }
func (r record) u64(values ...uint64) record   { return r.numbers(8, values...) }
func (r record) words(values ...uint64) record { return r.numbers(r.arch.WordSize(), values...) }
func (r record) pad(size int) record           { return r.raw(make([]byte, size)) }
func (r record) padTo(size int) record         { return r.pad(size - len(r.bytes)) }
func (r record) raw(bytes []byte) record       { return record{r.arch, append(r.bytes, bytes...)} }
