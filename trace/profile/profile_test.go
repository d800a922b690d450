package profile_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/coremesh/coremesh/trace"
	"github.com/coremesh/coremesh/trace/profile"
)

// lines makes each address that line of main.
type lines struct{}

func (lines) Program(int32) int { return 0 }
func (lines) Locate(_ int32, address uint64) []trace.Frame {
	return []trace.Frame{{Function: "main", File: "a.c", Line: int(address)}}
}

func read(t *testing.T, cores int, run func(*trace.Recorder)) *profile.Profile {
	var file bytes.Buffer
	recorder, err := trace.NewRecorder(&file, trace.Header{Cores: cores, Selection: trace.Selection{Levels: trace.AllLevels}}, lines{})
	if err != nil {
		t.Fatal(err)
	}
	run(recorder)
	if err := recorder.End(nil); err != nil {
		t.Fatal(err)
	}
	reader, err := trace.NewReader(&file)
	if err != nil {
		t.Fatal(err)
	}
	p, err := profile.Read(reader)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestThePathLeadsToALateSender(t *testing.T) {
	p := read(t, 2, func(r *trace.Recorder) {
		send, receive := r.Name("MPI_Send"), r.Name("MPI_Recv")
		r.Open(1, 10, trace.Call, receive, 21)
		r.Add(&trace.Event{Kind: trace.Sample, Time: 25, Duration: 50}, 11)
		r.Open(0, 50, trace.Call, send, 12)
		message := r.Add(&trace.Event{Kind: trace.Send, Time: 60, Peer: 1, Size: 8}, 0)
		r.Close(0, 70, trace.Call, send)
		r.Add(&trace.Event{Kind: trace.Wait, Core: 1, Time: 20, Duration: 70, Since: 60, Cause: message}, 0)
		r.Close(1, 95, trace.Call, receive)
		r.Finish(0, 80)
		r.Finish(1, 100)
	})
	if want := []profile.Leg{{Start: 0, End: 60, Core: 0}, {Start: 90, End: 100, Core: 1}}; !slices.Equal(p.Path.Legs, want) || p.Path.Network != 30 || p.Path.Split != (profile.Split{55, 15, 0}) {
		t.Errorf("the path is %+v", p.Path)
	}
	if p.Cores[0].Split != (profile.Split{60, 20, 0}) || p.Cores[1].Split != (profile.Split{15, 15, 70}) {
		t.Errorf("the cores have %v and %v", p.Cores[0].Split, p.Cores[1].Split)
	}
	if call := p.Calls[0]; call.String() != "MPI_Recv at a.c:21" || call.Late != 40 || call.LateBy[0] != 40 {
		t.Errorf("the costliest call is %v, with %v late by %v", call, call.Late, call.LateBy)
	}
	if line := p.Lines[0]; line.Place.Line != 11 || line.Critical != 50 {
		t.Errorf("the hottest line is %+v", line)
	}
}

func TestARankWaitsOnlyWhileAllItsThreadsDo(t *testing.T) {
	p := read(t, 1, func(r *trace.Recorder) {
		r.Add(&trace.Event{Kind: trace.Wait, Peer: trace.NoCore, Time: 10, Duration: 80}, 0)
		r.Finish(0, 100)
		r.Switch(trace.Thread{Number: 1, Start: 10})
		r.Add(&trace.Event{Kind: trace.Wait, Peer: trace.NoCore, Time: 40, Duration: 20}, 0)
		r.Finish(0, 90)
	})
	if p.Cores[0].Split != (profile.Split{80, 0, 20}) || len(p.Threads) != 2 || p.Threads[0].Split != (profile.Split{20, 0, 80}) || p.Threads[1].Split != (profile.Split{60, 0, 20}) {
		t.Errorf("the rank has %v, and its threads %+v", p.Cores[0].Split, p.Threads)
	}
}

func TestOnlyLongNamesLoseTheirTemplateArguments(t *testing.T) {
	for name, want := range map[string]string{
		"Mesh<int>::at": "Mesh<int>::at",
		"std::vector<double, std::allocator<double> >::resize":    "std::vector<>::resize",
		"std::ostream<char, std::char_traits<char> >::operator<<": "std::ostream<>::operator<<",
	} {
		if got := profile.ShortName(name); got != want {
			t.Errorf("%s becomes %s", name, got)
		}
	}
}
