package timing

import (
	"cmp"
	"math"

	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// predictor is a dynamic one. Most transfers are foreseen and teach it nothing. For those, code only finds its own
// token in the table settled; all others call a routine, which gives the transfer that token once it has settled.
type predictor struct {
	Predictor
	mostPenalty                  int
	fetchesAhead, marksStraddles bool
	btb                          btb
	// counters holds each counter's difference from CounterStart, bit by bit. All that share one share a cell of settled.
	counters, history table
	settled           table
	settledCells      int
	ras               ras
	// hidden is the address of a transfer that the branch before it has just hidden, or 0.
	hidden table

	// Each routine takes a transfer's address, a number of its own, and its miss.
	branches                  [2]*ir.Routine // the index of its counter
	hiding                    *ir.Routine    // likewise, with the next transfer's distance in the upper half
	jump, indirect, returning *ir.Routine    // nothing; its target; how that differs from the stack's, or itself if the stack empties
	branchless
}

// transfer is one way of a unit.
type transfer struct {
	*unit
	way    ir.Way
	target ir.Value
	miss   miss
	// hides: the transfer that follows has no prediction if this one has.
	hides bool
	// straddle is the cycles of one that a call tells the stack of, or that a return pays if it is told.
	straddle int
}

// miss is what follows if a dynamic predictor misses one way of a transfer.
type miss struct {
	cycles int
	drift  drift
	// ahead: fetching is so far ahead that a Redirect costs nothing, so that the BTB need not know the transfer.
	ahead bool
}

const aheadShift, causeShift = 11, 12

func (m miss) packed() ir.Value {
	return word(m.cycles | int(ir.Bit(m.ahead))<<aheadShift | int(m.drift.cause)<<causeShift | int(m.drift.distance)<<16)
}

const maxSettledCells = 512

func newPredictor(m *Model, t *tables) *predictor {
	config := m.Predictor
	p := &predictor{Predictor: config, fetchesAhead: m.Pipeline.FetchAhead, settledCells: min(cmp.Or(config.BHT, maxSettledCells), maxSettledCells)}
	p.marksStraddles = m.returnsPayStraddle()
	p.mostPenalty = int(m.Cycles[cpu.ClassBranch]) + max(p.Penalty, p.Inside, p.Late) + m.Pipeline.Straddle - 1
	if p.HistoryBits > 0 {
		p.settledCells = maxSettledCells
	}
	p.history, p.hidden, p.ras = t.add(1, 4), t.add(1, 4), newRAS(config, t)
	p.counters, p.settled, p.btb = t.add(p.BHT, 1), t.add(p.settledCells, 4), newBTB(p.BTB, t)
	for _, way := range []ir.Way{ir.Next, ir.Taken} {
		p.branches[way] = transferRoutine("branch", func(b *ir.Builder, pc, index, miss ir.Value) { p.resolveBranch(b, way, pc, index, miss) })
	}
	p.hiding = transferRoutine("hiding branch", p.resolveHiding)
	p.jump, p.indirect = transferRoutine("jump", p.resolveJump), transferRoutine("indirect", p.resolveIndirect)
	p.returning = transferRoutine("return", p.resolveReturn)
	p.branchless = p.newBranchless()
	for _, r := range [...]*ir.Routine{p.branches[ir.Next], p.branches[ir.Taken], p.hiding, p.indirect, p.drift} {
		r.Learns = true
	}
	return p
}

func transferRoutine(name string, body func(b *ir.Builder, pc, own, miss ir.Value)) *ir.Routine {
	return ir.NewRoutine(name, []ir.Type{ir.I32, ir.I32, ir.I32}, func(b *ir.Builder, arguments []ir.Value) {
		body(b, arguments[0], arguments[1], arguments[2])
	})
}

func (p *predictor) settledCell(b *ir.Builder, pc ir.Value) ir.Cell {
	return p.settled.at(with(b, ir.And, with(b, ir.ShiftRight, pc, 2), p.settledCells-1))
}

// token is not 0, and tells apart the ways or the targets of a transfer.
func token(b *ir.Builder, pc, which ir.Value) ir.Value {
	return b.Binary(ir.Xor, with(b, ir.Xor, with(b, ir.RotateRight, pc, 16), -1), which)
}

// wayMark takes the place of an address's lowest bit, which is 0.
func wayMark(way ir.Way) ir.Value { return word(int(way) << 16) }

// unsettled returns 0 if a transfer has a token in its cell.
func (p *predictor) unsettled(b *ir.Builder, pc, which ir.Value) ir.Value {
	wanted := token(b, pc, which)
	return b.Compare(ir.NotEqual, b.LoadTable(ir.I32, p.settledCell(b, pc)), wanted)
}

func (p *predictor) predict(b *ir.Builder, t transfer) {
	pc, miss := ir.Const(ir.I32, t.pc()), t.miss.packed()
	usesRAS := t.way == ir.Taken && p.RAS > 0 && !t.miss.drift.forgotten
	if usesRAS && t.hint == ir.Call {
		p.ras.push(b, ir.Const(ir.I32, t.to[ir.Next].pc|ir.Bit(t.straddle > 0)))
	}
	switch {
	case t.end == ir.Branch:
		p.predictBranch(b, t, pc, miss)
	case t.way == ir.Next:
	case t.end == ir.Jump:
		if p.BTB > 0 && !t.miss.ahead {
			b.CallIf(p.unsettled(b, pc, word(0)), p.jump, pc, word(0), miss)
		}
	case usesRAS && t.hint == ir.Return:
		p.predictReturn(b, t, pc, miss)
	case p.BTB > 0 && !p.PerFetch:
		p.resolveIndirectInLine(b, t, pc, low(b, t.target))
	default:
		target := low(b, t.target)
		b.CallIf(p.unsettled(b, pc, target), p.indirect, pc, target, miss)
	}
}

func (p *predictor) predictReturn(b *ir.Builder, t transfer, pc, miss ir.Value) {
	target := low(b, t.target)
	popped := p.ras.pop(b)
	if t.straddle > 0 {
		stall(b, cpu.FetchStalls, times(b, with(b, ir.And, popped, 1), t.straddle), t.straddle)
	}
	p.ras.noteReturn(b, t.pc())
	differs := p.differs(b, popped, target)
	learns, own := differs, differs
	if !t.miss.ahead {
		learns = b.Binary(ir.Or, differs, b.Binary(ir.Xor, b.LoadTable(ir.I32, p.settledCell(b, pc)), token(b, pc, word(0))))
	}
	if p.ras.empties {
		own = target
	}
	b.CallIf(learns, p.returning, pc, own, miss)
}

// differs returns 0 if an entry of the stack is a return's target.
func (p *predictor) differs(b *ir.Builder, entry, target ir.Value) ir.Value {
	return with(b, ir.And, b.Binary(ir.Xor, entry, target), ^int(ir.Bit(p.marksStraddles)))
}

// counterIndex returns that of a branch after a history.
func (p *predictor) counterIndex(b *ir.Builder, t transfer, history ir.Value) ir.Value {
	if p.HistoryHash == 0 {
		return with(b, ir.Xor, history, int(t.pc()>>2)&max(p.BHT-1, 0))
	}
	// As in Rocket, the hash changes the highest bits of an index by the address of the branch's last word. Here those bits are kept lowest.
	factor := int(math.Sqrt(3) / 2 * float64(int(1)<<p.HistoryBits))
	hash := with(b, ir.ShiftRight, with(b, ir.Mul, history, factor<<(32-p.HistoryBits)), 32-p.HistoryHash)
	last := int(t.to[ir.Next].pc-1) >> 2
	place := (last ^ last/p.BHT&3) & (p.BHT - 1) << p.HistoryHash
	return with(b, ir.Xor, hash, place%p.BHT|place/p.BHT)
}

// historyAfter adds an outcome. For a hash the latest is the highest, as in Rocket.
func (p *predictor) historyAfter(b *ir.Builder, history ir.Value, way ir.Way) ir.Value {
	if p.HistoryHash == 0 {
		return with(b, ir.And, b.AddScaled(word(int(way)), history, 1), 1<<p.HistoryBits-1)
	}
	return with(b, ir.Or, with(b, ir.ShiftRight, history, 1), int(way)<<(p.HistoryBits-1))
}

// lookUpCounter returns a branch's index and what its counter holds, and then advances the history. In that order the
// host needs no copy of it.
func (p *predictor) lookUpCounter(b *ir.Builder, t transfer) (index, counter ir.Value) {
	history := word(0)
	if p.HistoryBits > 0 {
		history = b.LoadTable(ir.I32, p.history.only())
	}
	index = p.counterIndex(b, t, history)
	counter = b.LoadTable(ir.I32, p.counters.at(index))
	if p.HistoryBits > 0 {
		b.StoreTable(p.history.only(), p.historyAfter(b, history, t.way))
	}
	return index, counter
}

func (p *predictor) predictBranch(b *ir.Builder, t transfer, pc, miss ir.Value) {
	way := t.way
	if p.HistoryBits == 0 && !p.branchesInLine() && !t.hides {
		b.CallIf(p.unsettled(b, pc, wayMark(way)), p.branches[way], pc, p.counterIndex(b, t, word(0)), miss)
		return
	}
	index, counter := p.lookUpCounter(b, t)
	if t.hides {
		b.CallIf(word(1), p.hiding, pc, with(b, ir.Or, index, len(t.bytes)<<16), miss)
		return
	}
	moves := with(b, ir.Xor, counter, p.saturated(way)^p.CounterStart)
	if p.branchesInLine() {
		p.resolveBranchInLine(b, t, pc, index, moves)
		return
	}
	if way == ir.Taken && p.BTB > 0 && !t.miss.ahead {
		moves = b.Binary(ir.Or, moves, b.Binary(ir.Xor, b.LoadTable(ir.I32, p.settledCell(b, pc)), token(b, pc, wayMark(way))))
	}
	b.CallIf(moves, p.branches[way], pc, index, miss)
}

func (p *predictor) saturated(way ir.Way) int { return int(way) * (1<<p.CounterBits - 1) }

// The methods below make the routines.

// resolveBranch returns 1 if a branch that is not taken was predicted to be, else 0.
func (p *predictor) resolveBranch(b *ir.Builder, way ir.Way, pc, index, miss ir.Value) (saysTaken ir.Value) {
	saysTaken, settles := word(1), word(int(way))
	if p.BHT > 0 {
		cell, saturated := p.counters.at(index), word(p.saturated(way))
		counter := with(b, ir.Xor, b.LoadTable(ir.I32, cell), p.CounterStart)
		saysTaken = with(b, ir.ShiftRight, counter, p.CounterBits-1)
		moved := b.Binary([...]ir.Op{ir.Sub, ir.Add}[way], counter, flag(b, ir.NotEqual, counter, saturated))
		b.StoreTable(cell, with(b, ir.Xor, moved, p.CounterStart))
		settles = flag(b, ir.Equal, moved, saturated)
	}
	if way == ir.Taken {
		p.resolveTaken(b, pc, saysTaken, miss)
	} else {
		if p.Redirect == 0 {
			saysTaken = b.Binary(ir.And, saysTaken, p.btb.holds(b, pc))
		}
		saysTaken = p.unlessHidden(b, pc, saysTaken)
		p.mispredictIf(b, pc, saysTaken, miss)
	}
	switch {
	case p.HistoryBits == 0:
		b.StoreTable(p.settledCell(b, pc), b.Binary(ir.Mul, token(b, pc, wayMark(way)), settles))
	case way == ir.Taken: // the token says only that the target is known
		b.StoreTable(p.settledCell(b, pc), token(b, pc, wayMark(way)))
	}
	return saysTaken
}

// resolveHiding hides nothing after a misprediction, since the next transfer is then fetched again.
func (p *predictor) resolveHiding(b *ir.Builder, pc, own, miss ir.Value) {
	wrong := p.resolveBranch(b, ir.Next, pc, with(b, ir.And, own, 1<<16-1), miss)
	b.If(b.Binary(ir.And, p.btb.holds(b, pc), with(b, ir.Xor, wrong, 1)), func() {
		next := b.Binary(ir.Add, pc, with(b, ir.ShiftRight, own, 16))
		b.StoreTable(p.hidden.only(), next)
		b.StoreTable(p.settledCell(b, next), word(0))
	})
}

// unlessHidden returns a prediction, or 0 if the transfer has had none.
func (p *predictor) unlessHidden(b *ir.Builder, pc, prediction ir.Value) ir.Value {
	if !p.PerFetch {
		return prediction
	}
	seen := flag(b, ir.NotEqual, b.LoadTable(ir.I32, p.hidden.only()), pc)
	b.StoreTable(p.hidden.only(), word(0))
	return b.Binary(ir.And, prediction, seen)
}

func (p *predictor) resolveJump(b *ir.Builder, pc, _, miss ir.Value) {
	p.resolveKnown(b, pc, word(0), miss)
}

func (p *predictor) resolveReturn(b *ir.Builder, pc, own, miss ir.Value) {
	if !p.ras.empties {
		p.resolveKnown(b, pc, own, miss)
		return
	}
	predicted := b.LoadTable(ir.I32, p.ras.popped.only())
	if p.BTB == 0 {
		p.resolveKnown(b, pc, p.differs(b, predicted, own), miss)
		return
	}
	target := func() ir.Cell { return p.btb.targets.at(p.btb.entry(b, pc)) }
	predicted = b.Select(predicted, predicted, b.Binary(ir.Mul, b.LoadTable(ir.I32, target()), p.btb.holds(b, pc)))
	p.resolveKnown(b, pc, p.differs(b, predicted, own), miss)
	b.If(p.btb.holds(b, pc), func() { b.StoreTable(target(), own) })
}

// resolveKnown is for a transfer whose target the decoder takes itself to know.
func (p *predictor) resolveKnown(b *ir.Builder, pc, differs, miss ir.Value) {
	p.resolveTaken(b, pc, flag(b, ir.Equal, differs, word(0)), miss)
	b.StoreTable(p.settledCell(b, pc), token(b, pc, word(0)))
}

func (p *predictor) resolveIndirect(b *ir.Builder, pc, target, miss ir.Value) {
	if p.BTB == 0 {
		p.mispredictIf(b, pc, word(1), miss)
		return
	}
	same := flag(b, ir.Equal, b.LoadTable(ir.I32, p.btb.targets.at(p.btb.entry(b, pc))), target)
	p.resolveTaken(b, pc, b.Binary(ir.And, same, p.btb.holds(b, pc)), miss)
	b.StoreTable(p.btb.targets.at(p.btb.entry(b, pc)), target)
	b.StoreTable(p.settledCell(b, pc), token(b, pc, target))
}

// resolveTaken charges a taken transfer, and has the BTB learn it. Right is 1 if all but the BTB have foreseen it, else 0.
func (p *predictor) resolveTaken(b *ir.Builder, pc, right, miss ir.Value) {
	unknown, right := with(b, ir.Xor, p.btb.holds(b, pc), 1), p.unlessHidden(b, pc, right)
	wrong := with(b, ir.Xor, right, 1)
	if p.Redirect == 0 {
		wrong = b.Binary(ir.Or, wrong, unknown)
	}
	if p.fetchesAhead {
		unknown = b.Binary(ir.And, unknown, with(b, ir.Xor, b.Binary(ir.And, right, with(b, ir.ShiftRight, miss, aheadShift)), 1))
	}
	p.mispredictIf(b, pc, wrong, miss)
	b.If(unknown, func() {
		stall(b, cpu.TransferStalls, times(b, right, p.Redirect), p.Redirect)
		p.insert(b, pc)
	})
}

func (p *predictor) insert(b *ir.Builder, pc ir.Value) {
	p.btb.insert(b, pc, func(displaced ir.Value) { b.StoreTable(p.settledCell(b, displaced), word(0)) })
}

// mispredictIf takes a wrong that is 1 or 0. The host could not predict it either, so it decides no jump if that can be helped.
func (p *predictor) mispredictIf(b *ir.Builder, pc, wrong, miss ir.Value) {
	b.Scoped(func() {
		stall(b, cpu.TransferStalls, b.Binary(ir.Mul, wrong, with(b, ir.And, miss, 1<<aheadShift-1)), p.mostPenalty)
		b.CountEvent(cpu.Mispredictions, wrong)
		p.driftIf(b, pc, wrong, miss)
	})
}

func (p *predictor) driftIf(b *ir.Builder, pc, wrong, miss ir.Value) {
	if p.RASRepair != Restored && p.RAS > 0 {
		cause := b.Binary(ir.Mul, wrong, with(b, ir.ShiftRight, b.ZeroExtend(ir.I32, 2, miss), causeShift))
		b.If(cause, func() { p.ras.drift(b, pc, cause, with(b, ir.ShiftRightSigned, miss, 16)) })
	}
}
