package ssa

import (
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/region"
)

func (b *Builder) newParam(slot cpu.Reg) *Value { return b.addParam(b.unknown(Param, slot)) }

func (b *Builder) addParam(v *Value) *Value {
	v.Block, v.Index, v.PC = b.block, uint8(len(b.block.Params)), b.unit.PC
	b.block.Params = b.f.lists.Append(b.block.Params, v)
	return v
}

// hand gives the next Param of a block's successor its value.
func (b *Builder) hand(from *Block, v *Value) { from.Out = b.f.lists.Append(from.Out, v) }

// form is what all values of a slot at a join have in common. If it is an op that changes none of
// them, it is applied after the join and not before, where it can be bypassed or deferred.
type form struct {
	op ir.Op // Extend, Canonical, or Move for none
	t  ir.Type
	// word: the values are extended words.
	word bool
}

func formOf(v *Value) form {
	switch {
	case v.isWordExtension():
		return form{ir.Extend, ir.I64, true}
	case v.is(Canonical):
		return form{Canonical, v.Type, false}
	}
	return form{}
}

func (f form) fits(v *Value) bool {
	if f.op == Canonical {
		return v.Type == f.t && (v.is(Canonical) || v.is(ir.FloatMulAdd) && v.SeeksNaN)
	}
	return !f.word || v.Range.isWord()
}

func (f form) strip(v *Value) *Value {
	if f.op != ir.Move && formOf(v) == f {
		return v.Args[0]
	}
	return v
}

func (b *Builder) apply(f form, v *Value) *Value {
	switch f.op {
	case ir.Extend:
		return b.extend(ir.I64, 4, true, v)
	case Canonical:
		return b.pure(Shape{Op: Canonical, Type: f.t}, [4]*Value{v})
	}
	return v
}

// merge goes on where some forward edges meet.
func (b *Builder) merge(edges []position) {
	if len(edges) == 1 {
		// The block moves to this node's place, unless edges may have gone back to it.
		b.resume(edges[0])
		if !b.block.Heads {
			b.enlist(b.block)
		}
		return
	}
	joined := position{slots: slots{values: b.f.lists.Take(len(b.list)), fetched: edges[0].fetched}}
	dominator, weight := edges[0].block, float32(0)
	for i := range edges {
		e := &edges[i]
		dominator, weight = commonDominator(dominator, e.block), weight+e.block.Weight
		joined.untested = max(joined.untested, e.untested)
		joined.written.AddAll(e.written)
		joined.fetched.meet(&e.fetched)
		joined.holdsFlags = joined.holdsFlags || e.holdsFlags
	}
	b.slots = joined.slots
	joined.block = b.newBlock(dominator, weight)
	for i := range edges {
		b.link(edges[i].block, joined.block)
	}
	b.resume(joined)
	for i := range b.values {
		first := edges[0].values[i]
		agreed := true
		for j := range edges[1:] {
			agreed = agreed && same(edges[j+1].values[i], first)
		}
		if agreed {
			b.values[i] = first
		} else if slot := b.list[i]; b.written.Has(slot) {
			b.values[i] = b.mergeSlot(slot, edges)
		}
	}
}

func (b *Builder) mergeSlot(slot cpu.Reg, edges []position) *Value {
	var shared form
	for i := range edges {
		if own := formOf(b.valueIn(&edges[i], slot)); own != (form{}) {
			shared = own
		}
	}
	for i := range edges {
		if !shared.fits(b.valueIn(&edges[i], slot)) {
			shared = form{}
		}
	}
	param := b.newParam(slot)
	for i := range edges {
		v := shared.strip(b.valueIn(&edges[i], slot))
		b.hand(edges[i].block, v)
		if i == 0 {
			param.Range = v.Range
		}
		param.Range = param.Range.or(v.Range)
	}
	return b.apply(shared, param)
}

// loopHead is what an edge that closes a loop must supply.
type loopHead struct {
	block *Block
	forms []form // by Param
}

// guesses records which slots have not kept their forms round a loop. The region is then built again.
type guesses struct {
	wrong  []SlotSet // by header
	failed bool
	// setsFlags says that the region writes the floating-point flags, which it is guessed not to.
	setsFlags bool
	// needsAllWays says that a loop is entered only past its header, which a way that is never taken must then reach.
	needsAllWays bool
	retries      int
}

// maxRetries is how often that may happen before no more is guessed.
const maxRetries = 2

func (g *guesses) reset(nodes int) {
	*g = guesses{wrong: append(g.wrong[:0], make([]SlotSet, nodes)...)}
}

func (g *guesses) retry() { g.failed, g.retries = false, g.retries+1 }

// loopWeight is the guessed number of a loop's turns.
const loopWeight = 8

// openLoop ends the block before a loop, and starts its header.
func (b *Builder) openLoop() {
	n, loop := b.node, b.node.Loop
	// Values neither survive a call nor come in by a second way, so all that are not at home need Params.
	renews := loop.Calls || loop.Tangled
	varies := b.varying(loop)
	for _, slot := range b.list {
		if varies.Has(slot) || !renews && loop.Used.Has(slot) {
			b.valueIn(&b.position, slot)
		}
	}
	before, dominator := b.position, b.block
	if renews {
		dominator = nil
	}
	b.values = b.f.lists.Copy(b.values)
	b.written.AddAll(varies)
	b.resume(position{block: b.newBlock(dominator, before.block.Weight*loopWeight), slots: b.slots})
	b.link(before.block, b.block)
	b.block.Heads = true

	head := &b.loops[n.Index]
	head.block = b.block
	extended, wide := b.wordWrites(loop)
	for i, slot := range b.list {
		first := before.values[i]
		if !varies.Has(slot) {
			if renews {
				b.values[i] = nil
			}
			continue
		}
		var guess form
		switch {
		case renews || b.guesses.retries >= maxRetries || b.guesses.wrong[n.Index].Has(slot):
		case n.Resumes == nil && formOf(first) != form{}:
			guess = formOf(first)
		case b.types[slot] != ir.I64 || !first.Range.isWord() || wide.Has(slot):
		case extended.Has(slot):
			guess = form{ir.Extend, ir.I64, true}
		case n.Resumes == nil && !first.IsConst():
			guess.word = true
		}
		param := b.newParam(slot)
		switch {
		case guess.op == Canonical && guess.t == ir.F32:
			param.Range = boxed()
		case guess == form{word: true}:
			param.Range = signedOf(4)
		case loop.Calls && !loop.Tangled && !loop.Written.Has(slot) && b.invariant(slot).Holds(first.Range):
			param.Range = b.invariant(slot)
		}
		b.hand(before.block, guess.strip(first))
		head.forms, b.values[i] = append(head.forms, guess), b.apply(guess, param)
	}
}

// varying returns the slots that need Params at a loop's header.
func (b *Builder) varying(loop *region.Loop) (varies SlotSet) {
	if loop.Tangled {
		return b.changed
	}
	copy(varies[:], loop.Written[:])
	if loop.Calls {
		varies.AddAll(b.written)
	}
	return varies
}

// closeLoop ends the block with a jump back to a header.
func (b *Builder) closeLoop(header *region.Node) {
	head := &b.loops[header.Index]
	for i, param := range head.block.Params {
		v := b.valueIn(&b.position, param.Own)
		if !head.forms[i].fits(v) {
			b.guesses.wrong[header.Index].add(param.Own)
			b.guesses.failed = true
		}
		b.hand(b.block, head.forms[i].strip(v))
	}
	b.link(b.block, head.block)
	b.close(Jumps, nil)
}
