package checks

import (
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/coremesh/coremesh/translate/cpu"
)

// maxPending bounds the operations that are followed at once.
const maxPending = 256

// operation is a call's use of a buffer, until it is complete.
type operation struct {
	origin
	access access
	// It ends with its request, or else with its window's next synchronization, or else with its call.
	request, window uint32
	target          int64
	// ranges are the bytes that it surely uses, in order. Until its message comes, those of a receive are its first element.
	ranges []cpu.Range
	// sum covers them, if summed is set.
	sum    uint32
	summed bool
	// overlapped keeps it from getting one, since the other operation would be taken for a change.
	overlapped bool
	twins      *twins // or nil
	arrived    bool
	// capacity is what a contiguous receive may fill, and capacitySum covers that.
	capacity    cpu.Range
	capacitySum uint32
	// home is set if it is smaller than that.
	home *object
}

func (op *operation) overlaps(other []cpu.Range) bool {
	for mine := op.ranges; len(mine) > 0 && len(other) > 0; {
		switch {
		case mine[0].Overlaps(other[0]):
			return true
		case mine[0].End <= other[0].Start:
			mine = mine[1:]
		default:
			other = other[1:]
		}
	}
	return false
}

func (r *rank) checksum(ranges ...cpu.Range) (sum uint32) {
	for _, part := range ranges {
		sum = r.addToSum(sum, r.bytes(part.Start, part.Size()))
	}
	return sum
}

func (r *rank) addToSum(sum uint32, bytes []byte) uint32 {
	r.budget.spendSteps(1 + len(bytes)/bytesPerStep)
	return crc32.Update(sum, crc32.MakeTable(crc32.Castagnoli), bytes)
}

// track adds an operation of the present call.
func (v *visit) track(op *operation, parts []data) {
	c := v.call
	outlasts := c.requests != none || c.window != none
	if op.access == loads || len(v.pending) == maxPending || op.home == nil && (v.budget.paused || !outlasts && len(v.pending) == 0 && len(c.buffers) == 1) {
		return
	}
	if d := parts[0]; op.access == receives && d.contiguous() {
		start, size := d.span()
		op.capacity = cpu.Range{Start: start, End: start + size}
		parts = []data{{start, 1, d.basic()}}
	}
	op.ranges = v.rangesOf(parts)
	if op.ranges != nil {
		v.checkOverlap(op)
		v.pending = append(v.pending, op)
	}
}

// rangesOf returns nil if there are too many.
func (r *rank) rangesOf(parts []data) (ranges []cpu.Range) {
	defer func() { r.budget.spendSteps(len(ranges)) }()
	for _, d := range parts {
		for run := range d.runs() {
			if len(ranges) == mostSteps {
				r.budget.spendSteps(mostSteps)
				return nil
			}
			start := run.address & r.arch.Word().Mask()
			ranges = append(ranges, cpu.Range{Start: start, End: start + run.size})
		}
	}
	return merge(ranges)
}

// begin gives the present call's operations, from an index on, their request and their sums once it has returned.
func (v *visit) begin(first int) {
	r, c := v.rank, v.call
	if first == len(r.pending) || c.requests == none && c.window == none {
		return
	}
	started, window, target, result := slices.Clone(r.pending[first:]), uint32(0), int64(0), uint64(0)
	if c.window != none {
		window, target = r.handle(c.window), r.int(c.buffers[0].peer)
	}
	if c.role == moves && c.requests != none {
		result = r.argument(c.requests)
	}
	r.await(func(code uint64) {
		for _, op := range started {
			if code != 0 {
				op.request = 0
				continue
			}
			if result != 0 {
				op.request = uint32(r.number(result, 4))
			}
			op.window, op.target = window, target
			op.summed = op.access != writes && !op.overlapped
			if op.summed {
				op.sum = r.checksum(op.ranges...)
			}
			if op.summed && op.home == nil && op.capacity.Size() > 0 {
				op.capacitySum = r.checksum(op.capacity)
			}
		}
	})
}

// retire drops the operations that are over. The library knows best which requests are.
func (r *rank) retire() {
	r.budget.spendSteps(len(r.pending))
	r.pending = slices.DeleteFunc(r.pending, func(op *operation) bool {
		return op.request == 0 && op.window == 0 || op.request != 0 && !r.isActive(op.request)
	})
}

// requestHandles gives those of the present call.
func (v *visit) requestHandles(yield func(uint32) bool) {
	c, count := v.call, int64(1)
	if c.byValue {
		yield(v.handle(c.requests))
		return
	}
	if c.count != none {
		count = min(v.int(c.count), mostSteps)
	}
	for i := int64(0); i < count && yield(uint32(v.intAt(v.argument(c.requests)+4*uint64(i)))); i++ {
		v.budget.spendSteps(1)
	}
}

func (v *visit) checkArrays() {
	c := v.call
	if c.count != none {
		v.checkBytes(v.argument(c.requests), 4*v.int(c.count), fmt.Sprintf("its %d requests are", v.int(c.count)))
	}
	if c.fillsAll && v.argument(c.status) > statusIgnore {
		v.checkBytes(v.argument(c.status), statusSize*v.int(c.count), fmt.Sprintf("its %d statuses are", v.int(c.count)))
	}
}

func (v *visit) startRequests() {
	v.checkArrays()
	l, first := v.library.requests(), len(v.pending)
	for handle := range v.requestHandles {
		request := v.object(handle)
		if request == 0 || v.isActive(handle) || l.peer.size == 0 || v.signed(request, l.peer) == procNull {
			continue
		}
		u := use{parts: appendPart(nil, data{v.get(request, l.base), v.signed(request, l.count), v.datatypeAt(v.get(request, l.datatype))})}
		if v.get(request, l.mode) == l.receive {
			u.access = receives
		}
		if len(u.parts) > 0 {
			v.checkUse(u, handle)
		}
	}
	v.begin(first)
}

func (v *visit) completeRequests() {
	v.checkArrays()
	if len(v.pending) == 0 {
		return
	}
	handles := slices.Sorted(v.requestHandles)
	v.pending = slices.DeleteFunc(v.pending, func(op *operation) bool {
		_, named := slices.BinarySearch(handles, op.request)
		if named && op.request != 0 && v.call.role == completes {
			v.checkUnchanged(op)
		}
		return named && v.call.role == abandons
	})
}

func (v *visit) checkUnchanged(op *operation) {
	if op.summed && op.sum != v.checksum(op.ranges...) {
		op.summed = false
		v.warn(op.origin, changed, "its buffer was changed while it was pending, before %s", v.describe(v.origin()))
	}
}
