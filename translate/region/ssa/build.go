package ssa

import (
	"slices"

	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/region"
)

// Config is what all code for one program has in common.
type Config struct {
	Target ir.Target
	Word   ir.Type
	// Pinned slots are in host registers between regions.
	Pinned []cpu.Reg
	// Invariants hold between regions. Code that would break one exits.
	Invariants []Fact
	// Slice bounds the cycles for which code runs after it is entered.
	Slice int64
	// Supports reports whether the host has code for an op. Closures run the others.
	Supports func(*ir.Inst) bool
	// Selector may be nil.
	Selector Selector
	// Unchanging returns the bytes from an address on if they are the same for ever, or else nil.
	Unchanging func(address uint64) []byte
}

// position is the end of a block that is being built.
type position struct {
	block *Block // nil where no core can come
	slots
	// untested is the most cycles since the last test of the counter.
	untested uint32
}

// Builder makes one Func after another, in the same memory.
type Builder struct {
	f Func
	slotTable
	region    *region.Region
	speculate bool
	// arrivals holds the forward edges into each node, and loops what the others need.
	arrivals [][]position
	loops    []loopHead
	// guesses says which guesses at loops' Params have proved wrong.
	guesses guesses

	position
	log        []Binding // the written slots, or nil
	temps      [256 - int(cpu.FirstTemp)]*Value
	node       *region.Node
	unit       ir.Point
	inst       *ir.Inst
	runway     runway
	inlinedOps int
	// comparesNaNs says that some comparison has no exit for them.
	comparesNaNs bool
	// barrier is the first ID since the latest place at which a core may come in.
	barrier int32
}

// NewBuilder returns a builder for one program.
func NewBuilder(config *Config) *Builder { return &Builder{f: Func{Config: config}} }

// Build returns a region in SSA form. Its accesses have no checks yet. If it may speculate, it may exit for
// what is only unusual.
func (b *Builder) Build(r *region.Region, speculate bool) *Func {
	b.region, b.speculate = r, speculate
	b.fill(r, b.f.Config)
	b.guesses.reset(len(r.Nodes))
	for b.buildOnce(); b.guesses.failed; b.buildOnce() {
		b.guesses.retry()
	}
	return &b.f
}

func (b *Builder) buildOnce() {
	nodes := b.region.Nodes
	b.f.reset()
	b.barrier, b.node, b.inst, b.comparesNaNs, b.runway = 0, nodes[0], nil, false, runway{}
	b.arrivals = slices.Grow(b.arrivals[:0], len(nodes))[:len(nodes)]
	for i := range b.arrivals {
		b.arrivals[i] = b.arrivals[i][:0]
	}
	b.loops = append(b.loops[:0], make([]loopHead, len(nodes))...)
	b.inlinedOps = 0
	b.openGate(nodes[0].PC(), 1)
	b.arrivals[0] = append(b.arrivals[0], b.position)
	for _, n := range nodes {
		if len(b.arrivals[n.Index]) > 0 {
			b.buildNode(n)
		}
	}
	b.finish()
}

// finish leaves each block at the last of the places that it was listed at.
func (b *Builder) finish() {
	kept := b.f.Blocks[:0]
	for i, block := range b.f.Blocks {
		if block.Index == i {
			block.Index, kept = len(kept), append(kept, block)
		}
	}
	b.f.Blocks = kept
}

func (b *Builder) buildNode(n *region.Node) {
	b.node, b.unit, b.inst = n, n.Units[0], nil
	b.merge(b.arrivals[n.Index])
	b.block.Cold = n.Cold
	if b.block.Node == nil && n.Heads() {
		b.block.Loop = n.Loop.Outer
	} else if b.block.Node == nil {
		b.block.Loop = n.Loop
	}
	b.assume()
	if n.Resumes != nil || n.Heads() {
		b.readFlags()
		b.fetched.enterLoop(n)
	}
	if n.Resumes != nil {
		b.openEntry(n.Resumes)
	}
	if n.Heads() {
		b.narrowLimits(n.Loop)
	}
	if n.Heads() || n.Hidden > 0 && b.untested+n.Hidden > region.Margin {
		b.testCounter(b.exit(Arrived, b.unit))
	}
	if n.Heads() {
		b.openLoop()
	}
	if b.block.Node == nil {
		b.block.Node = n
	}
	for i := 0; i < len(n.Insts) && b.block != nil; i++ {
		in := &n.Insts[i]
		b.unit, b.inst = n.Units[in.Unit], in
		b.untested += in.MostCycles()
		if b.holdsFlags && b.disturbsFlags(in) {
			b.readFlags()
		}
		b.lowerGuarded(in)
	}
	b.unit, b.inst = n.LastUnit(), nil
	if b.block != nil {
		b.lowerEnd()
	}
}

