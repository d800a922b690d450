package export

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"strings"

	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/trace"
)

// mark is a point on a time line. An event that lasts, or joins two cores, makes two.
type mark struct {
	time sim.Time
	// arrow is the same at both ends of one.
	arrow trace.ID
	size  uint64
	// value is the event's, or the duration of a sample or a wait.
	value int64
	lane  int32
	peer  int32
	label uint32 // an index into source.labels
	site  trace.SiteID
	kind  trace.Kind
	shape shape
}

type shape uint8

const (
	enter shape = iota
	leave
	instant
	// sent is a Send, which may lack its Receive. Departure comes with each arrival: as
	// resent if there was a mark for its Send.
	sent
	departure
	resent
	arrival
	// level is the number of flits on a link from now on. Its lane is an index into source.links.
	level
)

// label is what a viewer calls a mark.
type label struct {
	text string
	kind trace.Kind
}

// link joins two routers.
type link struct{ from, to int64 }

func (l link) String() string { return fmt.Sprintf("link %d to %d", l.from, l.to) }

// source is the trace that is being exported.
type source struct {
	*trace.Reader
	ctx  context.Context
	file fs.FileInfo
	// scratch is the folder for temporary files; empty for the system's.
	scratch string

	labels numbering[label]
	links  numbering[link]
	// labelOf spares the look-up of text.
	labelOf map[uint64]uint32
}

func newSource(ctx context.Context, reader *trace.Reader) *source {
	return &source{Reader: reader, ctx: ctx, labelOf: map[uint64]uint32{}}
}

// numbering gives values numbers from 0, in the order in which they first come.
type numbering[T comparable] struct {
	values  []T
	numbers map[T]uint32
}

func (n *numbering[T]) of(value T) uint32 {
	number, known := n.numbers[value]
	if !known {
		if n.numbers == nil {
			n.numbers = map[T]uint32{}
		}
		number = uint32(len(n.values))
		n.numbers[value], n.values = number, append(n.values, value)
	}
	return number
}

// eventsPerLook is how much work passes between two looks at the context.
const eventsPerLook = 1 << 16

// eachMark visits the marks in the order of their events, each valid until the next.
func (in *source) eachMark(visit func(*mark)) error {
	var m mark
	for id, e := range in.Events() {
		if id%eventsPerLook == 0 && in.ctx.Err() != nil {
			break
		}
		m = mark{time: e.Time, size: e.Size, value: e.Value, lane: e.Lane(), peer: e.Peer, site: e.Site, kind: e.Kind, shape: instant}
		if e.Kind == trace.End {
			m.kind = trace.Kind(e.Value)
		}
		m.label = in.label(m.kind, e)
		switch e.Kind {
		case trace.Region, trace.Call, trace.Task:
			m.shape = enter
		case trace.End:
			m.shape = leave
		case trace.Sample:
			m.value = int64(e.Duration)
		case trace.Wait:
			m.shape, m.value = enter, int64(e.Duration)
			visit(&m)
			m.shape, m.time = leave, e.Time+e.Duration
		case trace.Send:
			m.shape, m.arrow = sent, id
		case trace.Receive, trace.Steal:
			m.shape, m.arrow, m.time, m.lane, m.peer, m.site = departure, id, min(e.Since, e.Time), e.Peer, e.Core, 0
			if e.Kind == trace.Receive && e.Cause != 0 {
				m.shape, m.arrow = resent, e.Cause
			}
			m.label = in.departureLabel(e.Kind)
			visit(&m)
			m.shape, m.time, m.lane, m.peer, m.site, m.label = arrival, e.Time, e.Lane(), e.Peer, e.Site, in.label(e.Kind, e)
		case trace.LinkUse:
			m.shape, m.lane = level, int32(in.links.of(link{e.Value, int64(e.Peer)}))
			visit(&m)
			m.time, m.size = e.Time+e.Duration, 0
		}
		visit(&m)
	}
	return cmp.Or(in.ctx.Err(), in.Err())
}

func (in *source) departureLabel(kind trace.Kind) uint32 {
	if kind == trace.Steal {
		return in.labels.of(label{"stolen", kind})
	}
	return in.label(trace.Send, nil)
}

func (in *source) label(kind trace.Kind, e *trace.Event) uint32 {
	var detail uint32
	switch kind {
	case trace.Region, trace.Call, trace.Load, trace.Store:
		detail = uint32(e.Name)
	case trace.Task, trace.Sample:
		detail = uint32(e.Site)
	}
	key := uint64(detail)<<8 | uint64(kind)
	number, known := in.labelOf[key]
	if !known {
		number = in.labels.of(label{plainText(in.labelText(kind, detail)), kind})
		in.labelOf[key] = number
	}
	return number
}

func (in *source) labelText(kind trace.Kind, detail uint32) string {
	switch kind {
	case trace.Region, trace.Call:
		return in.Names[detail]
	case trace.Load, trace.Store:
		return fmt.Sprint(kind, " ", in.Names[detail])
	case trace.Task, trace.Sample:
		return cmp.Or(in.Sites[detail].Place().Function, kind.String())
	case trace.Wait:
		return "waiting"
	}
	return kind.String()
}

// plainText returns valid UTF-8 without control characters, of a length that every format takes.
func plainText(text string) string {
	const longest, controlPictures = 1024, 0x2400
	if text == "" {
		return "(unnamed)"
	}
	return strings.Map(func(r rune) rune {
		if r < ' ' {
			return controlPictures + r
		}
		return r
	}, text[:min(len(text), longest)])
}
