package closure

import (
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// shape names a specialised closure. The generator lists them with their bodies.
type shape uint8

// op is an op of the IR, or a block's end, in a specialised form. The operands are Reg[a]+j and Reg[b]+k.
type op struct {
	j, k uint64
	// index is that of the IR's op from which the program finishes if an access misses, or at a trap.
	index uint16

	shape   shape
	d, a, b cpu.Reg
	c       uint8 // a scale, or the slot that chooses between the operands
	// no is the result, or the way out, unless a comparison holds.
	no ir.Way
}

// step is an op as a specialised closure captures it.
type step struct {
	op
	// An access hits RAM if its first operand is below limit, and lies at that operand plus start.
	limit, start uint64
	program      *program
}

// appendSteps appends the steps of the whole block.
func (p *program) appendSteps(steps []step) []step {
	for i := range p.Insts {
		steps = append(steps, step{})
		last := len(steps) - 1
		p.describe(&steps[last], i)
		merged := last > 0 && p.mergeOnWord(&steps[last-1], &steps[last])
		if merged {
			steps = steps[:last]
		}
	}
	var end step
	if !p.End.Guard.InReg {
		end.op = p.lastOp()
	}
	end.index = uint16(len(p.Insts))
	return append(steps, end)
}

func withOperands(a, b ir.Value) op {
	slot := func(v ir.Value) cpu.Reg {
		if v.InReg {
			return v.Reg
		}
		return zero
	}
	return op{a: slot(a), j: a.Const, b: slot(b), k: b.Const}
}

// describe fills in the step for the op with an index.
func (p *program) describe(x *step, i int) {
	in := &p.Insts[i]
	x.op = withOperands(in.Args[0], in.Args[1])
	x.c = in.Scale
	switch {
	case in.Op == ir.CallRoutine:
		x.op = callOp(in)
	case in.Guard.InReg:
	case in.Op == ir.AddCycles:
		x.shape = addCycles
	case in.Op == ir.LoadTable || in.Op == ir.StoreTable || in.Op == ir.AddToTable:
		x.shape, x.j = tableShape(in), in.TableOffset(x.j)
	case in.Op == ir.Load && p.target.BigEndian && in.Size > 1:
		p.aim(x, in, p.target.Layout.Readable, swappedLoadShape(in))
	case in.Op == ir.Store && p.target.BigEndian:
		p.aim(x, in, p.target.Layout.Writable, [...]shape{1: store8, 2: storeSwapped16, 4: storeSwapped32, 8: general}[in.Size])
	case in.Op == ir.Load:
		p.aim(x, in, p.target.Layout.Readable, loadShape(in))
	case in.Op == ir.Store:
		p.aim(x, in, p.target.Layout.Writable, [...]shape{1: store8, 2: store16, 4: store32, 8: store64}[in.Size])
	case in.Op == ir.Move && in.Type == ir.I32:
		x.shape, x.k = addConst32, x.j
	case in.Op == ir.Move:
		x.shape = move
	case !in.Args[0].InReg && in.Op != ir.Sub && in.Op != ir.AddScaled:
	case in.Op == ir.Select:
		x.op = withOperands(in.Args[1], in.Args[2])
		x.shape, x.c = choose, uint8(in.Args[0].Reg)
	case in.Op == ir.Trap:
		x.shape = trap
	case in.Op == ir.FloatToBits || in.Op == ir.FloatFromBits && in.Type == ir.F64:
		x.shape = byWidth(in.Type, zeroExtend32, move)
	case in.Op == ir.FloatFromBits || in.Op == ir.GetHalf:
		x.shape, x.c = box, 32*in.Half
	case in.Op == ir.SetHalf:
		x.shape = [...]shape{setLowHalf, setHighHalf}[in.Half]
	case in.Type.IsFloat():
	case in.Op == ir.Extend:
		x.shape = extensionShape(in)
	case in.Op == ir.Compare:
		x.op = comparison(in.Cond, in.Args[0], in.Args[1], [...]shape{setEqual, setBelow, setLess32, setLess64})
	case in.Op == ir.Add && in.Args[1].IsConst() && in.Type == ir.I64:
		x.shape, x.j = move, x.k
	case in.Op == ir.Add && in.Args[1].IsConst():
		x.shape = addConst32
	default:
		x.shape = arithmeticShape(in)
	}
	x.d, x.index = in.Dst, uint16(i)
}

// callOp has a call's guard and its first argument for operands.
func callOp(in *ir.Inst) op {
	guard := in.Guard
	if !guard.InReg {
		guard = ir.Const(ir.I32, 1)
	}
	x := withOperands(guard, in.Args[0])
	x.shape = callIf
	return x
}

func tableShape(in *ir.Inst) shape {
	switch in.Op {
	case ir.LoadTable:
		return [...]shape{1: loadTable8, 2: loadTable16, 4: loadTable32, 8: loadTable64}[in.Size]
	case ir.StoreTable:
		return [...]shape{1: storeTable8, 2: storeTable16, 4: storeTable32, 8: storeTable64}[in.Size]
	}
	return [...]shape{4: addToTable32, 8: addToTable64}[in.Size]
}

// mergeOnWord makes x stand for y too, if y alone reads its result, and they work on a word within an I64.
func (p *program) mergeOnWord(x, y *step) (merged bool) {
	if x.d < cpu.FirstTemp || y.a != x.d || y.b == x.d {
		return false
	}
	both := x.op
	switch [2]shape{x.shape, y.shape} {
	case [2]shape{move, signExtend32}:
		both.shape, both.k = addWord, x.j
	case [2]shape{add64, signExtend32}:
		both.shape = addWord
	case [2]shape{sub64, signExtend32}:
		both.shape = subWord
	case [2]shape{mul64, signExtend32}:
		both.shape = mulWord
	case [2]shape{shiftLeft64, signExtend32}:
		both.shape = shiftLeftWord
	case [2]shape{zeroExtend32, shiftRight64}:
		both.shape, both.b, both.k = shiftRightWord, y.b, y.k
	}
	both.d = y.d
	merged = both.shape != x.shape && !p.ReadsAfter(int(y.index), x.d)
	if merged {
		x.op = both
	}
	return merged
}

// aim makes x an access to the RAM within.
func (p *program) aim(x *step, in *ir.Inst, within cpu.Range, s shape) {
	if uint64(in.Size) > within.Size() {
		return
	}
	x.shape = s
	x.j += uint64(in.Offset) - within.Start
	x.limit = within.Size() - uint64(in.Size) + 1
	x.start = within.Start - p.target.Layout.Readable.Start
}

func loadShape(in *ir.Inst) shape {
	switch {
	case in.Type == ir.F32:
		return loadBoxed
	case !in.Signed || in.Size == in.Type.Size():
		return [...]shape{1: load8, 2: load16, 4: load32, 8: load64}[in.Size]
	case in.Type == ir.I32:
		return [...]shape{1: loadSigned8To32, 2: loadSigned16To32}[in.Size]
	}
	return [...]shape{1: loadSigned8, 2: loadSigned16, 4: loadSigned32}[in.Size]
}

func swappedLoadShape(in *ir.Inst) shape {
	switch {
	case in.Type != ir.I32:
		return general
	case in.Size == 4:
		return loadSwapped32
	case in.Signed:
		return loadSwappedSigned16To32
	}
	return loadSwapped16
}

func byWidth(t ir.Type, narrow, wide shape) shape {
	if t == ir.I32 {
		return narrow
	}
	return wide
}

func arithmeticShape(in *ir.Inst) shape {
	switch t := in.Type; in.Op {
	case ir.Add:
		return byWidth(t, add32, add64)
	case ir.AddScaled:
		return byWidth(t, addScaled32, addScaled64)
	case ir.Sub:
		return byWidth(t, sub32, sub64)
	case ir.Mul:
		return byWidth(t, mul32, mul64)
	case ir.MulHighUnsigned:
		return byWidth(t, mulHighUnsigned32, general)
	case ir.And:
		return and
	case ir.Or:
		return or
	case ir.Xor:
		return xor
	case ir.ShiftLeft:
		return byWidth(t, shiftLeft32, shiftLeft64)
	case ir.ShiftRight:
		return byWidth(t, shiftRight32, shiftRight64)
	case ir.ShiftRightSigned:
		return byWidth(t, shiftRightSigned32, shiftRightSigned64)
	case ir.RotateRight:
		return byWidth(t, rotateRight32, rotateRight64)
	case ir.LeadingZeros:
		return byWidth(t, leadingZeros32, leadingZeros64)
	}
	return general
}

func extensionShape(in *ir.Inst) shape {
	switch {
	case !in.Signed || in.Size == in.Type.Size():
		return [...]shape{1: zeroExtend8, 2: zeroExtend16, 4: zeroExtend32, 8: move}[in.Size]
	case in.Type == ir.I32:
		return [...]shape{1: signExtend8To32, 2: signExtend16To32}[in.Size]
	}
	return [...]shape{1: signExtend8, 2: signExtend16, 4: signExtend32}[in.Size]
}

func (p *program) lastOp() op {
	end := &p.End
	switch end.Kind {
	case ir.Continue:
		return op{shape: leave, no: ir.Next}
	case ir.Jump:
		return op{shape: leave, no: ir.Taken}
	case ir.Indirect:
		return op{shape: leaveIndirect, a: end.A.Reg}
	case ir.Branch:
		return comparison(end.Cond, end.A, end.B, [...]shape{branchEqual, branchBelow, branchLess32, branchLess64})
	}
	return op{}
}

// comparison reduces the ten conditions to three. Its shapes are for equal, below, and
// less in either width.
func comparison(cond ir.Cond, a, b ir.Value, shapes [4]shape) op {
	x := withOperands(a, b)
	if base := cond &^ 1; base == ir.Greater || base == ir.Above {
		x, cond = withOperands(b, a), cond.Swapped()
	}
	if cond&1 != 0 {
		x.no, cond = ir.Taken, cond.Not()
	}
	switch cond {
	case ir.Equal:
		x.shape = shapes[0]
	case ir.Below:
		x.shape = shapes[1]
	default:
		x.shape = byWidth(a.Type, shapes[2], shapes[3])
	}
	return x
}
