package region

import (
	"cmp"
	"slices"

	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

const (
	// maxUnits bounds a region, and with it the time to compile one.
	maxUnits = 3000
	// leastPart is the size below which a region is not cut short, so that a hot loop stays whole.
	leastPart = maxUnits / 4
	// guessedChance is given to a way that was only ever taken in native code. No profile gives this figure.
	guessedChance = 0.2501
)

// unknownChance marks a branch that has never run. No profile gives these figures.
var unknownChance = [2]float32{0.5, 0.499}

// grower builds a region's graph.
type grower struct {
	source Source
	room   int // units that the region can still take
}

// body is the blocks of one function.
type body struct {
	blocks map[uint64]*ir.Block
	starts []uint64 // in the order of discovery
	beyond []uint64 // those that come next, and are left out
	units  int
	// ways sums the profiles of all blocks that end in one branch, by its address.
	ways map[uint64][2]uint32
}

// staticWays lists the ways that stay within a function.
func staticWays(b *ir.Block) []ir.Way {
	switch {
	case b.End.Kind == ir.Branch || b.End.Kind == ir.Jump && b.End.Hint != ir.Call && b.End.Forks():
		return []ir.Way{ir.Next, ir.Taken}
	case b.End.Kind == ir.Continue || b.End.Kind == ir.Stop || b.End.Hint == ir.Call || b.End.Forks():
		return []ir.Way{ir.Next}
	case b.End.Kind == ir.Jump:
		return []ir.Way{ir.Taken}
	}
	return nil
}

// extent says how much of a function to take.
type extent uint8

const (
	// whatHasRun leaves out other code: when that gets hot the function is compiled again, with a profile.
	whatHasRun extent = iota
	// toPageEnd is for a function that is too large. Its regions end at the same places wherever they start,
	// or each would need successors of its own.
	toPageEnd
	// wholeLeaf gives nothing for a function that is none.
	wholeLeaf
)

// discover collects blocks from pc on, nearest first, until it has room units.
func (g *grower) discover(pc uint64, room int, extent extent) *body {
	f := &body{blocks: map[uint64]*ir.Block{}, ways: map[uint64][2]uint32{}}
	queue := []uint64{pc}
	for ; len(queue) > 0 && f.units <= room; queue = queue[1:] {
		pc := queue[0]
		if f.blocks[pc] != nil {
			continue
		}
		block := g.source.Block(pc)
		if block == nil {
			continue
		}
		if extent == wholeLeaf && !fitsLeaf(&block.End) {
			return nil
		}
		f.blocks[pc], f.starts, f.units = block, append(f.starts, pc), f.units+len(block.Units)
		ways, sum := g.source.Profile(pc).Ways, f.ways[block.LastUnit().PC]
		f.ways[block.LastUnit().PC] = [2]uint32{sum[0] + ways[0], sum[1] + ways[1]}
		for _, way := range staticWays(block) {
			to := block.Edges[way].PC
			certain := block.End.Kind == ir.Continue || block.End.Kind == ir.Jump && way == ir.Taken
			switch {
			case extent != wholeLeaf && !certain && ways[way] == 0 && g.source.Profile(to).Runs == 0:
			case extent == toPageEnd && f.units > leastPart && cpu.CrossesPage(pc, to):
				f.beyond = append(f.beyond, to)
			default:
				queue = append(queue, to)
			}
		}
	}
	f.beyond = slices.DeleteFunc(append(f.beyond, queue...), func(pc uint64) bool { return f.blocks[pc] != nil })
	return f
}

// nodes makes and links a function's nodes. Basic blocks overlap where one runs
// into the start of another; here the first is cut short, or every loop would have
// a second way in.
func (g *grower) nodes(f *body) []*Node {
	byStart := make(map[uint64]*Node, len(f.starts))
	nodes := make([]*Node, len(f.starts))
	for i, pc := range f.starts {
		profile := g.source.Profile(pc)
		n := &Node{Block: f.blocks[pc], Cramped: profile.Cramped, sought: profile.Sought, runs: profile.Runs}
		for _, unit := range n.Units[1:] {
			if f.blocks[unit.PC] != nil {
				n.Block = cmp.Or(g.source.Prefix(pc, unit.PC), n.Block)
				break
			}
		}
		nodes[i], byStart[pc] = n, n
	}
	for _, n := range nodes {
		n.Calls = n.End.Hint == ir.Call
		if n.End.Kind == ir.Indirect && n.End.Hint != ir.Return && !g.source.Profile(n.PC()).Steady {
			n.Share = 0.5
		}
		for _, way := range staticWays(n.Block) {
			n.To[way], n.Chance[way] = byStart[n.Edges[way].PC], 1
		}
		if n.End.Kind == ir.Branch {
			n.Chance = g.chances(n, f.ways[n.LastUnit().PC])
		}
	}
	return nodes
}

func (g *grower) chances(n *Node, ways [2]uint32) (chance [2]float32) {
	total := ways[0] + ways[1]
	if total == 0 {
		return unknownChance
	}
	for way, count := range ways {
		if count == 0 && g.source.Profile(n.Edges[way].PC).Runs >= total {
			chance[way], chance[1-way] = guessedChance, 1-guessedChance
			return chance
		}
		chance[way] = float32(count) / float32(total)
	}
	return chance
}

// function returns the first node of the function at pc, with small callees inlined, and its own blocks.
func (g *grower) function(pc uint64) (first *Node, f *body) {
	f = g.discover(pc, g.room, whatHasRun)
	if len(f.beyond) > 0 {
		f = g.discover(pc, g.room, toPageEnd)
	}
	g.room -= f.units
	nodes := g.nodes(f)
	g.inlineCalls(nodes)
	return nodes[0], f
}
