package softfloat

import "math/bits"

// wide is a number with a significand of 128 bits: room for an exact product,
// with bits to spare below it. Its leading one is bit 126, so a sum fits too.
type wide struct {
	negative  bool
	exponent  int
	high, low uint64
}

// widen takes an unpacked number.
func widen(n number) wide {
	return wide{n.negative, n.exponent - 63, n.significand >> 1, 0}
}

// product multiplies two unpacked numbers exactly.
func product(a, b number) wide {
	high, low := bits.Mul64(a.significand, b.significand)
	w := wide{a.negative != b.negative, a.exponent + b.exponent, high, low}
	return w.shiftRight(uint(high >> 63))
}

// shiftRight raises the exponent by count, and keeps what is lost as a sticky bit.
func (w wide) shiftRight(count uint) wide {
	w.exponent += int(count)
	if count >= 64 {
		w.high, w.low = 0, w.high|stickyBit(w.low)
		count = min(count-64, 64)
	}
	w.low = w.high<<(64-count) | w.low>>count | stickyBit(w.low<<(64-count))
	w.high >>= count
	return w
}

// narrow keeps the leading 64 bits, wherever they are, and a sticky bit.
func (w wide) narrow() number {
	shift := uint(bits.LeadingZeros64(w.high))
	significand := w.high<<shift | w.low>>(64-shift) | stickyBit(w.low<<shift)
	return number{w.negative, w.exponent + 64 - int(shift), significand}
}

// roundSum returns a + b.
func (e *Env) roundSum(f Format, a, b wide) uint64 {
	if a.exponent < b.exponent {
		a, b = b, a
	}
	b = b.shiftRight(uint(a.exponent - b.exponent))
	var carry uint64
	if a.negative == b.negative {
		a.low, carry = bits.Add64(a.low, b.low, 0)
		a.high += b.high + carry
		return e.round(f, a.narrow())
	}
	if a.high < b.high || a.high == b.high && a.low < b.low {
		a, b = b, a
	}
	a.low, carry = bits.Sub64(a.low, b.low, 0)
	a.high -= b.high + carry
	if a.high|a.low == 0 {
		return e.cancelled(f)
	}
	return e.round(f, a.narrow())
}

// cancelled returns the sum of a finite number and its negation.
func (e *Env) cancelled(f Format) uint64 { return f.sign(e.Rounding == Down) }
