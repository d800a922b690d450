package timing

import (
	"slices"

	"github.com/coremesh/coremesh/translate/ir"
)

// pass must give a unit the same meaning in any block. There its operands may be constants, and
// its transfer may be decided, so the model goes by the unit alone.
type pass struct {
	ir.NoPass
	*Timer
	planner *planner
	// fetched is the line in which the previous unit of the block has ended.
	fetched uint64
	// charge is the one in hand, which would else be allocated.
	charge charge

	// The rest is of the open unit.
	unit       *unit
	filed      bool
	accesses   []access
	operations []operation
}

// access is a load or a store of the open unit.
type access struct {
	ir.Memory
	// source is the Base as the front end has named it, which it may overwrite.
	source ir.Value
	// happens is 0 if the access is skipped.
	happens ir.Value
	store   bool
}

func (p *pass) Before(b *ir.Builder) {
	p.planner.builder.Board = b.Board
	p.unit, p.filed = p.planner.running(place{b.PC(), b.Mode()}, b.Code())
	p.accesses, p.operations = p.accesses[:0], p.operations[:0]
	if p.caches.requests != nil {
		p.caches.requests.settleBefore(b, p.unit)
	}
}

func (p *pass) Access(b *ir.Builder, m ir.Memory, store bool) {
	a := access{m, m.Base, b.Condition(), store}
	switch n := len(p.accesses); {
	case p.leavesAlone(m.Base):
	case n > 0 && p.accesses[n-1].source == a.source:
		a.Base = p.accesses[n-1].Base // or a unit with many would run out of temporaries
	default:
		a.Base = b.Keep(m.Base)
	}
	p.accesses = append(p.accesses, a)
}

// leavesAlone reports whether a value is a guest register that the open unit does not write.
func (p *pass) leavesAlone(v ir.Value) bool {
	writes := func(in instruction) bool { return in.Writes.Has(v.Reg) }
	return v.InReg && int(v.Reg) < len(p.program.Arch.Registers) && !slices.ContainsFunc(p.unit.instructions, writes)
}

func (p *pass) After(b *ir.Builder) {
	end, _ := b.End()
	if end.Kind == ir.Fault || len(p.unit.instructions) == 0 {
		return
	}
	plan := p.planner.planFor(p.unit, p.filed)
	for way := range plan.ways {
		if plan.ways[way].cycles > 0 || ir.Way(way) == ir.Next {
			p.charge = plan.ways[way]
			p.chargeMemory(&p.charge, ir.Way(way))
			b.Charge(ir.Way(way), uint32(p.charge.cycles), &p.charge.events)
		}
	}
	p.timeFetch(b)
	for _, o := range p.operations {
		b.Scoped(func() { p.timeOperation(b, o, plan.hidden) })
	}
	for _, a := range p.accesses {
		b.Scoped(func() { p.timeAccess(b, a) })
	}
	if p.unit.transfers() {
		p.timeTransfer(b, plan)
	}
}

func (p *pass) timeTransfer(b *ir.Builder, plan *plan) {
	u := p.unit
	end, direct := b.End()
	target := ir.Const(b.Word(), direct)
	if end.Kind == ir.Indirect {
		target = end.A
	}
	for _, way := range []ir.Way{ir.Next, ir.Taken} {
		b.OnWay(way, func() {
			if way == ir.Taken && u.end == ir.Indirect && u.hint != ir.Return {
				p.checkStraddle(b, target)
			}
			if way == ir.Taken && u.end == ir.Indirect && p.caches.icache == nil {
				b.Scoped(func() { p.waitAtTarget(b, target) })
			}
			if p.predictor != nil && !p.staysInLine(u) {
				p.predictor.predict(b, transfer{u, way, target, plan.ways[way].miss, way == ir.Next && p.hidesNext(u), p.returnStraddle(u)})
			}
		})
	}
}

func (p *pass) returnStraddle(u *unit) int {
	switch {
	case !p.model.returnsPayStraddle():
	case u.hint == ir.Call:
		return p.planner.straddleAt(p.planner.after(u, ir.Next))
	case !p.model.buffered(u):
		return p.model.Pipeline.Straddle
	}
	return 0
}

// staysInLine reports whether a transfer leads to the fetch that would come next without it.
func (p *pass) staysInLine(u *unit) bool {
	m := &p.model
	return m.Predictor.PerFetch && u.end != ir.Indirect && u.hint == ir.Plain && m.endsFetch(u) && m.fetchOf(u.to[ir.Taken].pc) == m.fetchOf(u.to[ir.Next].pc)
}

// hidesNext reports whether a branch shares its prediction with the transfer after it.
func (p *pass) hidesNext(u *unit) bool {
	next := p.planner.after(u, ir.Next)
	return p.model.Predictor.PerFetch && !p.model.endsFetch(u) && next != nil && next.transfers()
}
