package blockcache

import (
	"sync/atomic"

	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/closure"
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// block is a translated basic block. Cold code runs at the speed of the memory that holds these, so they are small.
type block struct {
	// A block has a chain or else a tape.
	chain closure.Chain
	tape  closure.Tape
	edges [2]edge
	heat
	indirect, calls bool
	// trusted blocks never go stale, so only they are linked to.
	trusted bool
	// inMode says that the block starts or ends with cpu.Mode other than 0, which no region can.
	inMode bool
	pc     uint64
	// source is kept with a chain. For a tape, it is nil until sourceOf has made it again.
	source atomic.Pointer[ir.Block]
}

// edge is a way out of a block, linked to the block that it last led to.
type edge struct {
	link         atomic.Pointer[block]
	pc           uint64
	cycles       uint32
	instructions uint16
	checkpoint   bool
}

// lower returns the IR at an address, which lasts until the next call. The caller holds the lock.
func (c *Cache) lower(code []byte, at place, extent translate.Extent) *ir.Block {
	draft := c.config.Arch.Draft(c.builder, code, at.pc, at.mode, extent)
	if c.segmentAt(at.pc) == nil {
		for way := range draft.Edges {
			// A core that slides through empty memory makes no jump at which a deadline could act.
			e := &draft.Edges[way]
			e.Checkpoint = e.Checkpoint || cpu.CrossesPage(draft.LastUnit().PC, e.PC)
		}
	}
	return draft
}

// endsInMode reports whether what follows the latest draft reads its bytes otherwise than a block of its own would.
func (c *Cache) endsInMode(draft *ir.Block) bool {
	return draft.End.Kind == ir.Continue && c.hasModes && c.builder.Mode() != 0
}

// translate fills in a block. One that is trusted and may get native code has a tape if it can. The caller holds the lock.
func (c *Cache) translate(b *block, code []byte, at place, extent translate.Extent) *block {
	draft := c.lower(code, at, extent)
	b.pc, b.indirect, b.calls = at.pc, draft.End.Kind == ir.Indirect, draft.End.Hint == ir.Call
	b.inMode = at.mode != 0 || c.endsInMode(draft)
	for way := range draft.Edges {
		e := &draft.Edges[way]
		b.edges[way] = edge{pc: e.PC, cycles: e.Cycles, instructions: uint16(e.Instructions), checkpoint: e.Checkpoint}
	}
	if b.trusted && c.tier != nil {
		if tape, ok := c.tapes.Record(draft); ok {
			b.tape = tape
			return b
		}
	}
	source := draft.Clone()
	b.source.Store(source)
	b.chain = closure.Compile(source, &c.target)
	return b
}

// sourceOf returns a block's IR.
func (c *Cache) sourceOf(b *block) *ir.Block {
	if b.source.Load() == nil {
		c.translating.Lock()
		defer c.translating.Unlock()
		b.source.Store(c.lower(c.trustedBytes(b.pc), place{pc: b.pc}, translate.ToTransfer).Clone())
	}
	return b.source.Load()
}

// run is a chain for any block.
func (c *Cache) run(b *block, s *cpu.State) ir.Way {
	if b.chain != nil {
		return b.chain(s)
	}
	way, index := c.tapes.Run(b.tape, s)
	if way == closure.Missed {
		return closure.Finish(s, c.sourceOf(b), &c.target, index)
	}
	return way
}

// retire applies the counts and the PC of a way out.
func (b *block) retire(s *cpu.State, way ir.Way) *edge {
	e := &b.edges[way&1]
	s.DropAnswers()
	s.Instructions += uint64(e.instructions)
	s.Cycles += uint64(e.cycles)
	if !b.indirect {
		s.PC = e.pc
	}
	return e
}

// follow returns the block that an edge has led to, or nil if there is no code.
func (c *Cache) follow(s *cpu.State, from *block, e *edge) *block {
	next := c.blockAt(s)
	if next == nil || !next.trusted || !from.trusted {
		return next
	}
	taken := e == &from.edges[ir.Taken]
	indirect := from.indirect && taken
	if from.calls && taken {
		c.expectReturn(from)
	} else if !indirect {
		next.joinFunction(from)
	}
	// An indirect edge is not linked: threads would fight over the cache line.
	if !indirect {
		e.link.Store(next)
	}
	return next
}

// expectReturn makes the block after a call a part of the caller's function.
func (c *Cache) expectReturn(call *block) {
	back := &call.edges[ir.Next]
	if back.link.Load() != nil {
		return
	}
	c.translating.Lock()
	defer c.translating.Unlock()
	if next := c.trustedBlock(back.pc); next != nil {
		next.joinFunction(call)
		next.followsCall = true
		back.link.Store(next)
	}
}
