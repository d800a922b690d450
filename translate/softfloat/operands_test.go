package softfloat

import (
	"math"
	"math/rand/v2"
)

// edgeBits returns runs of ones and zeros, which make ties and long carries.
func edgeBits(random *rand.Rand) uint64 {
	a, b := uint64(1)<<random.IntN(64), uint64(1)<<random.IntN(64)
	choices := [...]uint64{
		0, a, a | b, a - b, random.Uint64N(4),
		random.Uint64(), random.Uint64() & -a, random.Uint64() & (a - 1),
	}
	return choices[random.IntN(len(choices))] ^ -random.Uint64N(2)
}

func edgeOperand(random *rand.Rand, f Format) uint64 {
	bias, precision := f.bias(), int(f.fractionBits())+1
	fields := [...]int{
		0, 1, 2*bias + 1, 2 * bias, random.IntN(precision), bias - 1, bias,
		bias/2 + random.IntN(3), 3*bias/2 + random.IntN(3), bias + 30 + random.IntN(3),
		bias + 62 + random.IntN(3), bias - precision + random.IntN(2*precision), random.IntN(2 * bias),
	}
	if f == Double && random.IntN(8) == 0 {
		fields[random.IntN(len(fields))] = bias + 127
		fields[random.IntN(len(fields))] = bias - 127 - random.IntN(2)*random.IntN(26)
	}
	field := uint64(fields[random.IntN(len(fields))])
	return f.sign(random.IntN(2) == 0) | field<<f.fractionBits() | edgeBits(random)%f.smallestNormal()
}

// edgeOperands often makes b and c cancel a and a × b, or steers the product to
// the border of underflow.
func edgeOperands(random *rand.Rand, f Format) [3]uint64 {
	near := func(x float64) uint64 {
		return (encode(f, x) + random.Uint64N(5) - 2) & (2*f.signBit() - 1)
	}
	a, b, c := edgeOperand(random, f), edgeOperand(random, f), edgeOperand(random, f)
	x := decode(f, a)
	switch random.IntN(8) {
	case 0:
		b = near(x) ^ f.sign(random.IntN(2) == 0)
	case 1:
		b = near(shapes[f].smallest / x)
	case 2:
		b = near(math.Ldexp(x, -random.IntN(60)))
	}
	if random.IntN(3) == 0 {
		c = near(math.Ldexp(-x*decode(f, b), random.IntN(2)*(random.IntN(120)-60)))
	}
	return [3]uint64{a, b, c}
}
