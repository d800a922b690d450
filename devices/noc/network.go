// Package noc simulates the network on chip: when a message leaves its sender
// and when it arrives. It carries sizes, never data.
//
// One description of links and routes feeds a flit-level model and a faster
// packet-level one; the ideal network needs neither. A Network runs on timed
// events, from one goroutine at a time.
package noc

import (
	"math/rand/v2"

	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/trace"
)

// maxPerturbation bounds, in cycles, the delay that a seed adds to a delivery.
const maxPerturbation = 256

// Message asks for Bytes (possibly none) to be carried between two ranks,
// which may be the same. Both events are optional and fire strictly later than
// the call of Send. They may call Send.
type Message struct {
	From, To int
	Bytes    uint64
	// Departed fires when the last byte has left the sender, before Delivered.
	Departed sim.Event
	// Delivered fires when the last byte has arrived, in send order for each pair of ranks.
	Delivered sim.Event
	// Receiver is optional. With it, Delivered may fire ahead of its time, even within Send.
	Receiver Receiver
	// Unheld lets it pass a Hold, as that of a device which only lies at the sender's tile.
	Unheld bool
}

// Network carries messages between the ranks of one chip.
type Network struct {
	events    *sim.Queue
	clock     sim.Clock
	fabric    *fabric // nil on the ideal network
	seed      uint64
	pairs     pairTable
	latency   latencyTally
	transfers pool[transfer]
	tracer    *tracer          // nil unless the run is traced
	bulk      *Bulk            // nil unless it is watched
	holds     map[int]sim.Time // by rank; nil until one is held
}

// transfer is a message on its way. It is the event of its own arrival.
type transfer struct {
	Message
	progress
	network  *Network
	pair     *pair // nil if it is carried
	sentAt   sim.Time
	origin   sim.Time  // when it would have been sent, had the network delayed nothing before
	delay    sim.Time  // that the seed adds
	follower *transfer // the pair's next message
	behind   bool      // the pair's previous message is not delivered yet
	arrived  bool
	due      sim.Time // its arrival, once that is known
	cause    trace.Origin
}

// New builds the network for a number of cores. It posts to a queue, and accounts for its
// delays in that queue's Lag. A seed other than 0 delays each delivery by a repeatable
// random amount.
func New(config Config, cores int, seed uint64, events *sim.Queue) (*Network, error) {
	plan, err := config.plan(cores)
	if err != nil {
		return nil, err
	}
	n := &Network{events: events, seed: seed, clock: sim.NewClock(config.Clock), pairs: newPairTable(cores)}
	if plan.topology != nil {
		n.fabric = newFabric(n, config, plan)
	}
	return n, nil
}

// Crossing returns how long one flit takes on the longest route of the idle network.
func (n *Network) Crossing() sim.Time {
	if n.fabric == nil {
		return sim.Picosecond
	}
	return n.fabric.time(n.fabric.crossing())
}

// Send starts a message. now must be the queue's present time. A rank's
// messages leave it one after the other.
func (n *Network) Send(now sim.Time, m Message) {
	if n.holds != nil && n.isHeld(now, &m) {
		n.events.Post(n.holds[m.From], &heldMessage{m, n})
		return
	}
	t := n.transfers.get()
	t.Message, t.network, t.sentAt = m, n, now
	t.follower, t.arrived, t.due, t.origin = nil, false, 0, n.events.Lag.Origin(now)
	t.pair = n.pairs.record(m.From, m.To, m.Bytes)
	t.behind = t.pair.newest != nil
	if t.behind {
		t.pair.newest.follower = t
	}
	t.pair.newest = t
	if n.tracer != nil {
		n.traceSend(t)
	}
	if n.seed != 0 {
		t.delay = n.perturbation(t.pair)
	}
	if n.bulk != nil {
		n.bulk.count(&t.Message, 1)
	}
	n.start(t)
}

// Carry is Send for a cache's traffic, which must have a Delivered and no Departed. It may overtake
// other messages. The seed does not delay it, and only the links' figures show it.
func (n *Network) Carry(now sim.Time, m Message) {
	t := n.transfers.get()
	*t = transfer{Message: m, network: n, sentAt: now}
	n.start(t)
}

func (n *Network) start(t *transfer) {
	if n.fabric != nil {
		n.fabric.send(t)
		return
	}
	t.departAt(t.sentAt + sim.Picosecond)
	t.arriveAt(t.sentAt + sim.Picosecond)
}

// perturbation depends on the seed and on which of a pair's messages this is,
// so it is the same on every topology and model.
func (n *Network) perturbation(p *pair) sim.Time {
	noise := rand.NewPCG(n.seed, p.messages<<32|uint64(p.key))
	noise.Uint64() // the first number shows too much of its seed
	return n.clock.Time(noise.Uint64() % maxPerturbation)
}

func (t *transfer) departAt(at sim.Time) {
	if t.Departed != nil {
		t.network.events.Post(at, departure{t})
	}
}

// departure is the event of a transfer's last byte leaving.
type departure struct{ of *transfer }

func (d departure) Fire(now sim.Time) {
	t, departed := d.of, d.of.Departed
	t.Departed, t.network.events.Lag = nil, sim.Lag(now-t.origin)
	if tracer := t.network.tracer; tracer != nil {
		tracer.fireTraced(departed, t.cause, now)
	} else {
		departed.Fire(now)
	}
	t.hasten()
}

func (t *transfer) arriveAt(at sim.Time) {
	t.due = at + t.delay
	if t.pair != nil {
		t.due = max(t.due, t.pair.hastenedTo)
	}
	delivered := t.deliverAhead()
	if delivered {
		t.network.transfers.put(t)
		return
	}
	t.network.events.Post(t.due, t)
}

// Fire delivers the message, and those that overtook it, unless it has itself
// overtaken one: lanes, routes of equal length and the seed all reorder arrivals.
func (t *transfer) Fire(now sim.Time) {
	n := t.network
	if t.pair == nil {
		delivered := t.Delivered
		n.transfers.put(t)
		if delivered != nil {
			delivered.Fire(now)
		}
		return
	}
	t.arrived = true
	for t != nil && t.arrived && !t.behind {
		follower := t.follower
		delivery{t}.Fire(now)
		n.transfers.put(t)
		t = follower
	}
}

// delivery is the end of a message that has arrived, and is its pair's oldest.
type delivery struct{ of *transfer }

func (d delivery) Fire(now sim.Time) {
	t, n := d.of, d.of.network
	if t.follower != nil {
		t.follower.behind = false
	} else {
		n.pairs.drained(t.pair)
	}
	if n.bulk != nil {
		n.bulk.count(&t.Message, -1)
	}
	n.latency.add(now - t.sentAt)
	n.events.Lag = sim.Lag(now - t.origin)
	if n.tracer != nil {
		n.tracer.recordPacket(t, now)
		n.tracer.fireTraced(t.Delivered, t.cause, now)
	} else if t.Delivered != nil {
		t.Delivered.Fire(now)
	}
}
