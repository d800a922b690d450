package trace

import (
	"encoding/json"
	"io"
)

const (
	chunkSize = 128 << 10
	chunks    = 16
)

// Locator finds the source of the addresses in the cores' programs.
type Locator interface {
	// Program returns a number that is the same for cores that run the same code.
	Program(core int32) int
	// Locate is called from a goroutine of the Recorder's own.
	Locate(core int32, address uint64) []Frame
}

// chunk is a piece of the file, but for the records of the sites that it is the first to use.
type chunk struct {
	bytes []byte
	sites []newSite
}

type newSite struct {
	offset int // in bytes
	core   int32
	siteRecord
}

// stream locates sites and writes the file, beside the simulation. Where it falls behind,
// the simulation waits.
type stream struct {
	out        io.Writer
	locator    Locator
	full, free chan chunk
	done       chan struct{}
	err        error
}

func startStream(out io.Writer, locator Locator) *stream {
	s := &stream{out: out, locator: locator, full: make(chan chunk, chunks), free: make(chan chunk, chunks), done: make(chan struct{})}
	for range chunks - 1 {
		s.free <- chunk{}
	}
	go s.run()
	return s
}

func (s *stream) run() {
	defer close(s.done)
	for c := range s.full {
		if s.err == nil && len(c.bytes)+len(c.sites) > 0 {
			_, s.err = s.out.Write(s.withSites(c))
		}
		s.free <- chunk{bytes: c.bytes[:0]}
	}
}

func (s *stream) withSites(c chunk) (whole []byte) {
	if c.sites == nil {
		return c.bytes
	}
	done := 0
	for _, site := range c.sites {
		if site.Like == 0 {
			site.Frames = s.locator.Locate(site.core, site.Address)
		}
		text, _ := json.Marshal(site.siteRecord) // plain data
		whole, done = appendText(append(whole, c.bytes[done:site.offset]...), recordSite, text), site.offset
	}
	return append(whole, c.bytes[done:]...)
}
