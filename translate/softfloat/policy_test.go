package softfloat

import (
	"math"
	"testing"
)

func TestPoliciesAndModes(t *testing.T) {
	const (
		one, infinity, leastNormal = 0x3f800000, 0x7f800000, 0x00800000
		topSet, topClear, minus    = 0x7fc00001, 0x7f800002, 1 << 31
	)
	first := Env{Policy: Policy{Propagation: SignallingFirst, SignallingNaNWins: true, InvalidInteger: SaturateButZeroNaN}}
	inverted := Env{Policy: Policy{Propagation: SignallingFirst, InvertedQuietBit: true, InvalidInteger: AlwaysLargest}}
	largest := Env{Policy: Policy{Propagation: LargestFraction}}
	early, flushing := Env{Policy: Policy{TinyBeforeRounding: true}}, Env{Modes: FlushToZero}
	type operation func(*Env) uint64
	add := func(a, b uint64) operation { return func(e *Env) uint64 { return e.Add(Single, a, b) } }
	mul := func(a, b uint64) operation { return func(e *Env) uint64 { return e.Mul(Single, a, b) } }
	least := func(a, b uint64) operation { return func(e *Env) uint64 { return e.Min(Single, a, b) } }
	fused := func(a, b, c uint64) operation { return func(e *Env) uint64 { return e.MulAdd(Single, a, b, c) } }
	integer := func(a uint64) operation { return func(e *Env) uint64 { return e.ToInteger(Int32, Single, a) } }
	convert := func(to, from Format, a uint64) operation {
		return func(e *Env) uint64 { return e.Convert(to, from, a) }
	}
	for name, c := range map[string]struct {
		env  Env
		run  operation
		want outcome
	}{
		"first quiet NaN":           {first, add(minus|topSet, topSet+8), outcome{minus | topSet, 0}},
		"signalling before quiet":   {first, add(topSet, topClear), outcome{0x7fc00002, Invalid}},
		"addend before factors":     {first, fused(topSet, one, topSet+8), outcome{topSet + 8, 0}},
		"invalid product and quiet": {first, fused(0, infinity, topSet), outcome{0x7fc00000, Invalid}},
		"invalid product and loud":  {first, fused(0, infinity, topClear), outcome{0x7fc00002, Invalid}},
		"payload widens":            {first, convert(Double, Single, minus|topClear), outcome{0xfff8000040000000, Invalid}},
		"minNum of signalling":      {first, least(one, topClear), outcome{0x7fc00002, Invalid}},
		"minNum of quiet":           {first, least(topSet, one), outcome{one, 0}},
		"NaN to zero":               {first, integer(topSet), outcome{0, Invalid}},
		"default NaN mode":          {Env{Policy: first.Policy, Modes: OnlyDefaultNaN}, add(topSet, one), outcome{0x7fc00000, 0}},
		"inverted quiet":            {inverted, add(one, topClear), outcome{topClear, 0}},
		"inverted signalling":       {inverted, add(topClear, topSet), outcome{0x7fbfffff, Invalid}},
		"inverted payload lost":     {inverted, convert(Single, Double, 0x7ff<<52|1), outcome{0x7fbfffff, 0}},
		"always largest":            {inverted, integer(minus | infinity), outcome{math.MaxInt32, Invalid}},
		"largest fraction":          {largest, add(topSet, minus|topSet+8), outcome{minus | topSet + 8, 0}},
		"tie of fractions":          {largest, add(minus|topSet, topSet), outcome{topSet, 0}},
		"tiny after rounding":       {Env{}, mul(leastNormal-1, one+1), outcome{leastNormal, Inexact}},
		"tiny before rounding":      {early, mul(leastNormal-1, one+1), outcome{leastNormal, Inexact | Underflow}},
		"flushed operand":           {flushing, mul(minus|1, one), outcome{minus, FlushedOperand}},
		"flushed result":            {flushing, mul(leastNormal, one-1), outcome{0, Underflow}},
		"halves are not flushed":    {flushing, convert(Single, Half, 1), outcome{encode(Single, 0x1p-24), 0}},
		"largest half":              {Env{}, convert(Half, Single, encode(Single, 65519)), outcome{0x7bff, Inexact}},
		"half overflows":            {Env{}, convert(Half, Double, encode(Double, -65520)), outcome{0xfc00, Overflow | Inexact}},
	} {
		if got := c.run(&c.env); (outcome{got, c.env.Flags}) != c.want {
			t.Errorf("%s: got %#x with %06b, want %#x with %06b", name, got, c.env.Flags, c.want.bits, c.want.flags)
		}
	}
}
