package ssa

import (
	"cmp"
	"math"
	"math/bits"

	"github.com/coremesh/coremesh/translate/ir"
)

// Pure values are simplified as they are made. A rule may bypass an op without a thought for its
// slot: if only exits still need that op, it costs nothing.

// twinsSought bounds the search for an equal value.
const twinsSought = 12

// keyOf returns the operand that lists a pure value.
func keyOf(args [4]*Value) *Value {
	if args[0].IsConst() && args[1] != nil {
		return args[1]
	}
	return args[0]
}

// twin returns an equal value that is at hand, or nil.
func (b *Builder) twin(s Shape, args [4]*Value) *Value {
	v := keyOf(args).user
	for range twinsSought {
		if v == nil || v.ID < b.barrier {
			break
		}
		if v.Shape == s && same(v.Args[0], args[0]) && same(v.Args[1], args[1]) &&
			same(v.Args[2], args[2]) && same(v.Args[3], args[3]) && b.f.dominates(v.Block) {
			return v
		}
		v = v.other
	}
	return nil
}

// pure returns an equal value that is at hand, or else a new one.
func (b *Builder) pure(s Shape, args [4]*Value) *Value {
	if twin := b.twin(s, args); twin != nil {
		return twin
	}
	v, key := b.emit(s, args), keyOf(args)
	v.other, key.user = key.user, v
	if v.isCheap() {
		for _, arg := range args[:2] {
			if arg != nil && !arg.opaque {
				v.depth = max(v.depth, arg.depth)
			}
		}
		v.depth = (v.depth + 1) % (maxDeferred + 1)
	}
	return v
}

// isWordExtension reports whether a value only fills the upper half of its operand with the sign.
func (v *Value) isWordExtension() bool { return v.is(ir.Extend) && v.Size == 4 && v.Signed }

// low returns a value with the same low bytes, if possible one that is needed sooner.
func low(v *Value, size uint8) *Value {
	for v.is(ir.Extend) && v.Size >= size {
		v = v.Args[0]
	}
	return v
}

// areWords reports whether two values are extended words, and an op on their low halves would spare an extension.
func areWords(x, y *Value) bool {
	return (x.isWordExtension() || y.isWordExtension()) && x.Range.isWord() && y.Range.isWord()
}

// fit returns x as a result of type t.
func (b *Builder) fit(t ir.Type, x *Value) *Value {
	if t == ir.I32 {
		return b.extend(ir.I64, 4, false, x)
	}
	return x
}

func (b *Builder) extend(t ir.Type, size uint8, signed bool, x *Value) *Value {
	if size >= t.Size() {
		size, signed = t.Size(), false
	}
	if !signed {
		t = ir.I64
	}
	s := Shape{Op: ir.Extend, Type: t, Size: size, Signed: signed}
	if s.keeps(x.Range) {
		return x
	}
	x = low(x, size)
	if size == 4 && !s.keeps(x.Range) {
		x = b.onLowHalves(x)
	}
	switch {
	case x.IsConst():
		return b.f.constant(s.Eval(x.Const, 0))
	case s.keeps(x.Range):
		return x
	}
	return b.pure(s, [4]*Value{x})
}

// onLowHalves repeats on I32 an op that a guest has only made to extend its result.
func (b *Builder) onLowHalves(v *Value) *Value {
	if v.Type != ir.I64 || v.Slot != NoSlot || v.opaque {
		return v
	}
	switch x, y := v.Args[0], v.Args[1]; v.Op {
	case ir.Add, ir.Sub, ir.Mul:
		return b.binary(v.Op, ir.I32, x, y)
	case ir.AddScaled:
		return b.addScaled(ir.I32, x, y, v.Scale)
	case ir.ShiftLeft:
		if (Interval{0, 31}).Holds(y.Range) {
			return b.binary(v.Op, ir.I32, x, y)
		}
	}
	return v
}

func (b *Builder) withConst(op ir.Op, t ir.Type, x *Value, constant uint64) *Value {
	return b.binary(op, t, x, b.f.constant(constant&t.Mask()))
}

