package export

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/trace"
)

// oddNames holds regions' names, with what a viewer is to show.
func oddNames() map[string]string {
	return map[string]string{
		"</script>": "</script>", "a b # c": "a b # c", "two\nlines": "two␊lines", "0": "0", "%s\\": "%s\\",
		"größe": "größe", "bad\xff": "bad\ufffd", "nul\x00": "nul␀", "": "(unnamed)", strings.Repeat("long", 70): strings.Repeat("long", 70),
	}
}

const quoted = `say "when"`

type inlined struct{}

func (inlined) Program(int32) int { return 0 }

func (inlined) Locate(_ int32, address uint64) []trace.Frame {
	return []trace.Frame{{Function: fmt.Sprint("inner", address), File: "a.c", Line: int(address)}, {Function: "main", File: "a.c", Line: 100}}
}

// sample is a trace, and what it holds.
type sample struct {
	path  string
	cores int
	// spans includes waits; instants excludes the ends of messages and steals.
	spans, sends, messages, unsent, steals, instants, levels, samples int
	// inside adds up the lengths of all spans, and flight those of all arrows.
	inside, flight, running, waiting sim.Time
}

// makeUp writes a trace in which cores are in no order, and some events come late. The
// last core has no events of its own. Times are whole nanoseconds.
func makeUp(t testing.TB, cores, rounds int) sample {
	t.Helper()
	s := sample{path: filepath.Join(t.TempDir(), "run.trace"), cores: cores}
	file, err := os.Create(s.path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	header := trace.Header{Program: "made up", Cores: cores, Clock: trace.VirtualClock, Selection: trace.Selection{Levels: trace.AllLevels}}
	r, err := trace.NewRecorder(file, header, inlined{})
	if err != nil {
		t.Fatal(err)
	}
	const ns = 1000
	random, clocks := rand.New(rand.NewPCG(5, 6)), make([]sim.Time, cores)
	span := func(core int32, kind trace.Kind, name string, body func()) {
		start := clocks[core]
		r.Open(core, start, kind, r.Name(name), 1+random.Uint64N(3))
		body()
		r.Close(core, clocks[core], kind, r.Name(name))
		s.spans, s.inside = s.spans+1, s.inside+clocks[core]-start
	}
	for name := range maps.Keys(oddNames()) {
		span(0, trace.Region, name, func() { clocks[0] += ns })
	}
	for _, name := range []string{quoted, "v1", "waiting"} {
		span(0, trace.Region, name, func() {})
	}
	for round := range rounds {
		core, peer := random.Int32N(int32(cores-1)), random.Int32N(int32(cores-1))
		now := &clocks[core]
		event := func(kind trace.Kind) *trace.Event {
			return &trace.Event{Kind: kind, Core: core, Peer: peer, Time: *now, Size: 8}
		}
		flight := ns * sim.Time(random.IntN(50))
		span(core, trace.Region, "work", func() {
			span(core, trace.Call, "MPI_Send", func() {
				send := r.Add(event(trace.Send), 0)
				s.sends++
				if round%10 != 0 {
					r.Add(&trace.Event{Kind: trace.Receive, Core: peer, Peer: core, Time: *now + flight, Since: *now, Cause: send, Size: 8}, 0)
					s.messages, s.flight = s.messages+1, s.flight+flight
				}
				r.Add(&trace.Event{Kind: trace.Wait, Core: core, Peer: core, Time: *now, Duration: 3 * ns}, 0)
				*now += 3 * ns
				s.spans, s.inside, s.waiting = s.spans+1, s.inside+3*ns, s.waiting+3*ns
				// The sample is ahead of the call's end in the file, but not in time.
				r.Add(&trace.Event{Kind: trace.Sample, Core: core, Peer: trace.NoCore, Time: *now, Duration: 7 * ns, Size: uint64(trace.LoadStall)}, 5)
				s.samples, s.instants, s.running = s.samples+1, s.instants+1, s.running+7*ns
			})
			*now += ns * sim.Time(1+random.IntN(20))
		})
		switch round % 8 {
		case 0:
			request := r.Add(event(trace.StealRequest), 0)
			*now += flight
			r.Add(&trace.Event{Kind: trace.Steal, Core: core, Peer: peer, Time: *now, Since: *now - flight, Cause: request}, 0)
			s.instants, s.steals, s.flight = s.instants+1, s.steals+1, s.flight+flight
			span(core, trace.Task, "", func() { *now += ns })
		case 1:
			r.Add(&trace.Event{Kind: trace.Receive, Core: core, Peer: int32(cores - 1), Time: *now + flight, Since: *now}, 0)
			s.messages, s.unsent, s.flight = s.messages+1, s.unsent+1, s.flight+flight
		case 2:
			r.Add(event([]trace.Kind{trace.Load, trace.DMA, trace.Packet, trace.Interrupt, trace.StealFailure}[round%5]), 0)
			s.instants++
		case 3:
			r.Add(&trace.Event{Kind: trace.LinkUse, Time: sim.Time(round) * ns, Duration: 4 * ns, Value: int64(core), Peer: 9, Size: 3}, 0)
			s.levels += 2
		}
	}
	if err := r.End([]byte("{}")); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s sample) export(t testing.TB, format string) string {
	t.Helper()
	out := filepath.Join(t.TempDir(), "out."+format)
	if cut, err := File(t.Context(), format, s.path, out); cut || err != nil {
		t.Fatal(cut, err)
	}
	return out
}

// tool returns a program's output, and fails if that complains.
func tool(t *testing.T, name string, args ...string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("drives an outside tool")
	}
	var complaints strings.Builder
	command := exec.CommandContext(t.Context(), name, args...)
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil || complaints.Len() > 0 {
		t.Fatalf("%s: %v\n%s%.500s", name, err, &complaints, output)
	}
	return string(output)
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}
