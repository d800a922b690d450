package ir

import "slices"

// combinePairs merges a shift with the one op that reads and overwrites its result.
// Guests that lack them spell extensions, rotations and scaled addresses that way.
func combinePairs(b *Block) {
	restarts := b.restartPoints()
	for i := 0; i < len(b.Insts); i++ {
		shift := &b.Insts[i]
		if !isConstantShift(shift) {
			continue
		}
		sourceKept := true
		for j := i + 1; j < len(b.Insts) && !restarts.between(shift.Unit, b.Insts[j].Unit); j++ {
			user := &b.Insts[j]
			if user.Writes(shift.Dst) && user.Type == shift.Type && user.Args[0].Is(shift.Dst) != user.Args[1].Is(shift.Dst) {
				if count, ok := b.rotation(i, j); ok {
					shift.Op, shift.Args[1] = RotateRight, count
					b.Insts = slices.Delete(b.Insts, j, j+1)
				} else if merged, ok := withShift(*user, shift); ok && sourceKept {
					*user = merged
					b.Insts = slices.Delete(b.Insts, i, i+1)
					i--
				}
				break
			}
			if user.Op.Stops() || user.Reads(shift.Dst) || user.Writes(shift.Dst) {
				break
			}
			sourceKept = sourceKept && !user.Writes(shift.Args[0].Reg)
		}
	}
}

func isConstantShift(in *Inst) bool {
	return (in.Op == ShiftLeft || in.Op == ShiftRight) && in.Args[0].InReg && in.Args[1].IsConst()
}

// otherOperand returns the operand of a binary op that is not the result of def.
func otherOperand(user, def *Inst) Value {
	if user.Args[0].Is(def.Dst) {
		return user.Args[1]
	}
	return user.Args[0]
}

// rotation returns the count of the right rotation that the shift at i becomes, if op j only adds the missing bits.
func (b *Block) rotation(i, j int) (count Value, ok bool) {
	shift, user := &b.Insts[i], &b.Insts[j]
	half := otherOperand(user, shift)
	if user.Op != Or && user.Op != Xor && user.Op != Add || !half.InReg {
		return count, false
	}
	k := j - 1
	for k >= 0 && !b.Insts[k].Writes(half.Reg) {
		k--
	}
	if k < 0 {
		return count, false
	}
	opposite, source := &b.Insts[k], shift.Args[0]
	if !isConstantShift(opposite) || opposite.Op == shift.Op || opposite.Args[0] != source ||
		opposite.Args[1].Const+shift.Args[1].Const != shift.Type.Bits() ||
		slices.ContainsFunc(b.Insts[min(i, k):max(i, k)], func(in Inst) bool { return in.Writes(source.Reg) }) {
		return count, false
	}
	if shift.Op == ShiftLeft {
		return opposite.Args[1], true
	}
	return shift.Args[1], true
}

// withShift returns an op that does the work of a left shift and of its user, if one can.
func withShift(user Inst, shift *Inst) (merged Inst, ok bool) {
	source, count := shift.Args[0], shift.Args[1].Const
	width := user.Type.Bits() - count
	switch {
	case shift.Op != ShiftLeft:
		return user, false
	case user.Op == Add && count <= 3:
		user.Op, user.Scale, user.Args = AddScaled, uint8(count), [3]Value{otherOperand(&user, shift), source}
	case (user.Op == ShiftRight || user.Op == ShiftRightSigned) && user.Args[1] == shift.Args[1] && (width == 8 || width == 16 || width == 32):
		user.Signed, user.Size = user.Op == ShiftRightSigned, uint8(width/8)
		user.Op, user.Args = Extend, [3]Value{source}
	default:
		return user, false
	}
	return user, true
}
