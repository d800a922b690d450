package mpip

import (
	"iter"

	"github.com/coremesh/coremesh/devices/noc"
	"github.com/coremesh/coremesh/sim"
)

// barrierNode is a core's part of the barrier. Arrivals combine up a binomial tree
// rooted at core 0, and the release runs back down. A node is reset before it
// releases its children, so a fast core can only ever count towards the next barrier.
type barrierNode struct {
	entered  *transfer // the core's own arrival
	arrivals int32     // its own, and its children's
}

type (
	arrivalPacket struct{ to *channel }
	releasePacket struct{ to *channel }
)

func (c *channel) enterBarrier(t *transfer) {
	if c.barrier.entered != nil {
		c.fault(t.site, "entered MPIP's barrier twice")
		return
	}
	c.barrier.entered = t
	c.countArrival()
}

func (c *channel) children() iter.Seq[*channel] {
	return func(yield func(*channel) bool) {
		channels := c.device.channels
		for bit := int32(1); c.id&bit == 0 && int(c.id+bit) < len(channels); bit <<= 1 {
			if !yield(&channels[c.id+bit]) {
				return
			}
		}
	}
}

func (c *channel) countArrival() {
	expected := int32(1)
	for range c.children() {
		expected++
	}
	c.barrier.arrivals++
	if c.barrier.arrivals < expected {
		return
	}
	if c.id == 0 {
		c.releaseBarrier()
		return
	}
	parent := &c.device.channels[c.id&(c.id-1)]
	c.sendTo(parent, 0, noc.Message{Delivered: arrivalPacket{parent}})
}

func (c *channel) releaseBarrier() {
	entered := c.barrier.entered
	c.barrier = barrierNode{}
	for child := range c.children() {
		c.sendTo(child, 0, noc.Message{Delivered: releasePacket{child}})
	}
	entered.finish(StateDone)
}

func (p arrivalPacket) Fire(sim.Time) { p.to.countArrival() }
func (p releasePacket) Fire(sim.Time) { p.to.releaseBarrier() }