// binary applies an integer op that has no more to its shape than a type. Y is nil if it takes one operand.
func (b *Builder) binary(op ir.Op, t ir.Type, x, y *Value) *Value {
	s := Shape{Op: op, Type: t}
	if y == nil {
		if x.IsConst() {
			return b.f.constant(s.Eval(x.Const, 0))
		}
		return b.pure(s, [4]*Value{x})
	}
	if t == ir.I32 && readsLow(op) {
		x, y = low(x, 4), low(y, 4)
	}
	if x.IsConst() && y.IsConst() {
		return b.f.constant(s.Eval(x.Const, y.Const))
	}
	if x.IsConst() && op.Commutes() {
		x, y = y, x
	}
	var simpler *Value
	if y.IsConst() {
		simpler = b.simplifyWithConst(op, t, x, y.Const&t.Mask())
	}
	if simpler == nil {
		simpler = b.simplifyPair(op, t, x, y)
	}
	if simpler != nil {
		return simpler
	}
	if IsShift(op) && y.is(ir.And) && y.Args[1].isConst(t.Bits()-1) {
		y = y.Args[0]
	}
	return b.pure(s, [4]*Value{x, y})
}

// IsShift reports whether an op shifts or rotates.
func IsShift(op ir.Op) bool { return ir.ShiftLeft <= op && op <= ir.RotateRight }

// simplifyWithConst returns nil if it knows nothing simpler.
func (b *Builder) simplifyWithConst(op ir.Op, t ir.Type, x *Value, c uint64) *Value {
	if IsShift(op) && c >= t.Bits() {
		return b.withConst(op, t, x, c%t.Bits())
	}
	switch {
	case c == 0 && (op == ir.And || op == ir.Mul):
		return b.f.constant(0)
	case c == 0 && readsLow(op):
		return b.fit(t, x)
	case op == ir.Sub:
		return b.withConst(ir.Add, t, x, -c)
	case op == ir.Add && x.byConst(op, t):
		return b.withConst(op, t, x.Args[0], x.Args[1].Const+c)
	case op == ir.Mul && c&(c-1) == 0:
		return b.withConst(ir.ShiftLeft, t, x, uint64(bits.TrailingZeros64(c)))
	case op == ir.Xor && c == 1 && x.is(ir.Compare):
		return b.compare(x.asCondition().not())
	case ir.DivSigned <= op && op <= ir.RemUnsigned && t == ir.I64 && int64(c) >= 2:
		return b.divideByConstant(op, x, c)
	case op == ir.And:
		return b.simplifyMask(t, x, c)
	case op == ir.ShiftLeft && x.byConst(op, t) && x.Args[1].Const+c < t.Bits():
		return b.withConst(op, t, x.Args[0], x.Args[1].Const+c)
	case op == ir.ShiftRight || op == ir.ShiftRightSigned:
		return b.simplifyRightShift(op, t, x, c)
	}
	return nil
}

func (b *Builder) simplifyMask(t ir.Type, x *Value, mask uint64) *Value {
	switch {
	case mask == t.Mask() || mask&(mask+1) == 0 && (Interval{0, int64(mask)}).Holds(x.Range):
		return b.fit(t, x)
	case mask == math.MaxUint8 || mask == math.MaxUint16 || mask == math.MaxUint32:
		return b.extend(ir.I64, uint8(bits.Len64(mask)/8), false, x)
	case t == ir.I64 && mask <= math.MaxUint32:
		return b.withConst(ir.And, ir.I32, x, mask)
	}
	return nil
}

func (b *Builder) simplifyRightShift(op ir.Op, t ir.Type, x *Value, count uint64) *Value {
	const word = 32
	signed := op == ir.ShiftRightSigned
	if x.byConst(ir.ShiftLeft, t) {
		// Guests that lack extensions spell them, and scaled indices, as two shifts.
		up := x.Args[1].Const
		if width := t.Bits() - up; count <= up && (width == 8 || width == 16 || width == word) {
			return b.withConst(ir.ShiftLeft, t, b.extend(t, uint8(width/8), signed, x.Args[0]), up-count)
		}
	}
	switch {
	case t != ir.I64 || count >= word:
	case signed && x.isWordExtension():
		return b.extend(t, 4, true, b.withConst(op, ir.I32, x, count))
	case !signed && x.Range.isUnsignedWord():
		return b.withConst(op, ir.I32, x, count)
	}
	return nil
}

