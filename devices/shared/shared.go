// Package shared is memory that all cores can address. A memory lives at the tile of one
// core, its home, and an access is a request to there and a reply, over the network. The cores of a
// cluster reach its banks directly, and a memory may have a part for each cluster.
//
// Any other core keeps copies of the words that it has read last, and reads them again locally. A
// write takes effect once the home has invalidated all copies and heard back, so the
// memory is sequentially consistent, but for what cores ask to keep in drafts.
package shared

import (
	"errors"
	"fmt"

	"github.com/coremesh/coremesh/devices/noc"
	"github.com/coremesh/coremesh/internal/arena"
	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/translate/cpu"
)

const (
	// WordSize is the unit of copies and of invalidation. A memory is aligned to it.
	WordSize = 8
	// packetBytes is the size on the network of an address, a word and what to do.
	packetBytes = 16
)

// memory is one shared memory, as a machine.Device.
type memory struct {
	config  Config
	machine *machine.Machine
	network *noc.Network
	layout
	arena *arena.Arena
	bytes []byte
	// words holds, by offset, those that have copies or requests.
	words map[uint64]*word
	// Most accesses need a word and a copy, so those that are no longer in use are kept.
	spareWords  []*word
	spareCopies []*wordCopy
	ports       []*port // by core; nil until its first access
	// freeFrom has, by part, when each bank is free; nil until the part's first access.
	freeFrom [][]sim.Time
	blocks   []cpu.Range // that Allocate has given out, in order of address
	counts   counts
}

func (c Config) newMemory(m *machine.Machine, network *noc.Network) machine.Device {
	return &memory{
		config: c, machine: m, network: network,
		freeFrom: make([][]sim.Time, c.clusters(m.Cores())),
		words:    map[uint64]*word{}, ports: make([]*port, m.Cores()),
	}
}

// Connect implements devices.Connector.
func (m *memory) Connect() {
	d := directoryOf(m.machine)
	d.memories = append(d.memories, m)
}

// Open gives a machine's memories their bytes, but for those that some code takes. The caller must Close them.
func Open(m *machine.Machine, code uint64) error {
	for _, memory := range directoryOf(m).memories {
		memory.layout = memory.config.layout(m.Cores(), code)
		var err error
		memory.arena, err = arena.New(1, 1, int(memory.config.Size)*len(memory.freeFrom)+lineSize, arena.Content{})
		if err != nil {
			return fmt.Errorf("cannot make shared memory: %w", err)
		}
		memory.bytes = memory.arena.Take()
	}
	return nil
}

// Close returns to the host what Open has taken, if anything.
func Close(m *machine.Machine) (err error) {
	d, mapped := m.DeviceAt(DirectoryBase).(*directory)
	for i := 0; mapped && i < len(d.memories) && d.memories[i].arena != nil; i++ {
		err = errors.Join(err, d.memories[i].arena.Close())
	}
	return err
}

// Access implements machine.Device.
func (m *memory) Access(a *machine.Access) machine.Reply {
	if a.Offset+uint64(a.Size) > m.size {
		a.Core.Fault(0, fmt.Sprintf("used address %#x, which %s,", uint64(m.config.Address)+a.Offset, holdsCode))
		return machine.Done(0)
	}
	return m.portOf(a.Core).access(a)
}

func (m *memory) portOf(c *machine.Core) *port {
	if m.ports[c.ID()] == nil {
		m.ports[c.ID()] = &port{memory: m, core: c, nearPart: m.config.partOf(c.ID())}
	}
	return m.ports[c.ID()]
}

// CoreFinished implements machine.FinishListener. A lost core must not keep a word locked.
func (m *memory) CoreFinished(c *machine.Core, _ int) {
	if p := m.ports[c.ID()]; p != nil && p.locked != nil {
		p.locked.next()
	}
}

// Explain implements machine.Explainer.
func (m *memory) Explain(c *machine.Core) machine.Wait {
	p := m.ports[c.ID()]
	what := "for the shared word at %#x to change"
	if p.kind == cpu.Store || p.inFlight {
		what = "for its access to the shared word at %#x"
	}
	return machine.Wait{What: fmt.Sprintf(what, uint64(m.config.Address)+p.offset), Group: what}
}

// bytesAt returns the memory from an offset to the end of its word.
func (m *memory) bytesAt(offset uint64) []byte {
	return m.bytes[offset:][:WordSize-offset%WordSize]
}

// send is for the memory's own packets, which do not wait for the DMA of the rank whose links they use.
func (m *memory) send(from, to int, delivered sim.Event) {
	m.network.Send(m.machine.Now(), noc.Message{From: from, To: to, Bytes: packetBytes, Delivered: delivered, Unheld: true})
}

// takeSpare returns a record that has been used before, or else a new one.
func takeSpare[T word | wordCopy](spares *[]*T) *T {
	last := len(*spares) - 1
	if last < 0 {
		return new(T)
	}
	spare := (*spares)[last]
	*spares = (*spares)[:last]
	return spare
}
