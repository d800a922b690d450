package ir

import (
	"math"
	"slices"

	"github.com/coremesh/coremesh/translate/cpu"
)

// A 64-bit guest computes with 32-bit words by extending every result. That is needless
// where the value is extended already, or where nothing reads its upper half.

// extendsWord reports whether an op only fills the upper half of an I64.
func (in *Inst) extendsWord() bool {
	return in.Op == Extend && in.Size == 4 && in.Type == I64 && in.Args[0].Type == I64
}

func (in *Inst) becomeMove() { in.Op, in.Size, in.Signed = Move, 0, false }

func isSmallMask(v Value) bool { return v.IsConst() && v.Const <= math.MaxInt32 }

func (r *refiner) isNarrow(v Value) bool {
	if v.IsConst() {
		return v.Const == uint64(int32(v.Const))
	}
	return r.ops[r.writerOf(v)].narrow
}

func (r *refiner) givesNarrow(in *Inst) bool {
	if in.Type != I64 || in.Guard.InReg {
		return false
	}
	a, b := in.Args[0], in.Args[1]
	switch in.Op {
	case Load, Extend:
		return in.Size < 4 || in.Size == 4 && in.Signed
	case Compare:
		return true
	case Move, ShiftRightSigned:
		return r.isNarrow(a)
	case ShiftRight:
		source := &r.ops[r.writerOf(a)]
		return b.IsConst() && (b.Const > 32 || b.Const > 0 && source.extendsWord() && !source.Signed)
	case And, Or, Xor:
		return in.Op == And && isSmallMask(b) || r.isNarrow(a) && r.isNarrow(b)
	}
	return false
}

// dropExtensions turns an extension into a move if nothing reads the upper half that it makes.
func dropExtensions(b *Block) {
	whole := guestRegs() // the slots whose upper halves are read
	whole.AddValues(b.End.Inputs()...)
	restarts := b.restartPoints()
	for i := len(b.Insts) - 1; i >= 0; i-- {
		in := &b.Insts[i]
		if i+1 == len(b.Insts) || restarts[in.Unit+1] != restarts[b.Insts[i+1].Unit+1] {
			whole.AddAll(guestRegs())
		}
		low := in.Type == I64 && !whole.Has(in.Dst)
		if in.Type != Void {
			whole.Remove(in.Dst)
		}
		if low && in.extendsWord() {
			in.becomeMove()
		}
		if !in.readsLowHalves(low) {
			whole.AddValues(in.Inputs()...)
		}
		if i > 0 && b.absorbsMove(i-1) {
			b.Insts = slices.Delete(b.Insts, i, i+1)
			if !low {
				whole.Add(b.Insts[i-1].Dst)
			}
		}
	}
}

// readsLowHalves reports whether an op ignores the upper halves of its operands. If low,
// that of its result does not matter.
func (in *Inst) readsLowHalves(low bool) bool {
	switch in.Op {
	case Extend:
		return in.Size <= 4 && in.Args[0].Type == I64
	case And:
		return low || in.Type == I64 && isSmallMask(in.Args[1])
	case Move, Add, AddScaled, Sub, Mul, Or, Xor, ShiftLeft:
		return low
	}
	return false
}

// absorbsMove makes op i write the register that the next op copies its temporary to.
func (b *Block) absorbsMove(i int) bool {
	op, move := &b.Insts[i], &b.Insts[i+1]
	if move.Op != Move || !op.Op.Folds() || op.Dst < cpu.FirstTemp || op.Unit != move.Unit ||
		move.Args[0] != Slot(op.Type, op.Dst) || b.ReadsAfter(i+1, op.Dst) {
		return false
	}
	op.Dst = move.Dst
	return true
}

// ReadsAfter reports whether the value that a temporary has after op i is read.
func (b *Block) ReadsAfter(i int, temp cpu.Reg) bool {
	for i++; i < len(b.Insts); i++ {
		if in := &b.Insts[i]; in.Reads(temp) || in.Writes(temp) {
			return in.Reads(temp)
		}
	}
	return b.End.Reads(temp)
}
