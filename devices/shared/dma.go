package shared

import (
	"errors"
	"slices"

	"github.com/coremesh/coremesh/devices/noc"
	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/translate/cpu"
)

// DMA implements machine.Memory. The bytes move at once, and the core and what it sends then
// wait for as long as that would take.
func (m *memory) DMA(c *machine.Core, offset, size uint64, write bool) ([]byte, error) {
	span := cpu.Range{Start: offset, End: offset + size}
	if span.End > m.size {
		return nil, errors.New(holdsCode)
	}
	if write {
		m.invalidate(span)
	}
	var end sim.Time
	for part, bytes := range m.stripes.split(span) {
		end = max(end, m.transfer(c.ID(), part, bytes, write))
	}
	m.counts.dmaBytes += size
	if end > m.machine.Now() {
		c.StallUntil(end)
		m.network.Hold(c.ID(), end)
	}
	if p := m.ports[c.ID()]; p != nil && offset < p.draft.size {
		return p.draftBuffer(span, write), nil
	}
	return m.bytes[span.Start:span.End:span.End], nil
}

// deposit is a copy of a part of a draft, which a device fills. It is also the event of its entering
// the draft, which comes before any core's next access.
type deposit struct {
	port   *port
	offset uint64
	bytes  []byte
}

// draftBuffer returns some bytes as the core sees them, for DMA.
func (p *port) draftBuffer(span cpu.Range, write bool) []byte {
	m := p.memory
	if !write && len(p.draft.lines)+len(p.draft.cleared)+len(p.deposits) == 0 {
		return m.bytes[span.Start:span.End:span.End]
	}
	bytes := make([]byte, span.Size())
	for done := 0; done < len(bytes); {
		done += copy(bytes[done:], p.visible(span.Start+uint64(done)))
	}
	for _, earlier := range p.deposits {
		if start := max(span.Start, earlier.offset); start < min(span.End, earlier.offset+uint64(len(earlier.bytes))) {
			copy(bytes[start-span.Start:], earlier.bytes[start-earlier.offset:])
		}
	}
	if write {
		d := &deposit{p, span.Start, bytes}
		p.deposits = append(p.deposits, d)
		m.machine.Post(m.machine.Now(), d)
	}
	return bytes
}

// Fire drafts only the bytes that have changed, since a read may fill less than its buffer.
func (d *deposit) Fire(sim.Time) {
	p := d.port
	p.deposits = slices.Delete(p.deposits, 0, 1)
	for offset, rest := d.offset, d.bytes; len(rest) > 0; {
		old := p.visible(offset)
		count := min(len(old), len(rest))
		for i := range count {
			if rest[i] != old[i] {
				p.store(offset+uint64(i), rest[i:i+1])
			}
		}
		offset, rest = offset+uint64(count), rest[count:]
	}
}

// transfer loads the banks and the links with a part's share of a DMA, and returns its end. It
// streams, so the slower of the two sets the pace. The links are timed as if they were idle.
func (m *memory) transfer(rank, part int, bytes cpu.Range, write bool) sim.Time {
	now := m.machine.Now()
	var way, onLinks sim.Time
	if home := m.config.homeOf(part); m.config.partOf(rank) != part {
		payload := noc.Message{From: home, To: rank, Bytes: packetBytes + bytes.Size(), Unheld: !write}
		if write {
			payload.From, payload.To = rank, home
		}
		m.network.Send(now, payload)
		way, onLinks = m.network.Transit(rank, home, packetBytes), m.network.Cargo(bytes.Size()).Occupancy
	}
	_, end := m.occupy(part, bytes, now+way)
	return max(end, now+way+onLinks) + sim.Time(m.config.Latency) + way
}

// invalidate takes all copies of some bytes away, at once.
func (m *memory) invalidate(span cpu.Range) {
	first := span.Start &^ (WordSize - 1)
	var offsets []uint64
	if span.Size()/WordSize < uint64(len(m.words)) {
		for offset := first; offset < span.End; offset += WordSize {
			offsets = append(offsets, offset)
		}
	} else {
		for offset := range m.words {
			if first <= offset && offset < span.End {
				offsets = append(offsets, offset)
			}
		}
		slices.Sort(offsets)
	}
	for _, offset := range offsets {
		for w := m.words[offset]; w != nil && len(w.copies) > 0; {
			w.copies[len(w.copies)-1].revoke()
		}
	}
}
