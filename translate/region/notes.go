package region

import (
	"slices"

	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// foldNotes finds the notes that are the same constant on every way to a node, and
// simplifies the node for them. A condition then costs little in a later block than its
// comparison, and comparisons of one kind record that only once.
func (r *Region) foldNotes() {
	if !slices.ContainsFunc(r.Nodes, func(n *Node) bool { return n.UsesNotes() }) {
		return
	}
	blocks, reached := make([]*ir.Block, len(r.Nodes)), make([]bool, len(r.Nodes))
	reached[0] = true
	for again := true; again; {
		again = false
		for _, n := range r.Nodes {
			if blocks[n.Index] != nil {
				continue
			}
			var atEnd ir.Notes
			blocks[n.Index], atEnd = n.Assuming(n.notes)
			for way, to := range n.To {
				after := atEnd
				if ir.Way(way) == ir.Next && (n.Calls || n.End.Kind == ir.Stop) {
					after = ir.Notes{}
				}
				switch {
				case to == nil:
				case !reached[to.Index]:
					reached[to.Index], to.notes = true, after
				case to.notes.Meet(after):
					blocks[to.Index], again = nil, again || n.Closes(to)
				}
			}
		}
	}
	for _, n := range r.Nodes {
		n.Block = blocks[n.Index]
	}
}

// Assumed adds what the node's code takes for granted to the facts that an entry to it must check.
func (n *Node) Assumed(facts Facts) Facts {
	facts = slices.Clone(facts)
	for i, note := range n.notes {
		if note.IsConst() {
			facts.Set(ir.Slot(note.Type, cpu.FirstNote+cpu.Reg(i)), Exactly(note.Const))
		}
	}
	return facts
}
