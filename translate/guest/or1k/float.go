package or1k

import (
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/guest/delayslot"
	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/softfloat"
)

// floatRows holds ORFPX32 and ORFPX64A32. Their numbers are in the general registers.
func floatRows() []row {
	const less, equal, greater, unordered = softfloat.Less, softfloat.Equal, softfloat.Greater, softfloat.Unordered
	const signalling, quiet = true, false
	return []row{
		{"110010 ..... ..... ..... 000 00000000", "lf.add.s d,a,b", cpu.ClassFloat, arithmetic(ir.F32, ir.FloatAdd)},
		{"110010 ..... ..... ..... 000 00000001", "lf.sub.s d,a,b", cpu.ClassFloat, arithmetic(ir.F32, ir.FloatSub)},
		{"110010 ..... ..... ..... 000 00000010", "lf.mul.s d,a,b", cpu.ClassFloat, arithmetic(ir.F32, ir.FloatMul)},
		{"110010 ..... ..... ..... 000 00000011", "lf.div.s d,a,b", cpu.ClassFloatDivide, arithmetic(ir.F32, ir.FloatDiv)},
		{"110010 ..... ..... 00000 000 00000100", "lf.itof.s d,a", cpu.ClassFloat, fromInteger(ir.F32)},
		{"110010 ..... ..... 00000 000 00000101", "lf.ftoi.s d,a", cpu.ClassFloat, toInteger(ir.F32)},
		{"110010 ..... ..... ..... 000 00000111", "lf.madd.s d,a,b", cpu.ClassFloat, multiplyAdd(ir.F32)},
		{"110010 00000 ..... ..... 000 00001000", "lf.sfeq.s a,b", cpu.ClassFloat, compareFloats(ir.F32, equal, quiet)},
		{"110010 00000 ..... ..... 000 00001001", "lf.sfne.s a,b", cpu.ClassFloat, compareFloats(ir.F32, less|greater|unordered, quiet)},
		{"110010 00000 ..... ..... 000 00001010", "lf.sfgt.s a,b", cpu.ClassFloat, compareFloats(ir.F32, greater, signalling)},
		{"110010 00000 ..... ..... 000 00001011", "lf.sfge.s a,b", cpu.ClassFloat, compareFloats(ir.F32, greater|equal, signalling)},
		{"110010 00000 ..... ..... 000 00001100", "lf.sflt.s a,b", cpu.ClassFloat, compareFloats(ir.F32, less, signalling)},
		{"110010 00000 ..... ..... 000 00001101", "lf.sfle.s a,b", cpu.ClassFloat, compareFloats(ir.F32, less|equal, signalling)},
		{"110010 00000 ..... ..... 000 00101000", "lf.sfueq.s a,b", cpu.ClassFloat, compareFloats(ir.F32, unordered|equal, quiet)},
		{"110010 00000 ..... ..... 000 00101001", "lf.sfune.s a,b", cpu.ClassFloat, compareFloats(ir.F32, unordered|less|greater, quiet)},
		{"110010 00000 ..... ..... 000 00101010", "lf.sfugt.s a,b", cpu.ClassFloat, compareFloats(ir.F32, unordered|greater, quiet)},
		{"110010 00000 ..... ..... 000 00101011", "lf.sfuge.s a,b", cpu.ClassFloat, compareFloats(ir.F32, unordered|greater|equal, quiet)},
		{"110010 00000 ..... ..... 000 00101100", "lf.sfult.s a,b", cpu.ClassFloat, compareFloats(ir.F32, unordered|less, quiet)},
		{"110010 00000 ..... ..... 000 00101101", "lf.sfule.s a,b", cpu.ClassFloat, compareFloats(ir.F32, unordered|less|equal, quiet)},
		{"110010 00000 ..... ..... 000 00101110", "lf.sfun.s a,b", cpu.ClassFloat, compareFloats(ir.F32, unordered, quiet)},

		{"110010 ..... ..... ..... ... 00010000", "lf.add.d D,A,B", cpu.ClassFloat, arithmetic(ir.F64, ir.FloatAdd)},
		{"110010 ..... ..... ..... ... 00010001", "lf.sub.d D,A,B", cpu.ClassFloat, arithmetic(ir.F64, ir.FloatSub)},
		{"110010 ..... ..... ..... ... 00010010", "lf.mul.d D,A,B", cpu.ClassFloat, arithmetic(ir.F64, ir.FloatMul)},
		{"110010 ..... ..... ..... ... 00010011", "lf.div.d D,A,B", cpu.ClassFloatDivide, arithmetic(ir.F64, ir.FloatDiv)},
		{"110010 ..... ..... 00000 ..0 00010100", "lf.itof.d D,A", cpu.ClassFloat, fromInteger(ir.F64)},
		{"110010 ..... ..... 00000 ..0 00010101", "lf.ftoi.d D,A", cpu.ClassFloat, toInteger(ir.F64)},
		{"110010 ..... ..... ..... ... 00010111", "lf.madd.d D,A,B", cpu.ClassFloat, multiplyAdd(ir.F64)},
		{"110010 00000 ..... ..... 0.. 00011000", "lf.sfeq.d A,B", cpu.ClassFloat, compareFloats(ir.F64, equal, quiet)},
		{"110010 00000 ..... ..... 0.. 00011001", "lf.sfne.d A,B", cpu.ClassFloat, compareFloats(ir.F64, less|greater|unordered, quiet)},
		{"110010 00000 ..... ..... 0.. 00011010", "lf.sfgt.d A,B", cpu.ClassFloat, compareFloats(ir.F64, greater, signalling)},
		{"110010 00000 ..... ..... 0.. 00011011", "lf.sfge.d A,B", cpu.ClassFloat, compareFloats(ir.F64, greater|equal, signalling)},
		{"110010 00000 ..... ..... 0.. 00011100", "lf.sflt.d A,B", cpu.ClassFloat, compareFloats(ir.F64, less, signalling)},
		{"110010 00000 ..... ..... 0.. 00011101", "lf.sfle.d A,B", cpu.ClassFloat, compareFloats(ir.F64, less|equal, signalling)},
		{"110010 00000 ..... ..... 0.. 00111000", "lf.sfueq.d A,B", cpu.ClassFloat, compareFloats(ir.F64, unordered|equal, quiet)},
		{"110010 00000 ..... ..... 0.. 00111001", "lf.sfune.d A,B", cpu.ClassFloat, compareFloats(ir.F64, unordered|less|greater, quiet)},
		{"110010 00000 ..... ..... 0.. 00111010", "lf.sfugt.d A,B", cpu.ClassFloat, compareFloats(ir.F64, unordered|greater, quiet)},
		{"110010 00000 ..... ..... 0.. 00111011", "lf.sfuge.d A,B", cpu.ClassFloat, compareFloats(ir.F64, unordered|greater|equal, quiet)},
		{"110010 00000 ..... ..... 0.. 00111100", "lf.sfult.d A,B", cpu.ClassFloat, compareFloats(ir.F64, unordered|less, quiet)},
		{"110010 00000 ..... ..... 0.. 00111101", "lf.sfule.d A,B", cpu.ClassFloat, compareFloats(ir.F64, unordered|less|equal, quiet)},
		{"110010 00000 ..... ..... 0.. 00111110", "lf.sfun.d A,B", cpu.ClassFloat, compareFloats(ir.F64, unordered, quiet)},

		{"110010 ..... ..... 00000 .00 00110100", "lf.stod.d D,a", cpu.ClassFloat, convert(ir.F64, ir.F32)},
		{"110010 ..... ..... 00000 0.0 00110101", "lf.dtos.d d,A", cpu.ClassFloat, convert(ir.F32, ir.F64)},
	}
}

