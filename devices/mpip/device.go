// Package mpip is the message-passing peripheral: a bus master on every core that
// moves messages between their RAMs over the network on chip.
//
// It has two faces. The paper's registers send or read one message at a time.
// Descriptors add tags, posted operations, probes, waits and one-sided accesses.
// Both use the same inboxes and barrier, and whatever passes between two cores
// is a packet on the network. Only room in an inbox is known at a distance.
package mpip

import (
	"cmp"
	"fmt"

	"github.com/coremesh/coremesh/devices"
	"github.com/coremesh/coremesh/devices/interrupt"
	"github.com/coremesh/coremesh/devices/noc"
	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/machine/record"
)

// HeaderBytes is the size on the network of an envelope or a control packet.
const HeaderBytes = 16

// Monitor is the host's half of the library that fills in the descriptors.
type Monitor interface {
	// Note serves CommandNote.
	Note(c *machine.Core, d *Descriptor)
	// Explain says why a core waits for descriptors.
	Explain(c *machine.Core, s *Snapshot) machine.Wait
	// Finished hears of each core's exit.
	Finished(c *machine.Core, exitCode int)
	// Ended hears what is left when every core has exited.
	Ended(s *Snapshot)
}

// device is the MPIP of one machine.
type device struct {
	machine    *machine.Machine
	network    *noc.Network
	monitor    Monitor
	controller *interrupt.Controller
	config     Config
	channels   []channel
	paper      []paperChannel
	pool       pool
	serial     uint64 // of the last transfer to enter a queue
	finished   int
	join       join
	snapshot   *Snapshot
	// snapshotFor numbers the survey whose waits snapshot explains.
	snapshotFor int
	tracer      *tracer // nil unless the run is traced

	messages, bytes uint64
}

// channel is the device's state for one core.
type channel struct {
	device *device
	core   *machine.Core
	id     int32

	blocking  int32 // pending operations that keep the core in its doorbell
	posted    int32 // those that do not
	parked    bool
	signalled bool // an awaited descriptor has completed since the last wait
	joined    bool // or exited
	waiter    *transfer
	polled    uint64 // the descriptor of the last poll; 0 if that was of a register

	inbox   inbox
	barrier barrierNode
	remote  *remoteState
}

func (c Config) newDevice(m *machine.Machine, network *noc.Network) machine.Device {
	d := &device{
		machine: m, network: network, config: c, tracer: newTracer(record.Of(m)),
		channels: make([]channel, m.Cores()), paper: make([]paperChannel, m.Cores()),
	}
	for id := range d.channels {
		d.channels[id] = channel{device: d, core: m.Core(id), id: int32(id)}
	}
	return d
}

// SetMonitor gives the MPIP of m its monitor, which it needs before the run.
func SetMonitor(m *machine.Machine, monitor Monitor) { m.DeviceAt(Base).(*device).monitor = monitor }

// Summary implements devices.Summarizer. One-sided accesses count as messages.
func (d *device) Summary() devices.Summary {
	return devices.Summary{Messages: d.messages, Bytes: d.bytes}
}

// Access implements machine.Device.
func (d *device) Access(a *machine.Access) machine.Reply {
	c := &d.channels[a.Core.ID()]
	if register := Register(a.Offset); a.Kind.Writes() && (register == RegRun || register == RegPost) {
		return c.ring(a.Value, register == RegRun)
	}
	return c.accessPaper(a)
}

// CoreFinished implements machine.FinishListener.
func (d *device) CoreFinished(c *machine.Core, exitCode int) {
	d.monitor.Finished(c, exitCode)
	d.channels[c.ID()].countAsJoined()
	d.finished++
	if d.finished == len(d.channels) {
		d.monitor.Ended(d.takeSnapshot())
	}
}

// Explain implements machine.Explainer.
func (d *device) Explain(c *machine.Core) machine.Wait {
	channel := &d.channels[c.ID()]
	polled := cmp.Or(c.AwaitsNudge(), channel.polled)
	if !channel.parked && polled == 0 {
		return channel.explainPaper()
	}
	if survey := d.machine.Surveys(); d.snapshot == nil || d.snapshotFor != survey {
		d.snapshot, d.snapshotFor = d.takeSnapshot(), survey
	}
	if !channel.parked {
		d.snapshot.addPoll(channel, polled)
	}
	return d.monitor.Explain(c, d.snapshot)
}

// sendTo sends a packet with a header and some bytes of payload. The caller gives it its events.
func (c *channel) sendTo(to *channel, payload uint32, packet noc.Message) {
	packet.From, packet.To, packet.Bytes = int(c.id), int(to.id), HeaderBytes+uint64(payload)
	c.device.network.Send(c.device.machine.Now(), packet)
}

// channelOf returns a core's channel, or faults c and returns nil.
func (c *channel) channelOf(core int32, site Site) *channel {
	if c.device.hasCore(core) {
		return &c.device.channels[core]
	}
	c.faultNoSuchCore(core, site)
	return nil
}

func (d *device) hasCore(core int32) bool { return uint(core) < uint(len(d.channels)) }

func (c *channel) faultNoSuchCore(core int32, site Site) {
	c.fault(site, "named core %d to MPIP, on a chip of %d cores,", core, len(c.device.channels))
}

func (c *channel) fault(site Site, format string, args ...any) {
	c.core.Fault(site.Caller, fmt.Sprintf(format, args...))
}
