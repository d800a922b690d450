package amd64

import (
	"slices"

	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/native"
	"github.com/coremesh/coremesh/translate/native/amd64/asm"
	"github.com/coremesh/coremesh/translate/region/ssa"
)

// A NaN passes through arithmetic, and one comparison looks at two registers. So the test for NaNs is put off for as
// long as nothing can see the difference, and then serves for many results.

// suspects holds what has yet to be tested, all of one type.
type suspects struct {
	t ir.Type
	// There is nothing to mend unless one of the witnesses is a NaN.
	witnesses native.RegisterSet
	// results must hold no NaN but the default one.
	results native.RegisterSet
	// products must be found invalid if they are 0 × ∞. They read the registers in factors.
	products []product
	factors  native.RegisterSet
}

type product struct {
	x asm.Reg
	y asm.Operand
}

func only(reg asm.Reg) native.RegisterSet { return native.Only(native.Place(reg)) }

func isArithmetic(op ir.Op) bool {
	return ir.FloatAdd <= op && op <= ir.FloatMulAdd || op == ssa.Canonical
}

func operandsOf(s *native.Step) native.RegisterSet {
	return native.Only(s.Places[0]) | native.Only(s.Places[1]) | native.Only(s.Places[2])
}

// mayPrecede reports whether a step may come before the test. That needs the scratch registers.
func (n *suspects) mayPrecede(s *native.Step) bool {
	dst := native.Only(s.Dst)
	spares := dst&(n.witnesses|n.results) == 0
	switch {
	case dst&(n.factors|only(asm.RAX)|only(asm.X15)) != 0:
		return false
	case s.Value == nil:
		return spares && !n.results.Has(s.Places[0])
	case s.Exit != nil:
		return false
	case s.Op == ir.Store:
		return !n.results.Has(s.Places[1]) && !slices.ContainsFunc(n.products, func(p product) bool { return !p.y.IsReg() })
	case isArithmetic(s.Op):
		return s.Type == n.t && dst&n.witnesses&^operandsOf(s) == 0
	}
	return spares && (s.Op == ir.Load || s.Op == ir.Extend || s.Op <= ir.Mul || ir.And <= s.Op && s.Op < ir.RotateRight)
}

// passOn hears of arithmetic, whose result is a NaN if any operand is.
func (n *suspects) passOn(s *native.Step) {
	n.results &^= native.Only(s.Dst)
	if n.witnesses&operandsOf(s) != 0 {
		n.witnesses = n.witnesses&^operandsOf(s) | native.Only(s.Dst)
	}
}

func (n *suspects) addResult(t ir.Type, reg asm.Reg) {
	n.t, n.witnesses, n.results = t, n.witnesses|only(reg), n.results|only(reg)
}

// addProduct takes the factors of a FloatMulAdd.
func (n *suspects) addProduct(s *native.Step) {
	n.products = append(n.products, product{register(s, 0), operand(s, 1)})
	n.factors |= native.Only(s.Places[0]) | native.Only(s.Places[1])
}

// settleBefore clears the suspects, unless they can wait for a step.
func (e *emitter) settleBefore(s *native.Step) {
	// A product that takes the place of its own factor is tested at once, in the scratch register.
	displacesFactor := s.Value != nil && s.SeeksNaN && (s.Dst == s.Places[0] || s.Dst == s.Places[1])
	if displacesFactor || !e.suspects.mayPrecede(s) {
		e.clearSuspects()
	} else if s.Value != nil && isArithmetic(s.Op) {
		e.suspects.passOn(s)
	}
}

// clearSuspects emits the test that has been put off.
func (e *emitter) clearSuspects() {
	n := e.suspects
	if n.witnesses == 0 {
		return
	}
	e.suspects, e.flags = suspects{products: n.products[:0]}, native.Comparison{}
	mend := e.NewLabel()
	for left := n.witnesses; left != 0; {
		x, y := left.First(), left.Last()
		e.CompareFloats(n.t.Size(), asm.Reg(x), asm.Reg(y))
		e.JumpIf(asm.Unordered, mend)
		left &^= native.Only(x) | native.Only(y)
	}
	done := e.Here()
	e.Aside(native.RareSection, mend, func() {
		for _, p := range n.products {
			e.raiseForProduct(n.t, p.x, p.y)
		}
		for reg := range n.results.All {
			e.replaceNaN(n.t, asm.Reg(reg))
		}
		e.Jump(done)
	})
}

// Jump ends a block, as Charge does all others.
func (e *emitter) Jump(to native.Label) {
	e.clearSuspects()
	e.Assembler.Jump(to)
}
