package expected

import (
	"math"
	"math/big"
	"strconv"
	"strings"
)

const (
	// rounding is far more than the relative error of a few operations on doubles.
	rounding = 1e-12
	// These bound the arithmetic that a program's output can ask for.
	maxExponentDigits = 4
	maxSurplusDigits  = 10000
)

// number is a decimal of any length, and the double nearest to it.
type number struct {
	text    string
	nearest float64
}

func parseNumber(text string) number {
	nearest, _ := strconv.ParseFloat(text, 64)
	return number{text, nearest}
}

// exact returns nil if the exponent is too large.
func (n number) exact() *big.Rat {
	if _, exponent, _ := strings.Cut(strings.ToLower(n.text), "e"); len(strings.TrimLeft(exponent, "+-0")) > maxExponentDigits {
		return nil
	}
	value, _ := new(big.Rat).SetString(n.text)
	return value
}

// Tolerance is how far a number may be from the expected one.
type Tolerance struct{ Absolute, Relative float64 }

func (t *Tolerance) around(want number) float64 {
	return max(t.Absolute, t.Relative*math.Abs(want.nearest))
}

// reach bounds the doubles of all the numbers that are allowed.
func (t *Tolerance) reach(want number) (low, high float64) {
	width := t.around(want)
	width += 4*rounding*(math.Abs(want.nearest)+width) + 0x1p-1021
	if math.IsNaN(width) || math.IsInf(math.Abs(want.nearest)+width, 0) {
		return math.Inf(-1), math.Inf(1)
	}
	return want.nearest - width, want.nearest + width
}

// allows is exact. Doubles decide only where their rounding cannot matter.
func (t *Tolerance) allows(want, got number) bool {
	if want.text == got.text {
		return true
	}
	limit := t.around(want)
	excess := math.Abs(want.nearest-got.nearest) - limit
	if doubt := rounding*(math.Abs(want.nearest)+math.Abs(got.nearest)+limit) + 0x1p-1022; math.Abs(excess) > doubt {
		return excess < 0
	}
	if len(got.text) > len(want.text)+maxSurplusDigits {
		return false
	}
	a, b := want.exact(), got.exact()
	if a == nil || b == nil {
		return false
	}
	distance := b.Abs(b.Sub(a, b))
	return distance.Cmp(decimal(t.Absolute)) <= 0 || distance.Cmp(a.Abs(a.Mul(a, decimal(t.Relative)))) <= 0
}

// decimal takes 0.1 for a tenth, which in binary it is not.
func decimal(value float64) *big.Rat {
	return number{text: strconv.FormatFloat(value, 'e', -1, 64)}.exact()
}
