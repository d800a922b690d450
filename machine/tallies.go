package machine

// The marker whose events are counted. The lowest bits of its value say which it is.
const (
	markerEvent = 3
	eventKinds  = 8
)

// eventCounts run ahead with their core, as those of regions do.
type eventCounts struct{ live, committed [eventKinds]uint64 }

func (c *Core) countEvent() {
	c.needRegions().events.live[c.state.Exit.Value%eventKinds]++
	if c.traced != nil {
		c.noteEvent(c.state.Exit.Value)
	}
}

// Events returns how often all cores have marked each event, up to their last interactions.
func (m *Machine) Events() (totals [eventKinds]uint64) {
	for id := range m.cores {
		if t := m.cores[id].regions; t != nil {
			for kind, count := range t.events.committed {
				totals[kind] += count
			}
		}
	}
	return totals
}
