package softfloat

// spareBits is the number of bits of a normalized significand that f cannot hold.
func (f Format) spareBits() uint { return 63 - f.fractionBits() }

// stickyBit returns 1 if any bit was lost.
func stickyBit(lost uint64) uint64 { return min(lost, 1) }

// outward reports whether r is the directed mode that rounds numbers of this
// sign away from zero.
func (r Rounding) outward(negative bool) bool {
	return r == Down && negative || r == Up && !negative
}

// shift returns n's significand / 2^count, rounded to an integer.
func (r Rounding) shift(n number, count uint) (rounded uint64, inexact bool) {
	const half = 1 << 63
	kept, fraction := n.significand>>count, stickyBit(n.significand)
	if count <= 64 {
		fraction = n.significand << (64 - count)
	}
	var increment bool
	switch r {
	case NearestEven:
		increment = fraction|kept&1 > half
	case NearestAway:
		increment = fraction >= half
	default:
		increment = fraction != 0 && r.outward(n.negative)
	}
	if increment {
		kept++
	}
	return kept, fraction != 0
}

// round packs n, which is not zero, and raises the flags that this calls for.
func (e *Env) round(f Format, n number) uint64 {
	n = n.normalized()
	field := n.exponent + 63 + f.bias()
	if field > 2*f.bias() {
		return e.overflow(f, n.negative)
	}
	if field < 1 && e.flushes(f) {
		e.Flags |= Underflow
		return f.sign(n.negative)
	}
	subnormalShift := max(1-field, 0)
	significand, inexact := e.Rounding.shift(n, f.spareBits()+uint(subnormalShift))
	if inexact {
		e.Flags |= Inexact
		if subnormalShift > 0 && e.isTiny(f, n) {
			e.Flags |= Underflow
		}
	}
	// The leading one, and any carry out of the rounding, add to the exponent.
	magnitude := uint64(field+subnormalShift-1)<<f.fractionBits() + significand
	if magnitude == f.infinity() {
		return e.overflow(f, n.negative)
	}
	return f.sign(n.negative) | magnitude
}

func (e *Env) overflow(f Format, negative bool) uint64 {
	e.Flags |= Overflow | Inexact
	if e.Rounding == NearestEven || e.Rounding == NearestAway || e.Rounding.outward(negative) {
		return f.sign(negative) | f.infinity()
	}
	return f.sign(negative) | (f.infinity() - 1)
}
