package ir

// fold simplifies an op as it is emitted. It returns the result if no op is
// needed at all. Otherwise it leaves a constant operand second where it can.
func fold(in *Inst) (Value, bool) {
	a, b, c := &in.Args[0], &in.Args[1], &in.Args[2]
	switch {
	case in.Op == Trap:
		return Value{}, a.IsConst() && a.Const == 0
	case in.Op == FloatSign:
		return *a, in.Sign == CopySign && in.Type == F64 && *a == *b
	case !in.Op.Folds():
		return Value{}, false
	case !a.InReg && !b.InReg && !c.InReg:
		return Const(in.Type, in.Eval(a.Const, b.Const, c.Const)), true
	case in.Op == Extend:
		return *a, in.Type == a.Type && in.Size == a.Type.Size()
	case in.Op == Select && *b == *c:
		return *b, true
	case in.Op == Select && a.IsConst():
		if a.Const != 0 {
			return *b, true
		}
		return *c, true
	case a.IsConst() && (in.Op.Commutes() || in.Op == Compare):
		*a, *b, in.Cond = *b, *a, in.Cond.Swapped()
	}
	if b.IsConst() {
		return foldConstantOperand(in)
	}
	return Value{}, false
}

func foldConstantOperand(in *Inst) (Value, bool) {
	a, b := in.Args[0], &in.Args[1]
	switch in.Op {
	case Sub:
		in.Op, *b = Add, Const(in.Type, -b.Const)
	case ShiftLeft, ShiftRight, ShiftRightSigned, RotateRight:
		b.Const &= in.Type.Bits() - 1
	}
	switch in.Op {
	case Add, Or, Xor, ShiftLeft, ShiftRight, ShiftRightSigned, RotateRight:
		return a, b.Const == 0
	case And:
		if b.Const == 0 {
			return *b, true
		}
		return a, b.Const == in.Type.Mask()
	}
	return Value{}, false
}
