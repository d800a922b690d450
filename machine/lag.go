package machine

// Lag is the time that the network has added to a chain of causes: a core works, its
// message travels, the core that waited for it works, and so on. The chain that ends
// with the last core to finish is the run's critical path.
//
// A core takes over the Lag of whatever ends its wait.
type Lag Time

// noLag belongs to an event that no core's message has caused, such as a timer's.
const noLag Lag = -1

// Lag returns where the machine keeps the Lag of the current commit. The network reads
// it when it takes a message, and sets it before it fires that message's events.
func (m *Machine) Lag() *Lag { return &m.lag }

// Origin returns what the time would be without the Lag.
func (l Lag) Origin(now Time) Time { return now - Time(max(l, 0)) }

func (c *Core) takeLag() {
	if lag := c.machine.lag; lag != noLag {
		c.lag = lag
	}
}

// networkTime returns the Lag of the critical path.
func (m *Machine) networkTime(cores []CoreResult) Time {
	last := 0
	for id := range cores {
		if cores[id].Time > cores[last].Time {
			last = id
		}
	}
	return Time(m.cores[last].lag)
}
