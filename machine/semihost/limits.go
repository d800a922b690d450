package semihost

import (
	"cmp"
	"math"
)

// limit is a resource's. Only that on descriptors binds.
type limit struct{ soft, hard uint64 }

const (
	limitStack       = 3
	limitCore        = 4
	limitDescriptors = 7
	limitCount       = 16
	unlimited        = math.MaxUint64
)

func (p *Process) limitOn(resource uint64) limit {
	if set, ok := p.limits[resource]; ok {
		return set
	}
	switch resource {
	case limitStack:
		return limit{p.layout.stackLimit(), unlimited}
	case limitCore:
		return limit{0, unlimited}
	case limitDescriptors:
		return limit{maxDescriptors, maxDescriptors}
	}
	return limit{unlimited, unlimited}
}

func (p *Process) exchangeLimit(c *Call) int64 {
	if !p.isSelf(c.args[0]) {
		return errNoProcess
	}
	return p.limit(c.args[1], c.args[2], c.args[3], 8)
}

// limit sets and gets a pair of numbers of some size, each unless its address is 0.
func (p *Process) limit(resource, set, get uint64, size int) int64 {
	if resource >= limitCount {
		return errInvalid
	}
	infinity := uint64(unlimited) >> (64 - 8*size)
	if p.dialect.o32 {
		resource = cmp.Or(map[uint64]uint64{5: 7, 6: 9, 7: 5, 8: 6, 9: 8}[resource], resource)
		infinity >>= (8 - size) / 4 // its short form is signed
	}
	old := p.limitOn(resource)
	if set != 0 {
		wanted := limit{p.loadNumber(set, uint64(size)), p.loadNumber(set+uint64(size), uint64(size))}
		switch {
		case !p.readable(set, 2*size):
			return errFault
		case wanted.soft > wanted.hard:
			return errInvalid
		case wanted.hard > old.hard:
			return errPermission
		case p.limits == nil:
			p.limits = map[uint64]limit{}
		}
		p.limits[resource] = wanted
	}
	return p.storeIfAsked(get, p.record().numbers(size, min(old.soft, infinity), min(old.hard, infinity)))
}
