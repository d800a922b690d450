package mpip

import (
	"github.com/coremesh/coremesh/devices/noc"
	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/sim"
)

// LatchBytes is the largest payload that the device takes without keeping its
// sender until the network has.
const LatchBytes = 64

func (c *channel) startSend(r request) {
	if r.Core.Int() == NoCore {
		return
	}
	message := c.describe(r)
	if c.device.config.Unbuffered {
		message.flags |= FlagSynchronous
	}
	done := message.launch(r.Core.Int())
	if !done {
		message.postpone(r)
	}
}

// launch puts a message on its way, and reports whether its sender is done with it.
func (m *transfer) launch(destination int32) (done bool) {
	c := m.owner
	m.peer = c.channelOf(destination, m.site)
	eager := m.peer != nil && m.mayBeBuffered() && m.peer.hasRoomFor(m)
	payload, valid := m.checkSource(eager)
	if m.peer == nil || !valid {
		m.release()
		return true
	}
	m.key.source = c.id
	c.device.messages++
	c.device.bytes += uint64(m.size)
	if c.device.tracer != nil {
		c.device.tracer.recordSend(m)
	}
	if !eager {
		m.sendOut(stageEnvelope, 0, nil)
		return false
	}
	m.peer.reserve(m)
	m.stage = stageEager
	held := m.holdCopy(payload)
	if !held {
		return false
	}
	c.recordDMA(m.size, false)
	if m.size <= LatchBytes {
		m.sendEager(nil)
		return true
	}
	m.sendEager(departure{m})
	return false
}

// checkSource returns a message's payload, unless that is wanted later and lies in shared memory, where a read takes time.
func (m *transfer) checkSource(wanted bool) (payload []byte, valid bool) {
	c := m.owner
	if !wanted && !c.core.Owns(m.address, uint64(m.size)) {
		if _, isShared := c.device.machine.DeviceAt(m.address).(machine.Memory); isShared {
			return nil, true
		}
	}
	payload = c.source(m.address, m.size, m.site)
	return payload, len(payload) == int(m.size)
}

func (m *transfer) sendEager(departed sim.Event) {
	m.owner.sendTo(m.peer, m.size, noc.Message{Departed: departed, Delivered: m, Receiver: m})
}

func (m *transfer) mayBeBuffered() bool {
	return m.flags&FlagSynchronous == 0 && sim.Size(m.size) <= m.owner.device.config.InboxBytes
}

// departure is the event of a payload, bound for the inbox, leaving its sender.
type departure struct{ message *transfer }

func (d departure) Fire(sim.Time) {
	sender := d.message.owner
	d.message.complete(StateDone, nil)
	sender.hasten()
}

// grant asks for the payload, by stageInboxGrant or stageDirectGrant.
func (m *transfer) grant(next stage) {
	if tracer := m.owner.device.tracer; tracer != nil {
		tracer.resume(m)
	}
	m.sendBack(next, 0)
}

func (m *transfer) sendToInbox() {
	held := m.holdCopy(m.owner.source(m.address, m.size, m.site))
	if held {
		m.owner.recordDMA(m.size, false)
		m.sendOut(stageInboxPayload, m.size, departure{m})
	}
}

func (m *transfer) enterInbox() {
	m.stage = stageBuffered
	if m.receive != nil {
		m.deliverFromInbox()
	}
}

func (m *transfer) sendDirect() {
	m.owner.recordDMA(m.size, false)
	m.sendOut(stageDirectPayload, m.size, nil)
}

func (m *transfer) deliverDirect() {
	payload := m.owner.source(m.address, m.size, m.site)
	m.peer.core.StallUntil(m.owner.core.StalledUntil()) // shared memory may be slow to give it
	delivered := m.deliver(payload)
	if delivered {
		m.sendBack(stageReceipt, 0)
	}
}

// cancel withdraws the send or receive of a descriptor, unless it is too late.
func (c *channel) cancel(address uint64) {
	d, all := c.descriptorAt(address), c.device.pool.all
	if d == nil || int(d.Ticket.Get()) >= len(all) {
		return
	}
	switch t := all[d.Ticket.Get()]; {
	case t.owner != c || t.descriptor != address || !t.pending():
	case t.command == CommandReceive && t.serial != 0:
		c.inbox.receives.take(t)
		t.finish(StateCancelled)
	case t.command == CommandSend && !t.stage.granted() && !t.cancelRequested:
		t.cancelRequested = true
		c.sendTo(t.peer, 0, noc.Message{Delivered: cancellation{t}})
	}
}

// withdrawn reports whether a message is cancelled, or will be unless it is granted first.
func (m *transfer) withdrawn() bool { return m.cancelRequested && !m.stage.granted() }

// cancellation is the packet that asks for a message back. The message is still there when
// it arrives, since it is ahead of any payload.
type cancellation struct{ message *transfer }

func (c cancellation) Fire(sim.Time) {
	if m := c.message; m.stage == stageQueued {
		m.peer.takeMessage(m)
		m.peer.stopWaitingForRoom(m)
		m.sendBack(stageCancelReceipt, 0)
	}
}
