package mpip

import (
	"github.com/coremesh/coremesh/devices/noc"
	"github.com/coremesh/coremesh/sim"
)

// stage says how far a transfer has come. Most stages are a packet on its way.
//
// A message with room in the inbox travels as one packet. Any other sends only its
// envelope, and its payload follows when the receiver grants it: into the inbox if
// room has come, else straight into the buffer of the receive that matched it.
//
//	eager -> buffered
//	envelope -> queued -> inboxGrant -> inboxPayload -> buffered
//	                   -> directGrant -> directPayload -> receipt
//	                   -> cancelReceipt
type stage uint8

const (
	stageQueued stage = iota // waits for a match, a grant or another core; no packet
	stageEnvelope
	stageCancelReceipt

	stageAccessRequest
	stageAccessReply
	stageLockRequest
	stageLockGrant

	// From here on, only the payload's journey remains.
	stageEager // envelope and payload together
	stageInboxGrant
	stageInboxPayload
	stageBuffered // the payload is in the inbox; no packet
	stageDirectGrant
	stageDirectPayload
	stageReceipt
	stageMatched // a receive that awaits its payload; no packet
)

func (s stage) granted() bool { return s >= stageEager }

// sendOut enters a stage by a packet from the transfer's owner to its peer.
func (t *transfer) sendOut(next stage, payload uint32, departed sim.Event) {
	t.stage = next
	t.owner.sendTo(t.peer, payload, noc.Message{Departed: departed, Delivered: t})
}

// sendBack enters a stage by a packet the other way.
func (t *transfer) sendBack(next stage, payload uint32) {
	t.stage = next
	t.peer.sendTo(t.owner, payload, noc.Message{Delivered: t})
}

// Fire is the arrival of the stage's packet.
func (t *transfer) Fire(sim.Time) {
	switch t.stage {
	case stageEager:
		t.stage = stageBuffered
		t.peer.arrive(t)
	case stageEnvelope:
		t.stage = stageQueued
		t.peer.arrive(t)
	case stageInboxGrant:
		t.sendToInbox()
	case stageInboxPayload:
		t.enterInbox()
	case stageDirectGrant:
		t.sendDirect()
	case stageDirectPayload:
		t.deliverDirect()
	case stageReceipt, stageLockGrant:
		t.finish(StateDone)
	case stageCancelReceipt:
		t.finish(StateCancelled)
	case stageAccessRequest:
		t.serveAccess()
	case stageAccessReply:
		t.finishAccess()
	case stageLockRequest:
		t.queueForLock()
	}
}
