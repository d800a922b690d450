package ir

import (
	"slices"
	"testing"

	"github.com/coremesh/coremesh/translate/cpu"
)

func wide(op Op, dst, src cpu.Reg, value uint64) unit {
	return func(b *Builder) { b.Set(dst, b.Binary(op, b.Get(I64, src), Const(I64, value))) }
}

func wideRegisters(op Op, dst, x, y cpu.Reg) unit {
	return func(b *Builder) { b.Set(dst, b.Binary(op, b.Get(I64, x), b.Get(I64, y))) }
}

// onWord extends the result's sign, or for a right shift the operand with zeros.
func onWord(op Op, dst, src cpu.Reg, value uint64) unit {
	return func(b *Builder) {
		if x := b.Get(I64, src); op == ShiftRight {
			b.Set(dst, b.Binary(op, b.ZeroExtend(I64, 4, x), Const(I64, value)))
		} else {
			b.Set(dst, b.SignExtend(I64, 4, b.Binary(op, x, Const(I64, value))))
		}
	}
}

func less(dst, x, y cpu.Reg) unit {
	return func(b *Builder) { b.Set(dst, b.Compare(Less, b.Get(I32, x), b.Get(I32, y))) }
}

// The random campaigns check that refining keeps a block's meaning, and this that it happens.
func TestRefiningShortensIdioms(t *testing.T) {
	choose := func(b *Builder) { b.Set(1, b.Select(b.Get(I32, 1), b.Get(I32, 4), b.Get(I32, 5))) }
	for name, c := range map[string]struct {
		units []unit
		want  []Op
	}{
		"only the last word is extended": {[]unit{onWord(Add, 1, 1, 3), onWord(Mul, 1, 1, 5)}, []Op{Add, Mul, Extend}},
		"a stop sees the extension":      {[]unit{onWord(Add, 1, 1, 3), load(2, 3), onWord(Mul, 1, 1, 5)}, []Op{Add, Extend, Load, Mul, Extend}},
		"a small number needs none":      {[]unit{wide(And, 1, 1, 255), onWord(Add, 2, 1, 0)}, []Op{And, Move}},
		"an unsigned index": {
			[]unit{wide(ShiftLeft, 2, 1, 32), wide(ShiftRight, 2, 2, 30), wideRegisters(Add, 2, 2, 3)}, []Op{Extend, AddScaled},
		},
		"a word's rotation": {
			[]unit{onWord(ShiftLeft, 2, 1, 7), onWord(ShiftRight, 3, 1, 25), wideRegisters(Or, 2, 2, 3), wide(Add, 3, 4, 1)},
			[]Op{Extend, RotateRight, Extend, Add},
		},
		"a select is next to its comparison": {[]unit{less(1, 2, 3), immediate(Add, 4, 4, 1), choose}, []Op{Add, Compare, Select}},
	} {
		refined := build(c.units...).Refined()
		var got []Op
		for _, in := range refined.Insts {
			got = append(got, in.Op)
		}
		if err := refined.Verify(); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: %v in\n%v", name, err, refined)
		}
	}
}

func TestARefinedBranchComparesWhatWasOverwritten(t *testing.T) {
	unlessSet := func(b *Builder) { b.Branch(Equal, b.Get(I32, 1), Const(I32, 0), 0) }
	refined := build(less(1, 1, 2), unlessSet).Refined()
	if end, saved := refined.End, refined.Insts[0]; end.Cond != GreaterEqual || !end.B.Is(2) ||
		saved.Op != Move || !saved.Args[0].Is(1) || !end.A.Is(saved.Dst) {
		t.Errorf("got\n%v", refined)
	}
}
