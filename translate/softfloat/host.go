package softfloat

import "math"

// hostMayServe reports whether the host's arithmetic is worth trying. It rounds
// to nearest even and tells us no flags, so Inexact must be set already.
func (e *Env) hostMayServe() bool {
	return e.Rounding == NearestEven && e.Flags&Inexact != 0
}

// toHost is exact for every number.
func (f Format) toHost(a uint64) float64 {
	if f == Single {
		return float64(math.Float32frombits(uint32(a)))
	}
	return math.Float64frombits(a)
}

// fromHost takes the result of one correctly rounded host operation. It is ok if
// it is certainly the exact result rounded to f, and can have raised no flag but
// Inexact: it is finite and above the smallest normal number.
func (f Format) fromHost(x float64) (result uint64, ok bool) {
	result = math.Float64bits(x)
	if f == Double {
		const low, high = 1<<52 + 1, 0x7ff << 52
		return result, result&^(1<<63)-low < high-low
	}
	// Rounding twice goes wrong only if the first time lands halfway between singles.
	const low, high, half = 1<<23 + 1, 0xff << 23, 1 << 28
	single := math.Float32bits(float32(x))
	return uint64(single), single&^(1<<31)-low < high-low && result%(2*half) != half
}
