package softfloat

import (
	"flag"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

var scale = flag.Int("scale", 1, "multiplies the number of random cases")

// campaign compares run with expect on edge-heavy operands, in every format and
// mode, and with the flags that do and do not let the host's arithmetic serve.
func campaign(t *testing.T, run func(*Env, Format, [3]uint64) uint64, expect func(reference, [3]uint64) outcome) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	for range 12000 * *scale {
		f := Format(random.IntN(2))
		operands := edgeOperands(random, f)
		for rounding := range NearestAway + 1 {
			want := expect(reference{f, rounding}, operands)
			for _, before := range []Flags{0, Inexact} {
				e := Env{Rounding: rounding, Flags: before}
				if got := run(&e, f, operands); got != want.bits || e.Flags != before|want.flags {
					t.Fatalf("format %d, rounding %d, flags %05b, operands %#x: got %#x with %05b, want %#x with %05b",
						f, rounding, before, operands, got, e.Flags, want.bits, before|want.flags)
				}
			}
		}
	}
}

// nanFlags tells whether there is a NaN among the operands, and what it raises.
func nanFlags(f Format, operands ...uint64) (flags Flags, found bool) {
	if slices.ContainsFunc(operands, func(a uint64) bool { return signalling(f, a) }) {
		return Invalid, true
	}
	return 0, slices.ContainsFunc(operands, func(a uint64) bool { return math.IsNaN(decode(f, a)) })
}

func exactly(f Format, a uint64) *big.Float { return big.NewFloat(decode(f, a)) }

func TestBinaryOperations(t *testing.T) {
	for name, operation := range map[string]struct {
		run   func(*Env, Format, uint64, uint64) uint64
		exact func(z, x, y *big.Float) *big.Float
	}{
		"add": {(*Env).Add, sum}, "sub": {(*Env).Sub, difference},
		"mul": {(*Env).Mul, (*big.Float).Mul}, "div": {(*Env).Div, (*big.Float).Quo},
	} {
		t.Run(name, func(t *testing.T) {
			campaign(t, func(e *Env, f Format, in [3]uint64) uint64 { return operation.run(e, f, in[0], in[1]) },
				func(r reference, in [3]uint64) outcome {
					if flags, found := nanFlags(r.format, in[:2]...); found {
						return r.nan(flags)
					}
					x, y := exactly(r.format, in[0]), exactly(r.format, in[1])
					want := r.evaluate(func(z *big.Float) *big.Float { return operation.exact(z, x, y) })
					if name == "div" && y.Sign() == 0 && x.Sign() != 0 && !x.IsInf() {
						want.flags = DivideByZero
					}
					return want
				})
		})
	}
}

func TestMulAdd(t *testing.T) {
	campaign(t, func(e *Env, f Format, in [3]uint64) uint64 { return e.MulAdd(f, in[0], in[1], in[2]) },
		func(r reference, in [3]uint64) outcome {
			flags, found := nanFlags(r.format, in[:]...)
			if _, inProduct := nanFlags(r.format, in[:2]...); inProduct {
				return r.nan(flags)
			}
			if math.IsNaN(decode(r.format, in[0]) * decode(r.format, in[1])) {
				return r.nan(Invalid)
			}
			if found {
				return r.nan(flags)
			}
			product := r.float(exactBits).Mul(exactly(r.format, in[0]), exactly(r.format, in[1]))
			return r.evaluate(func(z *big.Float) *big.Float { return sum(z, product, exactly(r.format, in[2])) })
		})
}

func TestSqrt(t *testing.T) {
	campaign(t, func(e *Env, f Format, in [3]uint64) uint64 { return e.Sqrt(f, in[0]) },
		func(r reference, in [3]uint64) outcome {
			if flags, found := nanFlags(r.format, in[0]); found {
				return r.nan(flags)
			}
			return r.evaluate(func(*big.Float) *big.Float {
				// Sqrt may miss an exact root by its last bit; rounding again finds it.
				return new(big.Float).SetPrec(200).Set(new(big.Float).SetPrec(256).Sqrt(exactly(r.format, in[0])))
			})
		})
}

func TestCompare(t *testing.T) {
	for _, signals := range []bool{false, true} {
		campaign(t, func(e *Env, f Format, in [3]uint64) uint64 { return uint64(e.Compare(f, in[0], in[1], signals)) },
			func(r reference, in [3]uint64) outcome {
				if flags, found := nanFlags(r.format, in[:2]...); found && signals {
					return outcome{uint64(Unordered), Invalid}
				} else if found {
					return outcome{uint64(Unordered), flags}
				}
				order := exactly(r.format, in[0]).Cmp(exactly(r.format, in[1]))
				return outcome{uint64([]Relations{Less, Equal, Greater}[order+1]), 0}
			})
	}
}

