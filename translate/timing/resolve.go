package timing

import (
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// These methods make the routines of a predictor, which run when a transfer has not settled.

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
