package mpip

import (
	"math/bits"

	"github.com/coremesh/coremesh/machine"
)

// maxOutstanding accesses make a core wait for their replies, which bounds the
// memory that they take.
const maxOutstanding = 64

// access holds what a put, a get or an accumulate has beyond a transfer. Each is a
// request packet and a reply packet.
type access struct {
	displacement uint64
	offset       int64
	result       uint64 // where the reply's data goes, or 0
	operation    Operation
	element      Element
}

type (
	requestPacket transfer
	replyPacket   transfer
)

func (c *channel) startAccess(r request) {
	target := c.channelOf(r.Core.Int(), r.Site())
	if target == nil {
		return
	}
	t := c.describe(r)
	t.peer = target
	t.access = &access{
		displacement: r.Displacement.Get(), offset: int64(r.Offset.Get()),
		operation: r.Operation, element: r.Element,
	}
	if t.command == CommandUnlock {
		t.size = 0
	} else if t.size > MaxAccess || t.command == CommandAccumulate && !t.access.canAccumulate(t.size) {
		c.fault(t.site, "gave MPIP an access with a bad size, operation or element")
		return
	} else {
		c.device.messages++
		c.device.bytes += uint64(t.size)
	}
	c.sendTo(target, t.loadOperand(r), nil, (*requestPacket)(t))
	c.core.Expose()
	if c.oneSided().outstanding++; c.remote.outstanding >= maxOutstanding {
		c.flush(r)
	}
}

// loadOperand takes the data that the request carries, and returns its size.
func (t *transfer) loadOperand(r request) uint32 {
	size := t.size
	switch t.command {
	case CommandGet:
		t.access.result, size = t.address, 0
	case CommandAccumulate:
		t.access.result, size = r.Result.Get(), t.access.operandSize(size)
	}
	copy(t.hold(max(size, t.size)), t.owner.source(t.address, size, t.site))
	return size
}

func (p *requestPacket) Fire(machine.Time) {
	t := (*transfer)(p)
	switch t.command {
	case CommandUnlock:
		t.unlock()
	case CommandPut:
		copy(t.reach(true), t.payload)
	case CommandGet:
		copy(t.payload, t.reach(false))
	case CommandAccumulate:
		t.access.accumulate(t.reach(true), t.payload, t.peer.core.ByteOrder())
	}
	t.peer.sendTo(t.owner, t.replySize(), nil, (*replyPacket)(t))
}

func (t *transfer) replySize() uint32 {
	if t.command == CommandGet || t.access.result != 0 {
		return t.size
	}
	return 0
}

// reach returns the target's RAM for an access, or faults its owner and returns nil.
func (t *transfer) reach(writes bool) []byte {
	w := t.window()
	if w == nil {
		return nil
	}
	overflow, start := bits.Mul64(t.access.displacement, w.unit)
	start += uint64(t.access.offset)
	if overflow != 0 || start > w.size || uint64(t.size) > w.size-start {
		t.owner.fault(t.site, "used %s on %d bytes at offset %d of rank %d's window, which has %d bytes,",
			t.site.Name(t.owner.core), t.size, int64(start), t.peer.id, w.size)
		return nil
	}
	open := t.peer.core.Readable
	if writes {
		open = t.peer.core.Writable
		t.peer.core.Nudge()
	}
	memory, err := open(w.address+start, uint64(t.size))
	if err != nil {
		t.owner.fault(t.site, "used %s on rank %d's address %#x, which %v,",
			t.site.Name(t.owner.core), t.peer.id, w.address+start, err)
	}
	return memory
}

func (p *replyPacket) Fire(machine.Time) {
	t := (*transfer)(p)
	c := t.owner
	copy(c.target(t.access.result, t.replySize(), t.site), t.payload)
	t.release()
	c.core.Nudge()
	c.core.Conceal()
	if c.remote.outstanding--; c.remote.outstanding == 0 && c.remote.flusher != nil {
		flusher := c.remote.flusher
		c.remote.flusher = nil
		flusher.finish(StateDone)
	}
}

// flush completes r when the core has no access outstanding.
func (c *channel) flush(r request) {
	switch remote := c.oneSided(); {
	case remote.outstanding == 0:
	case remote.flusher != nil:
		c.fault(r.Site(), "gave MPIP more accesses while the last was still pending")
	default:
		remote.flusher = c.postpone(r)
	}
}
