package timing

import (
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// Counters of one bit and indirect jumps are wrong so often that the host would miss its jump to a routine. So their
// outcome is computed in line, and their token says only that the BTB knows them.

// branchless holds the routines that this leaves.
type branchless struct {
	// Each takes a transfer's address. The second argument of learnBranch is 1 if its counter was wrong, and the third of drift is its miss.
	learnBranch, learnIndirect, drift *ir.Routine
	// flips take the index of a counter, 1 if that is wrong for their way and else 0, and the cycles of a miss.
	flips [2]*ir.Routine
}

func (p *predictor) newBranchless() branchless {
	return branchless{
		flips: [2]*ir.Routine{p.newFlip(ir.Next), p.newFlip(ir.Taken)},
		learnBranch: transferRoutine("learn branch", func(b *ir.Builder, pc, wrong, _ ir.Value) {
			p.learn(b, pc, func() { stall(b, cpu.TransferStalls, times(b, with(b, ir.Xor, wrong, 1), p.Redirect), p.Redirect) })
		}),
		learnIndirect: transferRoutine("learn indirect", func(b *ir.Builder, pc, _, _ ir.Value) {
			p.learn(b, pc, func() { b.StoreTable(p.btb.targets.at(p.btb.entry(b, pc)), word(0)) })
		}),
		drift: transferRoutine("drift", func(b *ir.Builder, pc, _, miss ir.Value) { p.driftIf(b, pc, word(1), miss) }),
	}
}

func (p *predictor) newFlip(way ir.Way) *ir.Routine {
	r := transferRoutine("flip", func(b *ir.Builder, index, wrong, cycles ir.Value) {
		b.StoreTable(p.counters.at(index), word(int(way)^p.CounterStart))
		b.CountEvent(cpu.Mispredictions, wrong)
		stall(b, cpu.TransferStalls, b.Binary(ir.Mul, wrong, cycles), p.mostPenalty)
	})
	r.Idles = true
	return r
}

// learn puts a transfer into the BTB, and then calls added, unless it was there.
func (p *predictor) learn(b *ir.Builder, pc ir.Value, added func()) {
	b.If(with(b, ir.Xor, p.btb.holds(b, pc), 1), func() {
		p.insert(b, pc)
		added()
	})
	b.StoreTable(p.settledCell(b, pc), token(b, pc, word(0)))
}

// branchesInLine reports whether a branch's counter alone says if it is foreseen.
func (p *predictor) branchesInLine() bool {
	return p.CounterBits == 1 && p.BHT > 0 && !p.PerFetch && (p.Redirect > 0 || p.BTB == 0)
}

func (p *predictor) resolveBranchInLine(b *ir.Builder, t transfer, pc, index, wrong ir.Value) {
	b.CallIf(wrong, p.flips[t.way], index, wrong, word(t.miss.cycles))
	p.driftInLine(b, t, pc, wrong)
	if t.way == ir.Taken && p.BTB > 0 && !t.miss.ahead {
		b.CallIf(p.unsettled(b, pc, word(0)), p.learnBranch, pc, wrong)
	}
}

func (p *predictor) resolveIndirectInLine(b *ir.Builder, t transfer, pc, target ir.Value) {
	b.CallIf(p.unsettled(b, pc, word(0)), p.learnIndirect, pc)
	last := p.btb.targets.at(p.btb.entry(b, pc))
	predicted := b.LoadTable(ir.I32, last)
	wrong := flag(b, ir.NotEqual, predicted, target)
	b.StoreTable(last, target)
	b.CountEvent(cpu.Mispredictions, wrong)
	stall(b, cpu.TransferStalls, times(b, wrong, t.miss.cycles), t.miss.cycles)
	p.driftInLine(b, t, pc, wrong)
	if p.ras.empties && p.RAS > 0 && t.hint == ir.Call {
		b.CallIf(b.Binary(ir.And, wrong, p.ras.straysAt(b, predicted)), p.drift, pc, word(0), miss{drift: drift{cause: strayReturn}}.packed())
	}
}

func (p *predictor) driftInLine(b *ir.Builder, t transfer, pc, wrong ir.Value) {
	if t.miss.drift.cause != noDrift {
		b.CallIf(wrong, p.drift, pc, word(0), t.miss.packed())
	}
}
