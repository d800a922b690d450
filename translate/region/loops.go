package region

import (
	"slices"

	"github.com/coremesh/coremesh/translate/ir"
)

// Loop is a header with the nodes that can get back to it.
type Loop struct {
	Header *Node
	Outer  *Loop
	Nodes  []*Node
	// Tangled loops have a second way in, past the header, or hold a loop that has.
	Tangled bool
	// Calls says that control may leave the loop and come back, after a call or a Stop. If Busy, it usually does.
	Calls, Busy bool
	// Written and Used hold the slots that the loop writes, and reads or writes.
	Written, Used ir.RegSet
}

// Holds reports whether n is in the loop.
func (l *Loop) Holds(n *Node) bool { return n != nil && l.Contains(n.Loop) }

// Contains reports whether another loop is l, or lies within it.
func (l *Loop) Contains(inner *Loop) bool {
	for ; inner != nil; inner = inner.Outer {
		if inner == l {
			return true
		}
	}
	return false
}

// leavesLoop reports whether a way out of n leaves its innermost loop.
func (n *Node) leavesLoop(way ir.Way) bool { return n.Loop != nil && !n.Loop.Holds(n.To[way]) }

// order sorts the nodes so that each is followed by its likelier successor, and a
// loop's nodes come before what follows the loop.
func (r *Region) order(root *Node) {
	r.Nodes = r.Nodes[:0]
	r.visits++
	var visit func(n *Node)
	visit = func(n *Node) {
		if n == nil || n.visit == r.visits {
			return
		}
		n.visit = r.visits
		soon := ir.Way(ir.Bit(n.Chance[ir.Taken] > n.Chance[ir.Next]))
		if n.leavesLoop(soon) && !n.leavesLoop(1-soon) {
			soon = 1 - soon
		}
		visit(n.To[1-soon])
		visit(n.To[soon])
		r.Nodes = append(r.Nodes, n)
	}
	visit(root)
	slices.Reverse(r.Nodes)
	for i, n := range r.Nodes {
		n.Index, n.from, n.Loop = i, n.from[:0], nil
	}
	for _, n := range r.Nodes {
		for _, to := range n.To {
			if to != nil {
				to.from = append(to.from, n)
			}
		}
	}
}

// findLoops visits outer headers first, so an inner loop has the last word.
func (r *Region) findLoops() {
	member := make([]*Loop, len(r.Nodes))
	r.loops = r.loops[:0]
	for _, header := range r.Nodes {
		if !slices.ContainsFunc(header.from, func(n *Node) bool { return n.Closes(header) }) {
			continue
		}
		loop := &Loop{Header: header, Outer: header.Loop, Nodes: []*Node{header}}
		member[header.Index], r.loops = loop, append(r.loops, loop)
		for i := 0; i < len(loop.Nodes); i++ {
			n := loop.Nodes[i]
			loop.add(n)
			for _, from := range n.from {
				switch {
				case from.Index < header.Index:
					loop.Tangled = loop.Tangled || n != header
				case member[from.Index] != loop:
					member[from.Index] = loop
					loop.Nodes = append(loop.Nodes, from)
				}
			}
		}
	}
	for _, loop := range slices.Backward(r.loops) {
		loop.Tangled = loop.Tangled || slices.ContainsFunc(loop.Nodes, func(n *Node) bool { return n.Loop.Tangled })
	}
}

func (l *Loop) add(n *Node) {
	n.Loop = l
	l.Calls = l.Calls || n.Calls || n.End.Kind == ir.Stop
	n.addSlots(&l.Written, &l.Used)
	if n.Resumes != nil { // whose slots an entry renews, even if their writes have been folded since
		l.Written.AddAll(n.Resumes.Written)
	}
}

func (n *Node) addSlots(written, used *ir.RegSet) {
	for i := range n.Insts {
		in := &n.Insts[i]
		used.AddValues(in.Inputs()...)
		if in.Type != ir.Void {
			written.Add(in.Dst)
			used.Add(in.Dst)
		}
	}
	used.AddValues(n.End.Inputs()...)
}

// rareChance is the chance below which a way is not worth any cost to the other.
const rareChance = 0.03

// Rare reports whether a way out of n hardly matters. Leaving a loop does.
func (n *Node) Rare(way ir.Way) bool { return n.Chance[way] < rareChance && !n.leavesLoop(way) }

// correctGuesses takes a way that has never been seen to leave its loop for a rare one.
func (r *Region) correctGuesses() {
	for _, n := range r.Nodes {
		if way := slices.Index(n.Chance[:], guessedChance); way >= 0 && n.leavesLoop(ir.Way(way)) {
			n.Chance[way], n.Chance[1-way] = rareChance, 1-rareChance
		}
	}
}

// warmShare is the part of the busiest node's runs that makes a loop warm, however rare the way to it.
const warmShare = 8

// mostRuns returns those of the busiest node. An inlined one has other callers' too, and so does not count.
func mostRuns(nodes []*Node) (most uint32) {
	for _, n := range nodes {
		if !n.Inlined {
			most = max(most, n.runs)
		}
	}
	return most
}

func (r *Region) markCold() {
	most := mostRuns(r.Nodes)
	for _, n := range r.Nodes[1:] {
		n.Cold = !n.opens && (!n.Heads() || n.peeled) || n.Inlined || n.runs <= most/warmShare
	}
	for _, n := range r.Nodes {
		for way, to := range n.To {
			if to != nil && !n.Cold && !n.Closes(to) && !n.Rare(ir.Way(way)) {
				to.Cold = false
			}
		}
	}
	for _, loop := range r.loops {
		loop.Busy = slices.ContainsFunc(loop.Nodes, func(n *Node) bool {
			return n.Calls && n.To[ir.Taken] == nil && (!n.Cold || loop.Header.Cold)
		})
	}
}
