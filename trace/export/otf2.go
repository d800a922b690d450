package export

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"os"
	"strings"

	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/trace"
)

// The numbers of OTF2 3.0, a line for each enumeration.
const (
	otfEnter, otfLeave, otfSend, otfReceive, otfString, otfInteger = 12, 13, 14, 18, 32, 33

	defineClock, defineString, defineNode, defineProcess, defineLocation = 5, 10, 12, 13, 14
	defineRegion, defineGroup, defineCommunicator, defineParameter       = 15, 18, 22, 23

	roleFunction, roleCode, roleTask, roleArtificial       = 1, 4, 20, 31
	paradigmUser, paradigmMPI, paradigmNone                = 1, 4, 22
	groupOfLocations, groupOfRanks                         = 4, 5
	oldGroupOfLocations, oldGroupOfRanks                   = 6, 4
	stringParameter, integerParameter                      = 0, 1
	processGroup, cpuThread, posixSubstrate, notCompressed = 1, 1, 1, 1
)

// The communicators.
const messages, steals = 0, 1

type otf2Writer struct {
	in      *source
	archive archive
	file    *chunkedFile
	// counts holds the number of events of each lane whose file is complete.
	counts []uint64
	end    sim.Time

	strings    numbering[string]
	regions    numbering[uint32] // labels
	parameters numbering[trace.Kind]
	// regionOf holds, by label, the region's number plus 1.
	regionOf      []uint32
	event, fields record
}

func writeOTF2(in *source, path string) error {
	return archiveAt(path).replace(in, func(a archive) error {
		w := &otf2Writer{in: in, archive: a, file: newChunkedFile(eventChunk)}
		w.file.open(a.local(0, ".evt"))
		err := in.eachSortedMark(true, func(m *mark) bool { return m.shape != resent && m.shape != level }, w.write)
		w.moveTo(int32(in.Lanes()))
		if err != nil || w.file.err != nil {
			return cmp.Or(err, w.file.err)
		}
		return w.writeDefinitions()
	})
}

// moveTo completes the files of the lanes before one. They have no definitions of their own.
func (w *otf2Writer) moveTo(lane int32) {
	for current := int32(len(w.counts)); current < lane; current++ {
		w.counts = append(w.counts, w.file.events)
		w.file.close()
		w.file.open(w.archive.local(current, ".def"))
		w.file.close()
		if int(current+1) < w.in.Lanes() {
			w.file.open(w.archive.local(current+1, ".evt"))
		}
	}
}

func (w *otf2Writer) write(m *mark) {
	w.moveTo(m.lane)
	w.end = max(w.end, m.time)
	event, fields := w.event[:0], w.fields[:0]
	switch {
	case m.shape == enter:
		event = event.u8(otfEnter).u32(w.region(m.label))
	case m.shape == leave:
		event = event.u8(otfLeave).u32(w.region(m.label))
	case m.shape == arrival:
		fields = transferFields(fields, m)
		event = event.sized(otfReceive, fields)
	case m.shape != instant:
		fields = transferFields(fields, m)
		event = event.sized(otfSend, fields)
	case m.kind == trace.Sample:
		fields = fields.u32(w.parameters.of(m.kind)).u32(w.strings.of(w.in.labels.values[m.label].text))
		event = event.sized(otfString, fields)
	default:
		fields = fields.u32(w.parameters.of(m.kind)).i64(parameterValue(m))
		event = event.sized(otfInteger, fields)
	}
	w.event, w.fields = event, fields
	w.file.addEvent(m.time, event)
}

func transferFields(fields record, m *mark) record {
	if m.kind == trace.Steal {
		return fields.u32(uint32(m.peer)).u32(steals).u32(0).u64(m.size)
	}
	return fields.u32(uint32(m.peer)).u32(messages).u32(uint32(m.value)).u64(m.size)
}

// parameterValue is the most telling number of an instant.
func parameterValue(m *mark) int64 {
	switch {
	case m.peer != trace.NoCore:
		return int64(m.peer)
	case m.kind == trace.DMA:
		return int64(m.size)
	}
	return m.value
}

func (w *otf2Writer) region(label uint32) uint32 {
	if w.regionOf == nil {
		w.regionOf = make([]uint32, len(w.in.labels.values))
	}
	if w.regionOf[label] == 0 {
		w.regionOf[label] = w.regions.of(label) + 1
	}
	return w.regionOf[label] - 1
}

