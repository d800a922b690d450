package shared

import (
	"github.com/coremesh/coremesh/devices"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/translate/cpu"
)

// counts are a memory's figures for the result.
type counts struct {
	direct, remote, dmaBytes, conflicts uint64
	conflictTime                        sim.Time
}

// occupy gives some bytes of a part to their banks, each of which serves in order of arrival.
// It returns when the last bank begins with them, and when it is free again.
func (m *memory) occupy(part int, bytes cpu.Range, arrival sim.Time) (begin, end sim.Time) {
	if m.config.Bandwidth == 0 {
		return arrival, arrival
	}
	if m.freeFrom[part] == nil {
		m.freeFrom[part] = make([]sim.Time, m.banks.ways)
	}
	for bank, share := range m.banks.split(bytes) {
		free := &m.freeFrom[part][bank]
		start := max(*free, arrival)
		*free = start + m.config.Bandwidth.Time(share.Size())
		begin, end = max(begin, start), max(end, *free)
	}
	if begin > arrival {
		m.counts.conflicts++
		m.counts.conflictTime += begin - arrival
	}
	return begin, end
}

// serve fires an event once a core's access to some bytes of one word has had its time in the banks.
func (m *memory) serve(offset, size uint64, now sim.Time, served sim.Event) {
	begin := now
	if m.config.Bandwidth != 0 {
		part := m.stripes.way(offset)
		start := m.stripes.below(part, offset)
		begin, _ = m.occupy(part, cpu.Range{Start: start, End: start + size}, now)
	}
	if end := begin + sim.Time(m.config.Latency); end > now {
		m.machine.Post(end, served)
		return
	}
	served.Fire(now)
}

// Summary implements devices.Summarizer. A basic memory's accesses are all in the network's figures.
func (m *memory) Summary() devices.Summary {
	c := m.counts
	if m.config.isBasic() || c == (counts{}) {
		return devices.Summary{}
	}
	return devices.Summary{Counters: map[string]uint64{
		"direct": c.direct, "remote": c.remote, "dma_bytes": c.dmaBytes, "conflicts": c.conflicts, "conflict_ps": uint64(c.conflictTime),
	}}
}
