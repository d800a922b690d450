package checks

import (
	"fmt"

	"github.com/coremesh/coremesh/translate/cpu"
)

// vigilCalls is how long a rank is watched after a receive that may overflow.
const vigilCalls = 256

// use is what a call does with one of its buffers.
type use struct {
	parts  []data
	access access
	// ranks is the number of blocks that have been taken as one part, if any.
	ranks int64
}

func (v *visit) checkBuffers() {
	var member membership
	c, first := v.call, len(v.pending)
	if c.isCollective() {
		member = v.membership(v.handle(c.comm))
		if member.size == 0 {
			return
		}
	}
	for i := range c.buffers {
		if u := v.useOf(&c.buffers[i], member); len(u.parts) > 0 {
			v.checkUse(u, 0)
		}
	}
	v.begin(first)
}

func (c *call) isCollective() bool {
	return c.comm != none && (c.root != none || len(c.buffers) == 2 && c.buffers[0].peer == none)
}

// isTyped says so of MPI_Alltoallw, whose buffers are bytes with blocks of any type.
func (c *call) isTyped() bool { return len(c.buffers) > 0 && c.buffers[0].typed }

// useOf has no parts if the call does not touch the buffer, or will be refused.
func (v *visit) useOf(b *buffer, member membership) use {
	c, address, u := v.call, v.argument(b.address), use{access: b.access}
	isRoot := c.root != none && v.int(c.root) == member.rank
	inPlace := address == v.arch.Word().Mask()
	ignored := b.access == reads && c.window != none && c.operation != none && v.handle(c.operation) == noOperation
	if inPlace || ignored || b.usedBy == rootOnly && !isRoot || b.usedBy == allButFirst && member.rank == 0 || b.peer != none && v.int(b.peer) == procNull {
		return u
	}
	if b.access == broadcasts {
		u.access = writes
		if isRoot {
			u.access = reads
		}
	}
	if b.displacements != none {
		u.parts = v.varyingParts(b, member.size)
		return u
	}
	d := data{address, v.countOf(b, member), v.datatypeOf(v.handle(b.datatype))}
	if b.blocks == perRank {
		d.count, u.ranks = d.count*member.size, member.size
	}
	if b.access == fetches && c.targetCount != none && d.datatype != nil && d.size > 0 {
		if target := v.datatypeOf(v.handle(c.targetType)); target != nil {
			d.count = min(d.count, (v.int(c.targetCount)*target.size+d.size-1)/d.size)
		}
	}
	u.parts = appendPart(nil, d)
	return u
}

func appendPart(parts []data, d data) []data {
	if d.datatype == nil || d.count <= 0 || d.size <= 0 {
		return parts
	}
	return append(parts, d)
}

func (v *visit) countOf(b *buffer, member membership) (count int64) {
	switch {
	case b.blocks == ownCount:
		return v.intAt(v.argument(b.counts) + 4*uint64(member.rank))
	case b.blocks == allCounts:
		for peer := range uint64(member.size) {
			count += v.intAt(v.argument(b.counts) + 4*peer)
		}
		return count
	case b.count != none:
		return v.int(b.count)
	}
	return 1
}

// varyingParts joins blocks that follow one another.
func (v *visit) varyingParts(b *buffer, ranks int64) (parts []data) {
	counts, displacements := v.argument(b.counts), v.argument(b.displacements)
	var t *datatype
	if !b.typed {
		t = v.datatypeOf(v.handle(b.datatype))
	}
	v.budget.spendSteps(int(ranks))
	for peer := range uint64(ranks) {
		d, displacement := data{v.argument(b.address), v.intAt(counts + 4*peer), t}, v.intAt(displacements+4*peer)
		if b.typed && d.count > 0 {
			d.datatype = v.datatypeOf(uint32(v.intAt(v.argument(b.datatype) + 4*peer)))
		} else if t != nil {
			displacement *= t.extent
		}
		d.address += uint64(displacement)
		if last := len(parts) - 1; last >= 0 && d.count > 0 && parts[last].datatype == d.datatype && parts[last].address+uint64(parts[last].count*d.extent) == d.address {
			parts[last].count += d.count
		} else {
			parts = appendPart(parts, d)
		}
	}
	return parts
}

