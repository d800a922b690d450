package noc

// pool recycles records, so that steady traffic allocates nothing. A record
// comes back as it was left.
type pool[T any] struct{ free []*T }

func (p *pool[T]) get() *T {
	last := len(p.free) - 1
	if last < 0 {
		return new(T)
	}
	record := p.free[last]
	p.free = p.free[:last]
	return record
}

func (p *pool[T]) put(record *T) { p.free = append(p.free, record) }