// place is a register, or a pair of them, that holds a float or an integer of its size.
type place struct {
	builder
	pair
	t ir.Type
}

func places(b builder, i fields, t ir.Type) (d, x, y place) {
	pairD, pairA, pairB := i.pairs()
	return place{b, pairD, t}, place{b, pairA, t}, place{b, pairB, t}
}

func (p place) integerType() ir.Type {
	if p.t == ir.F32 {
		return ir.I32
	}
	return ir.I64
}

// requirePair refuses one that runs past the last register.
func (p place) requirePair() {
	if p.low >= delayslot.Low {
		p.Refuse()
	}
}

func (p place) bits() ir.Value {
	if p.t == ir.F32 {
		return p.R(p.high)
	}
	p.requirePair()
	if p.Ended() {
		return ir.Const(ir.I64, 0)
	}
	return p.Join(p.R(p.high), p.R(p.low))
}

func (p place) setBits(bits ir.Value) {
	if p.t == ir.F32 {
		p.SetR(p.high, bits)
		return
	}
	p.requirePair()
	if !p.Ended() {
		p.SetR(p.high, p.Half(bits, 1))
		p.SetR(p.low, p.Half(bits, 0))
	}
}

func (p place) get() ir.Value  { return p.Apply(ir.FloatFromBits, p.t, p.bits()) }
func (p place) set(x ir.Value) { p.setBits(p.Apply(ir.FloatToBits, p.integerType(), x)) }

func arithmetic(t ir.Type, op ir.Op) semantics {
	return func(b builder, i fields) {
		d, x, y := places(b, i, t)
		d.set(b.Rounded(op, t, ir.Dynamic, x.get(), y.get()))
	}
}

// multiplyAdd rounds twice.
func multiplyAdd(t ir.Type) semantics {
	return func(b builder, i fields) {
		d, x, y := places(b, i, t)
		d.set(b.Rounded(ir.FloatAdd, t, ir.Dynamic, d.get(), b.Rounded(ir.FloatMul, t, ir.Dynamic, x.get(), y.get())))
	}
}

func fromInteger(t ir.Type) semantics {
	return func(b builder, i fields) {
		d, x, _ := places(b, i, t)
		d.set(b.ConvertInteger(ir.FloatFromInt, t, signed, ir.Dynamic, x.bits()))
	}
}

func toInteger(t ir.Type) semantics {
	return func(b builder, i fields) {
		d, x, _ := places(b, i, t)
		d.setBits(b.ConvertInteger(ir.FloatToInt, d.integerType(), signed, softfloat.TowardZero, x.get()))
	}
}

func convert(to, from ir.Type) semantics {
	return func(b builder, i fields) {
		d, x, _ := places(b, i, from)
		d.t = to
		d.set(b.Rounded(ir.FloatConvert, to, ir.Dynamic, x.get()))
	}
}

func compareFloats(t ir.Type, relations softfloat.Relations, signals bool) semantics {
	return func(b builder, i fields) {
		_, x, y := places(b, i, t)
		b.Set(flag, b.CompareFloats(relations, signals, x.get(), y.get()))
	}
}
