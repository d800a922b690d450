package region

import (
	"slices"

	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// Distance says how soon a slot is needed, roughly in ops. A back end gives up the
// host register whose slot is needed last.
type Distance uint16

const (
	// Never: the slot is not used again before it has to go to memory anyway.
	Never Distance = 1<<16 - 1
	// Far is added for leaving a loop or taking a rare way.
	Far Distance = 2000
	// overwritten is added if the next use is a write: keeping the old value in a
	// host register then saves only a store.
	overwritten Distance = 40
	// unlikely is added for taking a way that has no chance, and in part for others.
	unlikely = 20
)

// Distances holds a Distance for each guest register.
type Distances [cpu.FirstTemp]Distance

func (d Distance) plus(more Distance) Distance { return Distance(min(int(d)+int(more), int(Never))) }

// NextUse returns the distance from op i of the node to the next use of reg.
func (n *Node) NextUse(i int, reg cpu.Reg) Distance {
	for j := i; j < len(n.Insts); j++ {
		switch in := &n.Insts[j]; {
		case in.Reads(reg):
			return Distance(j - i)
		case in.Writes(reg) && reg >= cpu.FirstTemp:
			return Never
		case in.Writes(reg):
			return Distance(j-i) + overwritten
		}
	}
	rest := Distance(len(n.Insts) - min(i, len(n.Insts)))
	switch {
	case n.End.Reads(reg):
		return rest
	case reg >= cpu.FirstTemp:
		return Never
	}
	return n.nextUse[reg].plus(rest + 1)
}

// measureDistances finds the distances at the end of each node.
func (r *Region) measureDistances(pinned []cpu.Reg) {
	var outside Distances
	for reg := range outside {
		outside[reg] = Never
	}
	atStart := slices.Repeat([]Distances{outside}, len(r.Nodes))
	for _, reg := range pinned {
		outside[reg] = overwritten
	}
	for changed := true; changed; {
		changed = false
		for _, n := range slices.Backward(r.Nodes) {
			n.mergeDistances(atStart, &outside)
			if start := n.distancesAtStart(); start != atStart[n.Index] {
				atStart[n.Index], changed = start, true
			}
		}
	}
}

func (n *Node) mergeDistances(atStart []Distances, outside *Distances) {
	if n.To[ir.Taken] == nil && (n.Calls || n.To[ir.Next] == nil && n.End.Kind != ir.Branch) {
		n.nextUse = *outside
		return
	}
	for reg := range n.nextUse {
		n.nextUse[reg] = Never
	}
	for way, to := range n.To {
		after, detour := outside, Distance(unlikely*(1-n.Chance[way]))
		if to != nil && (!n.Calls || ir.Way(way) == ir.Taken) {
			after = &atStart[to.Index]
		}
		if n.leavesLoop(ir.Way(way)) || n.Rare(ir.Way(way)) {
			detour = Far
		}
		for reg, distance := range after {
			n.nextUse[reg] = min(n.nextUse[reg], distance.plus(detour))
		}
	}
}

func (n *Node) distancesAtStart() (start Distances) {
	for reg, distance := range &n.nextUse {
		start[reg] = distance.plus(Distance(len(n.Insts) + 1))
	}
	read := func(at int, values ...ir.Value) {
		for _, v := range values {
			if v.InReg && v.Reg < cpu.FirstTemp {
				start[v.Reg] = Distance(at)
			}
		}
	}
	read(len(n.Insts), n.End.Inputs()...)
	for i := len(n.Insts) - 1; i >= 0; i-- {
		in := &n.Insts[i]
		if in.Type != ir.Void && in.Dst < cpu.FirstTemp {
			start[in.Dst] = Distance(i) + overwritten
		}
		read(i, in.Inputs()...)
	}
	return start
}