func (b *Builder) newBlock(dominator *Block, weight float32) *Block {
	block := b.f.blocks.New()
	block.setDominator(dominator)
	block.Loop, block.Cold, block.Weight, block.Written = b.node.Loop, b.node.Cold, weight, b.written
	b.enlist(block)
	return block
}

func (b *Builder) enlist(block *Block) {
	block.Index, b.f.Blocks = len(b.f.Blocks), append(b.f.Blocks, block)
}

func (b *Builder) link(from, to *Block) {
	from.Succs, to.Preds = b.f.edges.Append(from.Succs, to), b.f.edges.Append(to.Preds, from)
}

func (b *Builder) resume(at position) {
	b.position, b.log = at, nil
	b.f.moveTo(at.block)
}

func (b *Builder) emit(s Shape, args [4]*Value) *Value {
	v := b.f.newValue(s)
	v.Args, v.Inst, v.PC, v.Written = args, b.inst, b.unit.PC, b.written
	if s.Type != ir.Void {
		v.Range = v.outcomeBy(func(arg *Value) Interval { return arg.Range })
	}
	b.f.add(b.block, v)
	return v
}

// outcomeBy returns what the value can be, given what its operands can.
func (v *Value) outcomeBy(rangeOf func(*Value) Interval) Interval {
	operands := v.Args[:2]
	if v.Op == ir.Select {
		operands = v.Args[2:]
	}
	var ranges [2]Interval
	for i, arg := range operands {
		if arg != nil {
			ranges[i] = rangeOf(arg)
		}
	}
	return v.outcome(ranges[0], ranges[1])
}

// exit returns a way out at a point of the node, with the slots as they are now.
func (b *Builder) exit(cause Cause, at ir.Point) *Exit {
	e := b.f.exits.New()
	e.PC, e.Work, e.Cause, e.Slots, e.Inside = at.PC, workTo(at), cause, b.snapshot(), !b.node.Inlined
	return e
}

// decline returns an exit that leaves the current unit to closures.
func (b *Builder) decline() *Exit { return b.exit(Declined, b.unit) }

func (b *Builder) close(ending Ending, exit *Exit) {
	b.block.Ending, b.block.Exit, b.block = ending, exit, nil
}

func (b *Builder) testCounter(exit *Exit) {
	b.emit(Shape{Op: TestCounter}, [4]*Value{}).Exit = exit
	b.untested = 0
}

// leastShare is given to a way that has never been taken.
const leastShare = 0.001

// fork ends the block in a branch, and returns where each way begins: first that for a condition that holds.
func (b *Builder) fork(c condition, chance float32) (ways [2]position) {
	from := b.block
	b.emit(c.shape(Branch, ir.Void), [4]*Value{c.x, c.y})
	from.Ending = Forks
	for i, share := range [2]float32{chance, 1 - chance} {
		ways[i] = position{b.newBlock(from, from.Weight*max(share, leastShare)), b.slots, b.untested}
		ways[i].block.Cold = from.Cold
		b.link(from, ways[i].block)
	}
	ways[1].values = b.f.lists.Copy(b.values)
	return ways
}

// when builds what body does only if a condition holds. The temporary in result, if any, outlives it.
func (b *Builder) when(c condition, chance float32, result *ir.Inst, body func()) {
	from := b.block
	ways := b.fork(c, chance)
	ways[0].block.Node = b.node
	if chance < 0.5 {
		from.Straight, ways[0].block.Cold = 1, true
	}
	b.resume(ways[0])
	body()
	var defined *Value
	if result != nil && b.block != nil {
		defined = b.temps[result.Dst-cpu.FirstTemp]
	}
	if b.block == nil {
		b.merge(ways[1:])
	} else {
		ways[0] = b.position
		b.merge(ways[:])
	}
	b.block.Cold, b.block.Node = from.Cold, b.node
	if result == nil {
		return
	}
	zero := b.f.constant(0)
	if defined == nil {
		defined = zero
		if result.Type.IsFloat() {
			defined = b.emit(Shape{Op: ir.FloatFromBits, Type: result.Type}, [4]*Value{zero})
		}
	} else {
		param := b.addParam(b.f.newValue(Shape{Op: Param, Type: result.Type}))
		param.Range = defined.Range.or(zero.Range)
		b.hand(ways[0].block, defined)
		b.hand(ways[1].block, zero)
		defined = param
	}
	b.write(result.Dst, defined)
}
