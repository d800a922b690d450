package export

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/trace"
)

func picoseconds(seconds string) sim.Time {
	value, _ := strconv.ParseFloat(seconds, 64)
	return sim.Time(math.Round(value * 1e12))
}

func TestPjDumpReadsPaje(t *testing.T) {
	s := makeUp(t, 5, 500)
	dump := tool(t, "pj_dump", "-l", "12", s.export(t, "paje"))
	counts, lengths := map[string]int{}, map[string]sim.Time{}
	for line := range strings.Lines(dump) {
		fields := strings.Split(line, ", ")
		counts[fields[0]]++
		if fields[0] == "State" || fields[0] == "Link" {
			lengths[fields[0]] += picoseconds(fields[5])
		}
	}
	expect(t, "states", counts["State"], s.spans)
	expect(t, "links", counts["Link"], s.messages+s.steals)
	expect(t, "steals", strings.Count(dump, ", steal, rank "), s.steals)
	expect(t, "events", counts["Event"], s.sends+s.instants)
	expect(t, "variables", counts["Variable"], s.levels)
	expect(t, "time in states", lengths["State"], s.inside)
	expect(t, "time in links", lengths["Link"], s.flight)
	for _, name := range oddNames() {
		expect(t, name, strings.Count(dump, ", 0.000000000000, "+name+"\n"), 1)
	}
	expect(t, "a name like an alias", strings.Count(dump, ", v1 (region)\n"), 1)
	expect(t, "two of one name", strings.Count(dump, ", waiting (wait)\n"), s.sends)
	expect(t, quoted, strings.Count(dump, ", say ”when”\n"), 1)
}

// pj_dump lets links run backwards and pops go unmatched. This trace is also too long to sort in memory.
func TestPajeIsInOrder(t *testing.T) {
	s := makeUp(t, 9, runLength/4)
	var now sim.Time
	depths, links, pushes, arrivals := map[string]int{}, map[string]bool{}, 0, 0
	for line := range strings.Lines(string(read(t, s.export(t, "paje")))) {
		fields := strings.Fields(line)
		if number, _ := strconv.Atoi(fields[0]); number < 6 {
			continue
		}
		previous := now
		now = picoseconds(fields[1])
		sound := now >= previous
		switch key := fields[len(fields)-1]; fields[0] {
		case "8":
			depths[fields[3]]++
			pushes++
		case "9":
			depths[fields[3]]--
			sound = sound && depths[fields[3]] >= 0
		case "7":
			sound = sound && depths[fields[3]] == 0
		case "12":
			sound, links[key] = sound && !links[key], true
		case "13":
			sound = sound && links[key]
			delete(links, key)
			arrivals++
		}
		if !sound {
			t.Fatalf("this line cannot come here: %s", line)
		}
	}
	expect(t, "open links", len(links), 0)
	expect(t, "states", pushes, s.spans)
	expect(t, "links", arrivals, s.messages+s.steals)
}

// The trace fills several chunks of each core's file, and several sorted runs.
func TestOTF2PrintReadsOTF2(t *testing.T) {
	s := makeUp(t, 4, runLength/8)
	printed := tool(t, "otf2-print", "-Werror", "-A", s.export(t, "otf2"))
	counts, times, declared := map[string]int{}, map[string]sim.Time{}, 0
	open := map[string][]string{}
	for line := range strings.Lines(printed) {
		fields := strings.Fields(line)
		if len(fields) < 4 {
			continue
		}
		kind, core := fields[0], fields[1]
		time, _ := strconv.Atoi(fields[2])
		counts[kind]++
		times[kind] += sim.Time(time)
		switch region := fields[len(fields)-1]; kind {
		case "LOCATION":
			_, rest, _ := strings.Cut(line, "# Events: ")
			events, _ := strconv.Atoi(rest[:strings.IndexByte(rest, ',')])
			declared += events
		case "ENTER":
			open[core] = append(open[core], region)
		case "LEAVE":
			last := len(open[core]) - 1
			if last < 0 || open[core][last] != region {
				t.Fatalf("unmatched: %s", line)
			}
			open[core] = open[core][:last]
		}
	}
	expect(t, "locations", counts["LOCATION"], s.cores)
	expect(t, "entries", counts["ENTER"], s.spans)
	expect(t, "exits", counts["LEAVE"], s.spans)
	expect(t, "sends", counts["MPI_SEND"], s.sends+s.unsent+s.steals)
	expect(t, "receives", counts["MPI_RECV"], s.messages+s.steals)
	expect(t, "ends of steals", strings.Count(printed, `Communicator: "steals"`), 2*s.steals)
	expect(t, "parameters", counts["PARAMETER_INT64"]+counts["PARAMETER_STRING"], s.instants)
	expect(t, "declared events", declared, 2*(s.spans+s.steals)+s.sends+s.unsent+s.messages+s.instants)
	expect(t, "time in regions", times["LEAVE"]-times["ENTER"], s.inside)
	for _, name := range oddNames() {
		expect(t, name, strings.Count(printed, `Region: "`+name+`"`), 2)
	}
}

