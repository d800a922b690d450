package noc

import "github.com/coremesh/coremesh/sim"

// Hold keeps what a rank sends from now on back until a later time.
func (n *Network) Hold(rank int, until sim.Time) {
	if n.holds == nil {
		n.holds = map[int]sim.Time{}
	}
	n.holds[rank] = max(n.holds[rank], until)
}

// heldMessage is the event of a message's release.
type heldMessage struct {
	Message
	network *Network
}

func (h *heldMessage) Fire(now sim.Time) {
	h.Unheld = true
	h.network.Send(now, h.Message)
}

// isHeld is true at the very end of a hold too, when a message must not overtake those that are being released.
func (n *Network) isHeld(now sim.Time, m *Message) bool {
	until, held := n.holds[m.From]
	return held && until >= now && !m.Unheld
}