// checkUse adds an operation to the pending ones. Its request is 0 if the call is yet to make it.
func (v *visit) checkUse(u use, request uint32) {
	op := &operation{origin: v.origin(), access: u.access, request: request}
	home := v.homeOf(u)
	for _, d := range u.parts {
		if !v.checkPart(op, u, d, home) {
			return
		}
	}
	// Fortran's routines copy an array section with gaps, and are done with the copy when a one-sided call returns.
	mayBeCopy := home == nil && v.call.window != none && v.frames[0].InLibrary
	if v.call.role != prepares && !mayBeCopy {
		v.track(op, u.parts)
	}
}

// homeOf returns the object in which all of a buffer's parts must lie, or nil. Displacements in bytes may lead to any.
func (v *visit) homeOf(u use) *object {
	lowest := u.parts[0]
	for _, d := range u.parts {
		if d.datatype != lowest.datatype || v.call.isTyped() {
			return nil
		}
		if d.address < lowest.address {
			lowest = d
		}
	}
	lowest.count = 1
	start, size := lowest.span()
	home := v.objectAt(start & v.arch.Word().Mask())
	if home == nil || !lowest.regular && !home.Holds(start, size) {
		return nil
	}
	return home
}

// checkPart reports whether the part is right, as far as can be told yet.
func (v *visit) checkPart(op *operation, u use, d data, home *object) bool {
	if home == nil {
		return v.checkScattered(op, u, d)
	}
	if !v.call.isTyped() && !v.checkTypes(op.origin, d, home) {
		return false
	}
	start, size := d.span()
	if home.Holds(start, size) || u.access == loads || u.access == receives && !d.contiguous() {
		return true
	}
	if u.access == receives {
		op.home, v.vigil = home, vigilCalls
		return true
	}
	amount := fmt.Sprintf("%d of %s", d.count, d.name)
	if u.ranks > 1 {
		amount = fmt.Sprintf("%d of %s for each of %d ranks", d.count/u.ranks, d.name, u.ranks)
	}
	if d.address != u.parts[0].address || len(u.parts) > 1 {
		amount = fmt.Sprintf("a block of %s at byte %d", amount, int64(start-home.Start))
	}
	v.warnOfOverflow(op.origin, fmt.Sprintf("it %s %s, which %s", verbOf(u.access), amount, takes(d, size)), home, start)
	return false
}

// checkScattered takes each run of a datatype that may describe several variables on its own.
func (v *visit) checkScattered(op *operation, u use, d data) bool {
	const mostRuns = 64
	if d.regular && len(u.parts) == 1 && !v.call.isCollective() {
		return true
	}
	checked := 0
	for r := range d.runs() {
		checked++
		if checked > mostRuns {
			break
		}
		v.budget.spendSteps(stepsPerCheck)
		part := data{r.address & v.arch.Word().Mask(), int64(r.size) / r.basic.size, r.basic}
		if home := v.objectAt(part.address); home != nil && !v.checkPart(op, use{parts: []data{part}, access: lenient(u.access)}, part, home) {
			return false
		}
	}
	return true
}

// lenient keeps a receive's bounds from being checked.
func lenient(a access) access {
	if a == receives {
		return loads
	}
	return a
}

func verbOf(a access) string {
	if a == reads {
		return "reads"
	}
	return "writes"
}

func takes(d data, span uint64) string {
	if d.contiguous() {
		return "is " + bytesOf(span)
	}
	return "spans " + bytesOf(span)
}

func bytesOf(size uint64) string {
	if size == 1 {
		return "1 byte"
	}
	return fmt.Sprint(size, " bytes")
}

// checkBytes is for memory without a type.
func (v *visit) checkBytes(address uint64, size int64, what string) {
	if size <= 0 {
		return
	}
	if home := v.objectAt(address); home != nil && !home.Holds(address, uint64(size)) {
		v.warnOfOverflow(v.origin(), what+" "+bytesOf(uint64(size)), home, address)
	}
}

func (r *rank) warnOfOverflow(at origin, need string, home *object, start uint64) {
	room := bytesOf(home.Size())
	if start > home.Start && home.Range.Overlaps(cpu.Range{Start: start, End: start + 1}) {
		room = fmt.Sprintf("only %s from byte %d on", bytesOf(home.End-start), start-home.Start)
	}
	r.warn(at, overflow, "%s, but %s has %s", need, r.nameOf(home), room)
}
