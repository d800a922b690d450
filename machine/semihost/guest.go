package semihost

import "github.com/coremesh/coremesh/translate"

// Memory is a guest's RAM.
type Memory interface {
	Readable(address, size uint64) ([]byte, error)
	Writable(address, size uint64) ([]byte, error)
	// Text returns the bytes from address up to a NUL, if there is one within limit.
	Text(address uint64, limit int) ([]byte, bool)
}

// guest reads and writes numbers and structures in a program's memory. Its failures are a call's.
type guest struct {
	arch   *translate.Arch
	memory Memory
}

func (g *guest) record() record { return record{arch: g.arch} }

// store copies a call's result into the guest.
func (g *guest) store(address uint64, bytes []byte) int64 {
	target, err := g.memory.Writable(address, uint64(len(bytes)))
	if err != nil {
		return errFault
	}
	copy(target, bytes)
	return 0
}

// storeIfAsked is store for a result that a null pointer declines.
func (g *guest) storeIfAsked(address uint64, r record) int64 {
	if address == 0 {
		return 0
	}
	return g.store(address, r.bytes)
}

// storeNumbers stores an array, and allocates nothing.
func (g *guest) storeNumbers(address uint64, size int, values ...uint64) int64 {
	target, err := g.memory.Writable(address, uint64(size*len(values)))
	if err != nil {
		return errFault
	}
	for i, value := range values {
		g.arch.PutNumber(target[i*size:][:size], value)
	}
	return 0
}

func (g *guest) storeWide(address, value uint64) int64 { return g.storeNumbers(address, 8, value) }

func (g *guest) storeWord(array uint64, index int, value uint64) int64 {
	return g.storeNumbers(array+uint64(index*g.arch.WordSize()), g.arch.WordSize(), value)
}

// readable reports whether the loads below will find size bytes at an address.
func (g *guest) readable(address uint64, size int) bool {
	_, err := g.memory.Readable(address, uint64(size))
	return err == nil
}

// loadWord returns an element of an array of the guest's words, or 0 if there is none.
func (g *guest) loadWord(array uint64, index int) uint64 {
	size := uint64(g.arch.WordSize())
	return g.loadNumber(array+uint64(index)*size, size)
}

func (g *guest) loadNumber(address, size uint64) uint64 {
	bytes, _ := g.memory.Readable(address, size)
	return g.arch.Number(bytes)
}

func (g *guest) loadPath(address uint64) (path string, failure int64) {
	switch text, terminated := g.memory.Text(address, maxPath); {
	case terminated:
		return string(text), 0
	case len(text) == maxPath:
		return "", errNameTooLong
	}
	return "", errFault
}

// signed returns the number that a word stands for.
func (g *guest) signed(word uint64) int64 {
	unused := 64 - g.arch.Word().Bits()
	return int64(word<<unused) >> unused
}