// simplifyPair returns nil if it knows nothing simpler.
func (b *Builder) simplifyPair(op ir.Op, t ir.Type, x, y *Value) *Value {
	logical := op == ir.And || op == ir.Or || op == ir.Xor
	if logical && t == ir.I64 && areWords(x, y) {
		return b.extend(t, 4, true, b.binary(op, ir.I32, x, y))
	}
	if y.IsConst() {
		return nil
	}
	for range 2 {
		x, y = y, x
		switch {
		case op == ir.Add && x.byConst(op, t) && b.addsForFree(t, x.Args[0], y):
			// The constant may then vanish in an address.
			return b.binary(op, t, b.sum(t, x.Args[0], y), x.Args[1])
		case op == ir.And && t == ir.I64 && x.is(ir.Extend) && x.Size == 4 && y.Range.isUnsignedWord():
			return b.binary(op, ir.I32, x, y)
		case (op == ir.Or || op == ir.Xor || op == ir.Add) && x.byConst(ir.ShiftLeft, t) && y.byConst(ir.ShiftRight, t) &&
			x.Args[0] == y.Args[0] && x.Args[1].Const+y.Args[1].Const == t.Bits():
			return b.binary(ir.RotateRight, t, y.Args[0], y.Args[1])
		}
	}
	for range 2 {
		x, y = y, x
		if op == ir.Add && y.byConst(ir.ShiftLeft, t) && y.Args[1].Const <= maxScale {
			return b.addScaled(t, x, y.Args[0], uint8(y.Args[1].Const))
		}
	}
	return nil
}

const maxScale = 3

// addsForFree reports whether a sum is at hand, or takes the place of a shift.
func (b *Builder) addsForFree(t ir.Type, x, y *Value) bool {
	return x.byConst(ir.ShiftLeft, t) && x.Args[1].Const <= maxScale || b.knownSum(t, x, y) != nil
}

func (b *Builder) knownSum(t ir.Type, x, y *Value) *Value {
	s := Shape{Op: ir.Add, Type: t}
	return cmp.Or(b.twin(s, [4]*Value{x, y}), b.twin(s, [4]*Value{y, x}))
}

func (b *Builder) sum(t ir.Type, x, y *Value) *Value {
	if known := b.knownSum(t, x, y); known != nil {
		return known
	}
	return b.binary(ir.Add, t, x, y)
}

func (b *Builder) addScaled(t ir.Type, x, y *Value, scale uint8) *Value {
	if x.IsConst() || y.IsConst() || scale == 0 {
		return b.binary(ir.Add, t, x, b.withConst(ir.ShiftLeft, t, y, uint64(scale)))
	}
	if t == ir.I32 {
		x, y = low(x, 4), low(y, 4)
	}
	s := Shape{Op: ir.AddScaled, Type: t, Scale: scale}
	if y.byConst(ir.Add, t) {
		if neighbour := b.twin(s, [4]*Value{x, y.Args[0]}); neighbour != nil {
			return b.withConst(ir.Add, t, neighbour, y.Args[1].Const<<scale)
		}
	}
	return b.pure(s, [4]*Value{x, y})
}

func (b *Builder) getHalf(pair *Value, half uint8) *Value {
	for pair.is(ir.SetHalf) && pair.Half != half {
		pair = pair.Args[0]
	}
	if pair.is(ir.SetHalf) && boxed().Holds(pair.Args[1].Range) {
		return pair.Args[1]
	}
	return b.pure(Shape{Op: ir.GetHalf, Type: ir.F32, Half: half}, [4]*Value{pair})
}

func (b *Builder) setHalf(pair *Value, half uint8, single *Value) *Value {
	s := Shape{Op: ir.SetHalf, Type: ir.F64, Half: half}
	if pair.is(ir.SetHalf) && pair.Half == half {
		pair = pair.Args[0]
	}
	if pair.is(ir.SetHalf) && pair.Half != half {
		// Nothing is left of what the pair was before.
		if other := pair.Args[1]; pair.Half == 0 {
			pair = other
		} else {
			pair, single, s.Half = single, other, 1
		}
	}
	return b.pure(s, [4]*Value{pair, single})
}
