package ssa

import (
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/internal/pool"
	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/region"
)

// Func is a region, or a routine, in SSA form. It lasts until its Builder makes the next.
type Func struct {
	*Config
	// Blocks are in an order in which only an edge that closes a loop goes back.
	Blocks []*Block
	// Values bounds the IDs.
	Values int32

	values   pool.Pool[Value]
	blocks   pool.Pool[Block]
	exits    pool.Pool[Exit]
	lists    pool.Pool[*Value]
	edges    pool.Pool[*Block]
	bindings pool.Pool[Binding]
	dominators
	checker   checker
	scheduler scheduler
}

// Ending says how a block ends.
type Ending uint8

const (
	Jumps  Ending = iota // to Succs[0], with Out for its Params
	Forks                // to Succs[0] if its last value, a Branch, holds. Each successor has no other predecessor.
	Exits                // by its Exit
	Leaves               // for the code at its Exit's PC or target, with the slots where the convention has them
	Ends                 // a routine
)

// Block is straight-line code.
type Block struct {
	Index  int
	Params []*Value
	Values []*Value

	Ending       Ending
	Preds, Succs []*Block
	Out          []*Value
	Exit         *Exit
	// Hint says whether a block that Leaves does so by a call or a return. A call comes back to After, if
	// that is not nil. No value lives across it.
	Hint  ir.Hint
	After *Block
	// Straight indexes the successor that should follow in line.
	Straight int

	// Entry, if there is one, lets a core come in at the block's start.
	Entry *Entry
	// Written holds the slots whose homes may be stale at the start. The homes of all others must be left alone.
	Written SlotSet

	// Node is the first whose ops the block holds, or nil if it only stands for an edge.
	Node *region.Node
	Loop *region.Loop
	// Heads marks a loop's header. Its first predecessor is the only way in, and ends in a TestCounter.
	Heads bool
	Cold  bool
	// Weight estimates how often the block runs.
	Weight float32

	dominator *Block // nil where no value comes in but by Params
	depth     int
}

// lastOfLoop returns the index of the last block in a header's loop.
func (b *Block) lastOfLoop() (last int) {
	last = b.Index
	for _, latch := range b.Preds {
		last = max(last, latch.Index)
	}
	return last
}

// BlocksOfLoop returns those from a header to the last in its loop.
func (f *Func) BlocksOfLoop(header *Block) []*Block {
	return f.Blocks[header.Index : header.lastOfLoop()+1]
}

func hasEntry(b *Block) bool { return b.Entry != nil }

// SettlesSlots reports whether the block's own code puts the slots of its Exit in their places. For an exit
// that is taken as a rule, such as to a device, that is quicker than a table.
func (b *Block) SettlesSlots() bool { return b.Ending == Leaves || b.Ending == Exits && !b.Cold }

// Cause says why code exits.
type Cause uint8

const (
	// Arrived: control reached PC, and either no code is linked there or the slice is over.
	Arrived Cause = iota
	// Declined: closures must run the unit at PC.
	Declined
	// Misspeculated is Declined by a check that covered more than it had to.
	Misspeculated
	// Overreached is that before a loop, by a check of all that the loop could reach within a slice.
	Overreached
)

// Binding says that a slot has a value.
type Binding struct {
	Slot  cpu.Reg
	Value *Value
}

// Exit is the guest's state at a way out.
type Exit struct {
	// PC means nothing if Indirect: TargetSlot is then among the Slots.
	PC       uint64
	Indirect bool
	// Work is done beyond all that Advance has counted.
	Work  Work
	Cause Cause
	// Checkpoint: the last thing done was a transfer at which a deadline acts.
	Checkpoint bool
	// Inside tells that PC is still in the region's own function.
	Inside bool
	// Slots holds those whose homes may be stale. Before Prune, a later binding overrides an earlier.
	Slots []Binding
	// Needs holds the values that the Slots are, or are computed from. Schedule finds them.
	Needs []*Value
}

// Entry is the guest's state at a way in.
type Entry struct {
	PC uint64
	// A Gate takes the pinned slots as Params, and assumes only the invariants. Other regions can use it.
	Gate bool
	// Otherwise Slots holds all that have values, and Facts what is assumed of them.
	Slots []Binding
	Facts []Fact
}

// Fact says that a slot's value lies in an interval.
type Fact struct {
	Interval
	Slot cpu.Reg
}

// InstructionBits is the width of the lower field of a count that holds both cycles and instructions.
const InstructionBits = 22

// Work is what a stretch of code adds to a core's counts.
type Work struct {
	Count  int64
	Events *cpu.Tally
}

func workTo(p ir.Point) Work {
	return Work{int64(p.Cycles)<<InstructionBits + int64(p.Instructions), p.Events}
}

// Plus returns the sum.
func (w Work) Plus(other Work) Work { return Work{w.Count + other.Count, w.Events.Plus(other.Events)} }

// Minus returns the difference.
func (w Work) Minus(other Work) Work {
	return Work{w.Count - other.Count, w.Events.Minus(other.Events)}
}

func (f *Func) reset() {
	f.Blocks, f.Values, f.path = f.Blocks[:0], 0, f.path[:0]
	f.values.Reset()
	f.blocks.Reset()
	f.exits.Reset()
	f.lists.Reset()
	f.edges.Reset()
	f.bindings.Reset()
}

func (f *Func) newValue(s Shape) *Value {
	v := f.values.New()
	v.Shape, v.ID, v.Slot, v.Own = s, f.Values, NoSlot, NoSlot
	f.Values++
	return v
}

func (f *Func) constant(bits uint64) *Value {
	v := f.newValue(Shape{Op: Const, Type: ir.I64})
	v.Const, v.Range = bits, Exactly(bits)
	return v
}

func (f *Func) add(b *Block, v *Value) {
	v.Block, b.Values = b, f.lists.Append(b.Values, v)
}

func (f *Func) copyExit(e *Exit) *Exit {
	twin := f.exits.New()
	*twin = *e
	return twin
}

// dominators answers whether a block lies on every way to the one that a pass is at.
type dominators struct{ path []*Block }

func (d *dominators) moveTo(b *Block) {
	known := len(d.path)
	for len(d.path) <= b.depth {
		d.path = append(d.path, nil)
	}
	d.path = d.path[:b.depth+1]
	for ; b != nil && (b.depth >= known || d.path[b.depth] != b); b = b.dominator {
		d.path[b.depth] = b
	}
}

func (d *dominators) dominates(b *Block) bool { return b.depth < len(d.path) && d.path[b.depth] == b }

func (b *Block) setDominator(dominator *Block) {
	b.dominator = dominator
	if dominator != nil {
		b.depth = dominator.depth + 1
	}
}

func commonDominator(a, b *Block) *Block {
	for a != b && a != nil && b != nil {
		if a.depth > b.depth {
			a = a.dominator
		} else {
			b = b.dominator
		}
	}
	if a != b {
		return nil
	}
	return a
}
