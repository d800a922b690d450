package trace

import (
	"encoding/json"
	"io"
)

const (
	batchSize = 1024
	batches   = 4
)

// Locator finds the source of the addresses in the cores' programs. A Recorder calls
// it from a goroutine of its own.
type Locator interface {
	// Program returns a number that is the same for cores that run the same code.
	Program(core int32) int
	Locate(core int32, address uint64) []Frame
}

// queued is an event whose Site is still an address.
type queued struct {
	Event
	address uint64
}

// batch is a run of events, and the names that they are the first to use.
type batch struct {
	names  []string
	events []queued
}

// stream locates, encodes and writes events beside the simulation. Where it falls
// behind, the simulation waits.
type stream struct {
	out        io.Writer
	locator    Locator
	full, free chan *batch
	done       chan struct{}

	encoder
	names []string
	named Name // how many of them are in the file
	sites map[siteKey]SiteID
	// recent spares most look-ups in sites.
	recent [256]struct {
		siteKey
		id SiteID
	}
	err error
}

type siteKey struct {
	address uint64
	program int
}

func startStream(out io.Writer, header Header, locator Locator) (*stream, error) {
	s := &stream{
		out: out, locator: locator, sites: map[siteKey]SiteID{},
		full: make(chan *batch, batches), free: make(chan *batch, batches), done: make(chan struct{}),
	}
	text, err := json.Marshal(header)
	if err != nil {
		return nil, err
	}
	s.buffer = append([]byte(magic), version)
	s.text(recordHeader, text)
	if s.write(); s.err != nil {
		return nil, s.err
	}
	for range batches {
		s.free <- &batch{events: make([]queued, 0, batchSize)}
	}
	go s.run()
	return s, nil
}

func (s *stream) run() {
	defer close(s.done)
	for b := range s.full {
		s.names = append(s.names, b.names...)
		for i := range b.events {
			e := &b.events[i]
			// Where a batch ends depends on the host, so a name waits for its first use.
			for ; s.named < e.Name; s.named++ {
				s.text(recordName, []byte(s.names[s.named]))
			}
			if e.address != 0 {
				e.Site = s.site(e.Core, e.address)
			}
			s.event(&e.Event)
		}
		b.names, b.events = nil, b.events[:0]
		s.free <- b
		if len(s.full) == 0 || len(s.buffer) >= readSize {
			s.write()
		}
	}
}

func (s *stream) site(core int32, address uint64) SiteID {
	key := siteKey{address, s.locator.Program(core)}
	recent := &s.recent[address/2%uint64(len(s.recent))]
	if recent.siteKey == key {
		return recent.id
	}
	id := s.sites[key]
	if id == 0 {
		text, _ := json.Marshal(Site{address, s.locator.Locate(core, address)}) // plain data
		s.text(recordSite, text)
		id = SiteID(len(s.sites) + 1)
		s.sites[key] = id
	}
	recent.siteKey, recent.id = key, id
	return id
}

func (s *stream) write() {
	if s.err == nil && len(s.buffer) > 0 {
		_, s.err = s.out.Write(s.buffer)
	}
	s.buffer = s.buffer[:0]
}

func (s *stream) close(result []byte) error {
	close(s.full)
	<-s.done
	s.text(recordResult, result)
	s.write()
	return s.err
}