func TestGoToolPprofReadsPprof(t *testing.T) {
	s := makeUp(t, 5, 500)
	out := s.export(t, "pprof")
	for _, test := range []struct{ flags, want string }{
		{"-top -sample_index=samples", fmt.Sprintf("%d 100%% 100%% %[1]d 100%% inner5 (inline)", s.samples)},
		{"-top -unit=ns -lines", fmt.Sprintf("%dns 100%% inner5 a.c:5 (inline)", s.running/1000)},
		{"-top -unit=ns -sample_index=waiting", fmt.Sprintf("%dns 100%% 100%% %[1]dns 100%% MPI_Send", s.waiting/1000)},
		{"-top -unit=ns -ignore=MPI_Send -tagfocus=region=work", fmt.Sprintf("accounting for %dns, 100%%", s.running/1000)},
		{"-tags", "rank: Total"},
	} {
		report := tool(t, "go", slices.Concat([]string{"tool", "pprof"}, strings.Fields(test.flags), []string{out})...)
		if !strings.Contains(strings.Join(strings.Fields(report), " "), test.want) {
			t.Errorf("%s lacks %q:\n%s", test.flags, test.want, report)
		}
	}
}

func TestManyStacksMergeTheirRanks(t *testing.T) {
	var total tally
	for i := range 2 * maxRankedStacks {
		total.add(stack{site: trace.SiteID(i % 2), lane: int32(i)}, weight{samples: 1})
	}
	if !slices.Equal(total.weights, []weight{{samples: maxRankedStacks}, {samples: maxRankedStacks}}) {
		t.Errorf("got %d stacks, starting with %v", len(total.weights), total.weights[0])
	}
}

// decoded is a protocol buffer's fields, by number.
type decoded struct {
	numbers map[protowire.Number]uint64
	nested  map[protowire.Number][][]byte
}

func decode(t *testing.T, encoded []byte) decoded {
	t.Helper()
	d := decoded{map[protowire.Number]uint64{}, map[protowire.Number][][]byte{}}
	for len(encoded) > 0 {
		field, kind, size := protowire.ConsumeField(encoded)
		if size < 0 {
			t.Fatal(protowire.ParseError(size))
		}
		switch value := encoded[protowire.SizeTag(field):size]; kind {
		case protowire.VarintType:
			d.numbers[field], _ = protowire.ConsumeVarint(value)
		case protowire.Fixed64Type:
			d.numbers[field], _ = protowire.ConsumeFixed64(value)
		case protowire.BytesType:
			inner, _ := protowire.ConsumeBytes(value)
			d.nested[field] = append(d.nested[field], inner)
		}
		encoded = encoded[size:]
	}
	return d
}

func TestPerfettoDecodes(t *testing.T) {
	s := makeUp(t, 5, 500)
	names, tracks, flows := map[uint64]string{}, map[uint64]bool{}, map[uint64]uint64{}
	counts, times, shown := map[uint64]int{}, map[uint64]uint64{}, map[string]int{}
	var arrows, flight uint64
	for _, encoded := range decode(t, read(t, s.export(t, "perfetto"))).nested[tracePacket] {
		packet := decode(t, encoded)
		for _, name := range decode(t, slices.Concat(packet.nested[packetInterned]...)).nested[internedNames] {
			names[decode(t, name).numbers[internedID]] = string(decode(t, name).nested[internedText][0])
		}
		for _, track := range packet.nested[packetTrack] {
			tracks[decode(t, track).numbers[trackID]] = true
		}
		for _, encoded := range packet.nested[packetEvent] {
			event, time := decode(t, encoded).numbers, packet.numbers[packetTime]
			if _, known := names[event[eventName]]; !tracks[event[eventTrack]] || !known && event[eventName] != 0 {
				t.Fatalf("%v uses what is not declared", event)
			}
			if notes := decode(t, encoded).nested[eventAnnotation]; event[eventCategory] == uint64(trace.Sample) && notes != nil {
				t.Fatalf("a sample has the annotations %x", notes)
			}
			counts[event[eventType]]++
			times[event[eventType]] += time
			shown[names[event[eventName]]]++
			flows[event[eventFlow]] = time
			if start, known := flows[event[eventFlowEnd]]; known && event[eventFlowEnd] != 0 {
				arrows, flight = arrows+1, flight+time-start
			}
		}
	}
	expect(t, "beginnings", counts[typeBegin], s.spans)
	expect(t, "ends", counts[typeEnd], s.spans)
	expect(t, "instants", counts[typeInstant], s.instants+s.sends+s.unsent+s.messages+2*s.steals)
	expect(t, "counts", counts[typeCounter], s.levels)
	expect(t, "flows", int(arrows), s.messages+s.steals)
	expect(t, "time in flows", sim.Time(1000*flight), s.flight)
	expect(t, "time in slices", sim.Time(1000*(times[typeEnd]-times[typeBegin])), s.inside)
	for _, name := range oddNames() {
		expect(t, name, shown[name], 1)
	}
}
