package arm64

import (
	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/native"
	"github.com/coremesh/coremesh/translate/native/arm64/asm"
	"github.com/coremesh/coremesh/translate/region/ssa"
)

// Select lets instructions shift their operands, and takes addresses and large constants out of them.
func (h *Host) Select(s *ssa.Selection, v *ssa.Value) {
	skipBoxing(s, v)
	switch {
	case v.Op == ssa.Check:
		h.selectCheck(s, v)
		return
	case isAccess(v) && v.Exit == nil:
		h.selectAccess(s, v)
	case arithmeticOf(v.Op) != 0:
		selectArithmetic(s, v)
	}
	for i, arg := range v.Args {
		if arg == nil || !arg.IsConst() {
			continue
		}
		op, size, isImmediate := immediateOf(v, i)
		if isImmediate && op == 0 {
			continue
		}
		if literal := shared(s, op, size, arg.Const); literal != nil {
			v.Args[i] = literal
		}
	}
}

func isAccess(v *ssa.Value) bool {
	return v.Op == ir.Load || v.Op == ir.Store || v.Op == ir.LoadTable || v.Op == ir.StoreTable || v.Op == ir.AddToTable
}

// shared returns a value for a constant operand of an instruction, which may be 0 for none, or nil if that gains nothing.
func shared(s *ssa.Selection, op asm.Op, size asm.Size, constant uint64) *ssa.Value {
	switch {
	case op != 0 && op.Takes(size, constant):
		return nil
	case !s.Hoists() && (asm.IsShort(constant) || (op == asm.Add || op == asm.Sub) && asm.InTwoParts(size, constant)):
		return nil
	}
	return s.Literal(constant)
}

// skipBoxing lets an op that ignores the boxes of its singles read them from before they get one.
func skipBoxing(s *ssa.Selection, v *ssa.Value) {
	for i, arg := range v.Args {
		ignores := v.Operands == ir.F32 && (v.Op != ir.Select || i < 2) && v.Size != 8 && v.Op != ir.FloatToBits || v.Op == ir.SetHalf && i == 1
		if ignores && s.Pending(arg) != nil && (arg.Op == ssa.Canonical && arg.Type == ir.F32 || arg.Op == ir.GetHalf && arg.Half == 0) {
			v.Args[i] = arg.Args[0]
		}
	}
}

func selectArithmetic(s *ssa.Selection, v *ssa.Value) {
	x, y := v.Args[0], v.Args[1]
	if y.IsConst() {
		mask := y.Const & v.Type.Mask()
		if v.Op == ir.And && mask != 0 && mask&(mask+1) == 0 && x.Op == ir.ShiftRight && absorb(s, v, x) {
			v.Args[0], v.Args[1] = y, x.Args[0]
		}
		return
	}
	switch {
	case x.IsConst():
	case absorb(s, v, y):
		v.Args[1] = y.Args[0]
	case v.Op.Commutes() && absorb(s, v, x):
		v.Args[0], v.Args[1] = y, x.Args[0]
	}
}

// absorb makes an op do to its second operand what some other op does, if the instruction can.
func absorb(s *ssa.Selection, v, other *ssa.Value) bool {
	const mostAfterExtension = 4
	isSum := v.Op == ir.Add || v.Op == ir.Sub || v.Op == ir.AddScaled
	switch {
	case s.Pending(other) == nil:
		return false
	case other.Op == ir.Extend && isSum && other.Type.Size() >= v.Type.Size() && other.Size < v.Type.Size() && v.Scale <= mostAfterExtension:
		v.Size, v.Signed = other.Size, other.Signed
	case ssa.IsShift(other.Op) && other.Type == v.Type && other.Args[1].IsConst() && v.Op != ir.AddScaled && (other.Op != ir.RotateRight || !isSum):
		v.Scale = other.Count()
	default:
		return false
	}
	v.Shift = other.Op
	return true
}

func hasCondition(v *ssa.Value) bool {
	return v.Op == ir.Compare || v.Op == ir.Select || v.Op == ir.CountIf || v.Op == ssa.ExitIf || v.Op == ssa.Branch
}

// immediateOf reports whether the code for an op takes a constant operand as it is. If that costs more for
// some constants, it also returns the instruction that they must fit.
func immediateOf(v *ssa.Value, i int) (op asm.Op, size asm.Size, ok bool) {
	constant := v.Args[i].Const
	switch {
	case i == 1 && arithmeticOf(v.Op) != 0 && v.Op != ir.AddScaled && !isInversion(v):
		return arithmeticOf(v.Op), v.Type.Size(), true
	case i == 1 && hasCondition(v):
		return testOf(v), v.Operands.Size(), true
	case i == 1 && v.Op == ir.AddToTable:
		return asm.Add, v.Size, true
	case i == 1 && (ssa.IsShift(v.Op) || isInversion(v)), i == 0 && isField(v), v.Op == ir.AddCycles, v.Op == ir.CallRoutine:
		return 0, 0, true
	case i >= 2 && v.Op == ir.Select:
		return 0, 0, constant <= 1
	}
	takesZero := i == 0 && (v.Op == ir.Sub || v.Op == ir.FloatFromBits) || i == 1 && (v.Op == ir.Store || v.Op == ir.StoreTable)
	return 0, 0, takesZero && constant == 0
}

func (h *Host) Needs(v *ssa.Value) (n native.Needs) {
	for i, arg := range v.Args {
		if arg == nil || !arg.IsConst() {
			continue
		}
		if _, _, ok := immediateOf(v, i); ok {
			n.Args[i] = native.AcceptsImmediate
		}
	}
	switch {
	case v.Op == ir.CallRoutine:
		const anywhere = native.AcceptsCell | native.AcceptsImmediate
		n.Args = [4]native.Accepts{anywhere, anywhere, anywhere}
	case v.Op == ssa.Check && v.Args[0].Type.IsFloat():
		n.Args[0] = native.AcceptsCell | native.PrefersCell
	case v.Op == ssa.Canonical || v.Op == ir.SetHalf:
		n.Reuses = 1
	default:
		n.Preserves = v.Exit == nil && h.checksUnderflow(v)
	}
	return n
}
