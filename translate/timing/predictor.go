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
