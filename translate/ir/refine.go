package ir

import "github.com/coremesh/coremesh/translate/cpu"

// The temporaries that Refined adds lie above those of any unit.
const firstRefinedTemp, endRefinedTemps = cpu.FirstTemp + 96, cpu.FirstTemp + 126

// Refined returns a copy of the block for a back end that makes machine code. Where a
// guest needs several instructions for one of the host's, the last of them reads the
// operands of the first, so that it does not wait for the others, and those often die.
// A temporary may then outlive its unit.
func (b *Block) Refined() *Block {
	r := refiner{ops: make([]traced, 1, len(b.Insts)+8), nextTemp: firstRefinedTemp}
	for _, in := range b.Insts {
		r.unit = in.Unit
		r.rewrite(&in)
		r.add(in)
	}
	refined := *b
	refined.refined = true
	r.rewriteBranch(&refined.End)
	refined.Insts = make([]Inst, 0, len(r.ops)+len(r.copies))
	for i := 1; i < len(r.ops); i++ {
		for _, c := range r.copies {
			if c.before == opIndex(i) {
				refined.Insts = append(refined.Insts, c.Inst)
			}
		}
		refined.Insts = append(refined.Insts, r.ops[i].Inst)
	}
	dropExtensions(&refined)
	dropDead(&refined)
	return &refined
}

// opIndex names an op of a refiner. Op 0 is a Move that stands for all that is not known.
type opIndex uint16

// traced is an op that knows which ops gave its operands.
type traced struct {
	Inst
	from [3]opIndex
	// narrow: the result is an I64 that equals its low half with the sign extended.
	narrow bool
}

// operandCopy saves an operand that a later op needs after its slot has changed.
type operandCopy struct {
	Inst
	before opIndex
}

type refiner struct {
	ops      []traced
	copies   []operandCopy
	writer   [256]opIndex // the latest of each slot
	unit     uint8
	nextTemp cpu.Reg
}

func (r *refiner) add(in Inst) {
	op := traced{Inst: in, narrow: r.givesNarrow(&in)}
	for i, arg := range in.Args {
		op.from[i] = r.writerOf(arg)
	}
	if in.Type != Void {
		r.writer[in.Dst] = opIndex(len(r.ops))
	}
	r.ops = append(r.ops, op)
}

func (r *refiner) writerOf(v Value) opIndex {
	if !v.InReg {
		return 0
	}
	return r.writer[v.Reg]
}

// intact reports whether an op's operand still has the value that the op read.
func (r *refiner) intact(op opIndex, arg int) bool {
	return r.writerOf(r.ops[op].Args[arg]) == r.ops[op].from[arg]
}

// hasTemps reports whether any one rewrite would find enough temporaries.
func (r *refiner) hasTemps() bool { return r.nextTemp+3 <= endRefinedTemps }

func (r *refiner) temp(t Type) Value {
	r.nextTemp++
	return Slot(t, r.nextTemp-1)
}

// compute adds an op before the current one.
func (r *refiner) compute(in Inst) Value {
	result := r.temp(in.Type)
	in.Dst, in.Unit = result.Reg, r.unit
	r.add(in)
	return result
}

// operand returns the value that an earlier op read.
func (r *refiner) operand(op opIndex, arg int) Value {
	v := r.ops[op].Args[arg]
	if r.intact(op, arg) {
		return v
	}
	for _, c := range r.copies {
		if c.before == op && c.Args[0] == v {
			return Slot(c.Type, c.Dst)
		}
	}
	saved := r.temp(v.Type)
	r.copies = append(r.copies, operandCopy{Inst{Op: Move, Type: v.Type, Dst: saved.Reg, Args: [3]Value{v}, Unit: r.ops[op].Unit}, op})
	return saved
}

// comparisonFor returns the comparison whose outcome a value is, perhaps through copies.
func (r *refiner) comparisonFor(v Value) (compare Inst, ok bool) {
	op := r.writerOf(v)
	for op != 0 && r.ops[op].Op == Move {
		op = r.ops[op].from[0]
	}
	if r.ops[op].Op != Compare || !r.hasTemps() {
		return compare, false
	}
	compare = r.ops[op].Inst
	compare.Args = [3]Value{r.operand(op, 0), r.operand(op, 1)}
	return compare, true
}

func (r *refiner) rewriteBranch(end *End) {
	if end.Kind != Branch || end.Cond > NotEqual || end.B != Const(end.A.Type, 0) {
		return
	}
	if compare, ok := r.comparisonFor(end.A); ok {
		if end.Cond == Equal {
			compare.Cond = compare.Cond.Not()
		}
		end.Cond, end.A, end.B = compare.Cond, compare.Args[0], compare.Args[1]
	}
}

