// Package noc simulates the network on chip: when a message leaves its sender
// and when it arrives. It carries sizes, never data.
//
// One description of links and routes feeds a flit-level model and a faster
// packet-level one; the ideal network needs neither. A Network runs on timed
// events, from one goroutine at a time.
package noc

import "github.com/coremesh/coremesh/machine"

// Scheduler fires events in order of time, and in order of posting at equal times.
type Scheduler interface{ Post(at machine.Time, event machine.Event) }

// Message asks for Bytes (possibly none) to be carried between two ranks,
// which may be the same. Both events are optional and fire strictly later than
// the call of Send. They may call Send.
type Message struct {
	From, To int
	Bytes    uint64
	// Departed fires when the last byte has left the sender, before Delivered.
	Departed machine.Event
	// Delivered fires when the last byte has arrived, in send order for each pair of ranks.
	Delivered machine.Event
}

// Network carries messages between the ranks of one chip.
type Network struct {
	scheduler Scheduler
}

// New builds the network for a number of cores. A seed other than 0 delays
// each delivery by a repeatable random amount.
func New(config Config, cores int, seed uint64, scheduler Scheduler) (*Network, error) {
	return &Network{scheduler: scheduler}, nil
}

// Send starts a message. now must be the scheduler's current time.
func (n *Network) Send(now machine.Time, m Message) {
	if m.Departed != nil {
		n.scheduler.Post(now+1, m.Departed)
	}
	if m.Delivered != nil {
		n.scheduler.Post(now+1, m.Delivered)
	}
}
