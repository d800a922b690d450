package semihost

// loadWord returns an element of an array of the guest's words, or 0 if there is none.
func (p *Process) loadWord(array uint64, index int) uint64 {
	size := uint64(p.arch.WordSize())
	return p.loadNumber(array+uint64(index)*size, size)
}

func (p *Process) loadNumber(address, size uint64) uint64 {
	bytes, _ := p.memory.Readable(address, size)
	return p.arch.Number(bytes)
}

func (p *Process) storeWord(array uint64, index int, value uint64) int64 {
	record := make([]byte, p.arch.WordSize())
	p.arch.PutNumber(record, value)
	return p.store(array+uint64(index*len(record)), record)
}