func (r *refiner) rewrite(in *Inst) {
	for i, arg := range in.Args {
		if op := r.writerOf(arg); op != 0 && arg.Reg >= cpu.FirstTemp && r.ops[op].Op == Move && r.ops[op].Args[0].InReg &&
			r.ops[op].Type == arg.Type && r.intact(op, 0) {
			in.Args[i] = r.ops[op].Args[0]
		}
	}
	if !r.hasTemps() {
		return
	}
	switch in.Op {
	case Select:
		r.rewriteSelect(in)
	case Add:
		r.rewriteSum(in)
	case ShiftRight:
		r.rewriteIndex(in)
	case Or:
		r.rewriteRotation(in)
	case GetHalf:
		r.rewriteHalf(in)
	case Extend:
		if in.extendsWord() && in.Signed && r.isNarrow(in.Args[0]) {
			in.becomeMove()
		}
	}
}

// rewriteSelect repeats the comparison that a guest has left in a register, since the
// host can select by its flags.
func (r *refiner) rewriteSelect(in *Inst) {
	if in.Args[0].Reg >= cpu.FirstTemp {
		return
	}
	compare, ok := r.comparisonFor(in.Args[0])
	switch {
	case !ok:
	case in.Args[1] == Const(compare.Type, 1) && in.Args[2] == Const(compare.Type, 0):
		compare.Dst, compare.Unit = in.Dst, in.Unit
		*in = compare
	default:
		in.Args[0] = r.compute(compare)
	}
}

// rewriteHalf takes a single from the op that made it, and not from the double that holds it.
func (r *refiner) rewriteHalf(in *Inst) {
	for op := r.writerOf(in.Args[0]); r.ops[op].Op == SetHalf; op = r.ops[op].from[0] {
		if r.ops[op].Half == in.Half {
			in.Op, in.Half, in.Args[0] = Move, 0, r.operand(op, 1)
			return
		}
	}
}

// shiftCount returns the count if an op shifts a slot of type t by a constant, or else 0.
func (r *refiner) shiftCount(op opIndex, shift Op, t Type) uint64 {
	if in := &r.ops[op].Inst; in.Op == shift && in.Type == t && isConstantShift(in) {
		return in.Args[1].Const
	}
	return 0
}

// rewriteSum lets a sum scale an operand itself.
func (r *refiner) rewriteSum(in *Inst) {
	for i, arg := range in.Args[:2] {
		shift := r.writerOf(arg)
		if scale := r.shiftCount(shift, ShiftLeft, in.Type); 0 < scale && scale <= 3 && r.intact(shift, 0) {
			in.Op, in.Scale, in.Args = AddScaled, uint8(scale), [3]Value{in.Args[1-i], r.ops[shift].Args[0]}
			return
		}
	}
}

// rewriteIndex finds two shifts that clear the upper half of an index, and scale it.
func (r *refiner) rewriteIndex(in *Inst) {
	const half = 32
	left := r.writerOf(in.Args[0])
	if count := in.Args[1].Const; isConstantShift(in) && count < half && r.shiftCount(left, ShiftLeft, I64) == half && in.Type == I64 {
		index := r.compute(Inst{Op: Extend, Type: I64, Size: 4, Args: [3]Value{r.operand(left, 0)}})
		in.Op, in.Args = ShiftLeft, [3]Value{index, Const(I64, half-count)}
	}
}

// rewriteRotation finds the rotation of a word within an I64.
func (r *refiner) rewriteRotation(in *Inst) {
	for i, arg := range in.Args[:2] {
		high, right := r.writerOf(arg), r.writerOf(in.Args[1-i])
		left, low := r.ops[high].from[0], r.ops[right].from[0]
		up, down := r.shiftCount(left, ShiftLeft, I64), r.shiftCount(right, ShiftRight, I64)
		if up == 0 || down == 0 || up+down != 32 || !r.ops[high].extendsWord() || !r.ops[high].Signed ||
			!r.ops[low].extendsWord() || r.ops[low].Signed ||
			r.ops[left].Args[0] != r.ops[low].Args[0] || r.ops[left].from[0] != r.ops[low].from[0] {
			continue
		}
		word := r.compute(Inst{Op: Extend, Type: I32, Size: 4, Args: [3]Value{r.operand(left, 0)}})
		rotated := r.compute(Inst{Op: RotateRight, Type: I32, Args: [3]Value{word, Const(I32, down)}})
		in.Op, in.Size, in.Signed, in.Args = Extend, 4, true, [3]Value{rotated}
		return
	}
}
