package region

import (
	"slices"

	"github.com/coremesh/coremesh/translate/ir"
)

const (
	// maxLeafUnits bounds a function that calls nothing, and is inlined whole.
	maxLeafUnits = 80
	// Between regions all floats lie in memory, so calls cost most among them. There a callee is also inlined in part: as far as
	// it has run, with all that it calls, up to maxFloatUnits.
	maxFloatUnits = 200
	// That is not done for a call with less than one in seldomShare of the runs of the busiest block.
	seldomShare = 64
)

// inlineCalls leads the calls among a function's nodes into copies of their callees, where that pays.
func (g *grower) inlineCalls(nodes []*Node) {
	busiest, hasFloats := mostRuns(nodes), slices.ContainsFunc(nodes, (*Node).givesFloats)
	for _, call := range nodes {
		switch {
		case !call.Calls || g.room <= 0:
		case hasFloats && call.runs > busiest/seldomShare:
			g.room -= g.inline(call, maxFloatUnits, true)
		default:
			g.room -= g.inline(call, maxLeafUnits, false)
		}
	}
}

func (n *Node) givesFloats() bool {
	return slices.ContainsFunc(n.Insts, func(in ir.Inst) bool { return in.Type.IsFloat() })
}

// callee returns new nodes for what to inline of the function at pc, if anything, and their units.
func (g *grower) callee(pc uint64, room int, inPart bool) (nodes []*Node, units int) {
	if leaf := g.discover(pc, maxLeafUnits, wholeLeaf); leaf != nil && leaf.units <= min(room, maxLeafUnits) {
		return g.nodes(leaf), leaf.units
	}
	if !inPart {
		return nil, 0
	}
	if part := g.discover(pc, room, whatHasRun); part.units <= room {
		nodes, units = g.nodes(part), part.units
	}
	if !slices.ContainsFunc(nodes, (*Node).givesFloats) {
		return nil, 0
	}
	return nodes, units
}

// inline leads a call into a copy of its callee, and returns the units of that, at most room, or else 0. An indirect call keeps its
// general form for other targets. A core that leaves a partial copy returns like any other that has no host call to match.
func (g *grower) inline(call *Node, room int, inPart bool) int {
	target, known := g.targetOf(call)
	if !known || call.To[ir.Next] == nil {
		return 0
	}
	nodes, units := g.callee(target, room, inPart)
	if units == 0 {
		return 0
	}
	for _, n := range nodes {
		n.Inlined = true
		switch {
		case n.End.Kind == ir.Indirect && n.End.Hint == ir.Return:
			n.To[ir.Taken], n.Chance[ir.Taken] = call.To[ir.Next], 1
		case n.Calls && n.End.Kind == ir.Jump:
			inner := g.inline(n, room-units, inPart)
			if inner == 0 {
				return 0
			}
			units += inner
		case !fitsLeaf(&n.End):
			return 0
		}
	}
	call.To[ir.Taken], call.Chance = nodes[0], [2]float32{ir.Taken: 1}
	call.Calls = call.End.Kind != ir.Jump
	if call.End.Forks() {
		call.Chance = unknownChance
	} else if !call.Calls {
		call.To[ir.Next] = nil
	}
	return units
}

// targetOf returns where a call goes, always or as a rule.
func (g *grower) targetOf(call *Node) (pc uint64, known bool) {
	if call.End.Kind != ir.Indirect {
		return call.Edges[ir.Taken].PC, true
	}
	profile := g.source.Profile(call.PC())
	return profile.Target, profile.Steady
}

func fitsLeaf(end *ir.End) bool {
	return end.Hint != ir.Call && end.Kind != ir.Stop && (end.Kind != ir.Indirect || end.Hint == ir.Return)
}