func TestRoundToIntegral(t *testing.T) {
	host := [...]func(float64) float64{
		NearestEven: math.RoundToEven, TowardZero: math.Trunc, Down: math.Floor, Up: math.Ceil, NearestAway: math.Round,
	}
	for _, signals := range []bool{false, true} {
		campaign(t, func(e *Env, f Format, in [3]uint64) uint64 { return e.RoundToIntegral(f, in[0], signals) },
			func(r reference, in [3]uint64) outcome {
				if flags, found := nanFlags(r.format, in[0]); found {
					return r.nan(flags)
				}
				want := outcome{encode(r.format, host[r.rounding](decode(r.format, in[0]))), 0}
				if signals && want.bits != in[0] {
					want.flags = Inexact
				}
				return want
			})
	}
}

func TestMinAndMax(t *testing.T) {
	for name, selection := range map[string]struct {
		run  func(*Env, Format, uint64, uint64) uint64
		host func(x, y float64) float64
	}{"min": {(*Env).Min, math.Min}, "max": {(*Env).Max, math.Max}} {
		t.Run(name, func(t *testing.T) {
			campaign(t, func(e *Env, f Format, in [3]uint64) uint64 { return selection.run(e, f, in[0], in[1]) },
				func(r reference, in [3]uint64) outcome {
					flags, _ := nanFlags(r.format, in[:2]...)
					numbers := slices.DeleteFunc([]float64{decode(r.format, in[0]), decode(r.format, in[1])}, math.IsNaN)
					if len(numbers) == 0 {
						return r.nan(flags)
					}
					return outcome{encode(r.format, selection.host(numbers[0], numbers[len(numbers)-1])), flags}
				})
		})
	}
}

func TestConvert(t *testing.T) {
	campaign(t, func(e *Env, f Format, in [3]uint64) uint64 { return e.Convert(1-f, f, in[0]) },
		func(r reference, in [3]uint64) outcome {
			target := reference{1 - r.format, r.rounding}
			if flags, found := nanFlags(r.format, in[0]); found {
				return target.nan(flags)
			}
			return target.round(exactly(r.format, in[0]))
		})
}

func TestIntegerConversions(t *testing.T) {
	for integer := range Uint64 + 1 {
		campaign(t, func(e *Env, f Format, in [3]uint64) uint64 { return e.ToInteger(integer, f, in[0]) },
			func(r reference, in [3]uint64) outcome { return r.toInteger(integer, decode(r.format, in[0])) })

		operand := func(in [3]uint64) uint64 {
			return edgeBits(rand.New(rand.NewPCG(in[0], in[1]))) & integerRanges[integer].mask
		}
		campaign(t, func(e *Env, f Format, in [3]uint64) uint64 { return e.FromInteger(f, integer, operand(in)) },
			func(r reference, in [3]uint64) outcome { return r.fromInteger(integer, operand(in)) })
	}
}

func TestClassify(t *testing.T) {
	for f, examples := range map[Format][10]uint64{
		Single: {0xff800000, 0x80800000, 0x807fffff, 0x80000000, 0, 1, 0x7f7fffff, 0x7f800000, 0xffbfffff, 0x7fc00000},
		Double: {0xfff << 52, 0xffe << 52, 1<<63 | 1, 1 << 63, 0, 1<<52 - 1, 1 << 52, 0x7ff << 52, 0x7ff<<52 | 1, 0xfff8 << 48},
	} {
		for class, a := range examples {
			if got := new(Policy).Classify(f, a); got != 1<<class {
				t.Errorf("Classify(%d, %#x) = %#b, want bit %d", f, a, got, class)
			}
		}
	}
}

// The sum is a little below a tie between two singles, and exactly on it as a double.
func TestSingleMulAddRoundsOnce(t *testing.T) {
	e := Env{Flags: Inexact}
	a, b, c := encode(Single, 1+0x1p-23), encode(Single, 1-0x1p-23), encode(Single, 0x1p24+2)
	if got := e.MulAdd(Single, a, b, c); got != c {
		t.Errorf("got %#x, want %#x", got, c)
	}
}

func TestPolicyChoosesTheDefaultNaN(t *testing.T) {
	e := Env{Policy: Policy{DefaultNaNs: [formatCount]uint64{Single: 0xffc00000}}}
	if single, double := e.Div(Single, 0, 0), e.Div(Double, 0, 0); single != 0xffc00000 || double != 0x7ff8<<48 {
		t.Errorf("0/0 gave %#x and %#x", single, double)
	}
}

func TestNothingAllocates(t *testing.T) {
	allocations := testing.AllocsPerRun(10, func() {
		var e Env
		nan := e.Sqrt(Double, 1<<63|1)
		e.Min(Double, e.MulAdd(Double, 3, 5, 7), e.Add(Double, nan, nan))
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
