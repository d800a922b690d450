package export

import (
	"bufio"
	"fmt"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/coremesh/coremesh/trace"
)

// The fields of Perfetto's messages that we write, a line for each message.
const (
	tracePacket                                                               = 1
	packetTime, packetSequence, packetEvent, packetInterned, packetFlags      = 8, 10, 11, 12, 13
	packetTrack                                                               = 60
	trackID, trackName, trackProcess, trackThread, trackParent, trackCounter  = 1, 2, 3, 4, 5, 8
	processID, processName                                                    = 1, 6
	threadProcess, threadID, threadName                                       = 1, 2, 5
	internedCategories, internedNames, internedAnnotations, internedLocations = 1, 2, 3, 4
	internedID, internedText, locationFunction, locationLine                  = 1, 2, 3, 4
	eventCategory, eventAnnotation, eventType, eventName, eventTrack          = 3, 4, 9, 10, 11
	eventCounter, eventLocation, eventFlow, eventFlowEnd                      = 30, 34, 47, 48
	annotationName, annotationInteger                                         = 1, 4
	typeBegin, typeEnd, typeInstant, typeCounter                              = 1, 2, 3, 4
	stateCleared, stateNeeded                                                 = 1, 2
)

// The annotations, by their interned numbers.
const (
	annotatePeer = 1 + iota
	annotateBytes
	annotateTag
	annotateAddress
)

// chipTrack is the process. The lanes' tracks follow it, and far behind those the links'.
const chipTrack = 1

// message is an encoded protocol buffer.
type message []byte

func (m message) number(field protowire.Number, value uint64) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), value)
}

func (m message) fixed(field protowire.Number, value uint64) message {
	return protowire.AppendFixed64(protowire.AppendTag(m, field, protowire.Fixed64Type), value)
}

func (m message) nested(field protowire.Number, inner message) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), inner)
}

func (m message) text(field protowire.Number, text string) message {
	return m.nested(field, message(text))
}

func interned(id int, text string) message {
	return message{}.number(internedID, uint64(id)).text(internedText, text)
}

type perfettoWriter struct {
	in  *source
	out *bufio.Writer
	// These count what the file has declared.
	lanes, labels, sites, links int
	event, packet               message
}

// writePerfetto need not sort, since Perfetto does, stably.
func writePerfetto(in *source, out *bufio.Writer) error {
	p := &perfettoWriter{in: in, out: out, sites: 1}
	var names message
	for i, name := range []string{"peer", "bytes", "tag", "address"} {
		names = names.nested(internedAnnotations, interned(annotatePeer+i, name))
	}
	for kind := trace.Region; kind <= trace.Finish; kind++ {
		names = names.nested(internedCategories, interned(int(kind), kind.String()))
	}
	p.send(message{}.nested(packetInterned, names), stateCleared)

	process := message{}.number(processID, chipTrack).text(processName, plainText(in.Header.Program))
	p.declareTrack(chipTrack, message{}.nested(trackProcess, process))
	p.declareNew()
	return in.eachMark(p.write)
}

func laneTrack(lane int32) uint64 { return chipTrack + 1 + uint64(lane) }

func linkTrack(index int) uint64 { return 1<<32 + uint64(index) }

func (p *perfettoWriter) send(packet message, flags uint64) {
	p.packet = packet.number(packetSequence, 1).number(packetFlags, flags)
	p.out.Write(message(p.out.AvailableBuffer()).nested(tracePacket, p.packet))
}

func (p *perfettoWriter) declareTrack(id uint64, fields message) {
	p.send(message{}.nested(packetTrack, fields.number(trackID, id)), stateNeeded)
}

// declareNew catches up with the lanes, labels, sites and links that have been read.
func (p *perfettoWriter) declareNew() {
	for ; p.lanes < p.in.Lanes(); p.lanes++ {
		lane := int32(p.lanes)
		thread := message{}.number(threadProcess, chipTrack).number(threadID, laneTrack(lane)).text(threadName, p.in.ThreadOf(lane).String())
		p.declareTrack(laneTrack(lane), message{}.nested(trackThread, thread))
	}
	var data message
	for ; p.labels < len(p.in.labels.values); p.labels++ {
		data = data.nested(internedNames, interned(p.labels+1, p.in.labels.values[p.labels].text))
	}
	for ; p.sites < len(p.in.Sites); p.sites++ {
		place := p.in.Sites[p.sites].Place()
		data = data.nested(internedLocations, interned(p.sites, place.File).text(locationFunction, place.Function).number(locationLine, uint64(place.Line)))
	}
	if data != nil {
		p.send(message{}.nested(packetInterned, data), stateNeeded)
	}
	for ; p.links < len(p.in.links.values); p.links++ {
		name := fmt.Sprint(p.in.links.values[p.links], ", flits")
		p.declareTrack(linkTrack(p.links), message{}.number(trackParent, chipTrack).text(trackName, name).nested(trackCounter, nil))
	}
}

func (p *perfettoWriter) write(m *mark) {
	const nanosecond = 1000
	p.declareNew()
	e := p.event[:0]
	switch m.shape {
	case resent:
		return
	case level:
		e = e.number(eventType, typeCounter).number(eventTrack, linkTrack(int(m.lane))).number(eventCounter, m.size)
	case leave:
		e = e.number(eventType, typeEnd).number(eventTrack, laneTrack(m.lane))
	case enter:
		e = describe(e.number(eventType, typeBegin), m)
	case sent, departure:
		e = describe(e.number(eventType, typeInstant), m).fixed(eventFlow, uint64(m.arrow))
	case arrival:
		e = describe(e.number(eventType, typeInstant), m).fixed(eventFlowEnd, uint64(m.arrow))
	case instant:
		e = describe(e.number(eventType, typeInstant), m)
	}
	p.event = e
	p.send(p.packet[:0].number(packetTime, uint64(m.time/nanosecond)).nested(packetEvent, e), stateNeeded)
}

func describe(e message, m *mark) message {
	annotate := func(name uint64, value int64) {
		var buffer [16]byte
		e = e.nested(eventAnnotation, message(buffer[:0]).number(annotationName, name).number(annotationInteger, uint64(value)))
	}
	e = e.number(eventTrack, laneTrack(m.lane)).number(eventCategory, uint64(m.kind)).number(eventName, uint64(m.label)+1)
	if m.site != 0 {
		e = e.number(eventLocation, uint64(m.site))
	}
	if m.peer != trace.NoCore {
		annotate(annotatePeer, int64(m.peer))
	}
	if m.size != 0 && m.kind != trace.Sample { // whose size is a cost
		annotate(annotateBytes, int64(m.size))
	}
	switch m.kind {
	case trace.Send, trace.Receive:
		annotate(annotateTag, m.value)
	case trace.Load, trace.Store:
		annotate(annotateAddress, m.value)
	}
	return e
}