// definitions returns all but the strings, which they add to.
func (w *otf2Writer) definitions() (all []record) {
	const picoseconds, chip, noFlags, unknown = 1e12, 0, 0, 0
	text := w.strings.of
	add := func(kind uint8, fields record) { all = append(all, record{}.sized(kind, fields)) }
	numbered := func(number int, name string) record { return record{}.u32(uint32(number)).u32(text(name)) }

	add(defineClock, record{}.u64(picoseconds).u64(0).u64(uint64(w.end)+1).u64(undefined64))
	add(defineNode, numbered(chip, plainText(w.in.Header.Program)).u32(text("chip")).u32(undefined32))
	for core := range w.in.Header.Cores {
		add(defineProcess, numbered(core, fmt.Sprint("rank ", core)).u8(processGroup).u32(chip).u32(undefined32))
	}
	members := record{}.u32(uint32(w.in.Header.Cores))
	for lane, events := range w.counts {
		thread := w.in.ThreadOf(int32(lane))
		name := fmt.Sprint("thread ", thread.Number)
		if thread.Number == 0 {
			name, members = fmt.Sprint("core ", lane), members.u64(uint64(lane))
		}
		add(defineLocation, numbered(lane, name).u8(cpuThread).u64(events).u32(uint32(thread.Core)))
	}
	// A region and a group each have an older field for their type, which comes first.
	for number, index := range w.regions.values {
		l := w.in.labels.values[index]
		role, paradigm := regionKind(l)
		add(defineRegion, numbered(number, l.text).u32(text(l.kind.String())).u8(unknown).u32(undefined32).u32(0).u32(0).
			u32(text(l.text)).u8(role).u8(paradigm).u32(noFlags))
	}
	for number, kind := range []struct{ old, new uint8 }{{oldGroupOfLocations, groupOfLocations}, {oldGroupOfRanks, groupOfRanks}} {
		add(defineGroup, append(numbered(number, "all ranks").u8(kind.old), members...).u8(kind.new).u8(paradigmMPI).u32(noFlags))
	}
	for number, name := range []string{messages: "messages", steals: "steals"} {
		add(defineCommunicator, numbered(number, name).u32(1).u32(undefined32).u32(noFlags))
	}
	for number, kind := range w.parameters.values {
		parameter := numbered(number, kind.String())
		if kind == trace.Sample {
			add(defineParameter, parameter.u8(stringParameter))
		} else {
			add(defineParameter, parameter.u8(integerParameter))
		}
	}
	return all
}

func regionKind(l label) (role, paradigm uint8) {
	switch {
	case l.kind == trace.Region:
		return roleCode, paradigmUser
	case l.kind == trace.Task:
		return roleTask, paradigmUser
	case l.kind == trace.Wait:
		return roleArtificial, paradigmNone
	case strings.HasPrefix(l.text, "MPI_"):
		return roleFunction, paradigmMPI
	}
	return roleFunction, paradigmNone
}

func (w *otf2Writer) writeDefinitions() error {
	others := w.definitions()
	all := []record{others[0]}
	for number, text := range w.strings.values {
		all = append(all, record{}.sized(defineString, record{}.u32(uint32(number)).text(text)))
	}
	all = append(all, others[1:]...)

	file, identity := newChunkedFile(definitionChunk), fnv.New64()
	file.open(w.archive.definitions())
	for _, definition := range all {
		file.define(definition)
		identity.Write(definition)
	}
	file.close()
	if file.err != nil {
		return file.err
	}

	const anchorFormat, traceFormat, properties, snapshots, thumbnails = 3, 2, 0, 0, 0
	anchor := append(record{chunkHeader, littleEndian}.text("OTF2"), anchorFormat, traceFormat, 3, 0, 0).
		full64(eventChunk).full64(definitionChunk).u8(posixSubstrate).u8(notCompressed).
		full64(uint64(len(w.counts))).full64(uint64(len(all))).text("").text("coremesh").text(plainText(w.in.Header.Program)).
		full32(properties).full64(identity.Sum64()).full32(snapshots).full32(thumbnails)
	return os.WriteFile(w.archive.anchor(), append(anchor, endOfFile, endOfBuffer, 0), 0o666)
}
