package trace

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/sim"
)

type lineLocator struct{}

func (lineLocator) Program(int32) int { return 0 }
func (lineLocator) Locate(_ int32, address uint64) []Frame {
	return []Frame{{Function: "main", File: "a.c", Line: int(address)}}
}

func recordFile(t testing.TB, selection Selection, run func(*Recorder)) []byte {
	var file bytes.Buffer
	r, err := NewRecorder(&file, Header{Cores: 2, Clock: VirtualClock, Selection: selection}, lineLocator{})
	if err != nil {
		t.Fatal(err)
	}
	run(r)
	if err := r.End([]byte("{}")); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func read(t *testing.T, file []byte) (*Reader, []Event) {
	r, err := NewReader(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	var events []Event
	for _, e := range r.Events() {
		events = append(events, *e)
	}
	if r.Err() != nil {
		t.Fatal(r.Err())
	}
	return r, events
}

func exchange(r *Recorder) {
	send, receive := r.Name("MPI_Send"), r.Name("MPI_Recv")
	r.Open(1, 10, Call, receive, 21)
	r.Open(0, 50, Call, send, 12)
	message := r.Add(&Event{Kind: Send, Time: 60, Peer: 1, Size: 1 << 40, Value: -7}, 0)
	r.Close(0, 70, Call, send)
	r.Add(&Event{Kind: Receive, Core: 1, Time: 90, Since: 60, Cause: message}, 0)
	r.Add(&Event{Kind: Wait, Core: 1, Time: 20, Duration: 70, Since: 60, Cause: message}, 0)
	r.Finish(0, 80)
	r.Finish(1, 100)
}

func TestEventsComeBackWithTheirSpans(t *testing.T) {
	r, got := read(t, recordFile(t, Selection{Levels: AllLevels}, exchange))
	want := []Event{
		{Kind: Call, Core: 1, Peer: NoCore, Time: 10, Name: 2, Site: 1},
		{Kind: Call, Peer: NoCore, Time: 50, Name: 1, Site: 2},
		{Kind: Send, Peer: 1, Time: 60, Size: 1 << 40, Value: -7, Cause: 2, Name: 1, Site: 2},
		{Kind: End, Peer: NoCore, Time: 70, Duration: 20, Cause: 2, Name: 1, Site: 2, Value: int64(Call)},
		{Kind: Receive, Core: 1, Time: 90, Since: 60, Cause: 3},
		{Kind: Wait, Core: 1, Time: 20, Duration: 70, Since: 60, Cause: 3, Name: 2, Site: 1},
		{Kind: Finish, Peer: NoCore, Time: 80},
		{Kind: End, Core: 1, Peer: NoCore, Time: 100, Duration: 90, Cause: 1, Name: 2, Site: 1, Value: int64(Call)},
		{Kind: Finish, Core: 1, Peer: NoCore, Time: 100},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	if r.Cut || string(r.Result) != "{}" || r.Names[2] != "MPI_Recv" || r.Sites[1].Place().Line != 21 {
		t.Errorf("cut %v, result %q, names %q, sites %v", r.Cut, r.Result, r.Names, r.Sites)
	}
}

func outline(r *Reader, events []Event) string {
	var lines []string
	for _, e := range events {
		lines = append(lines, fmt.Sprintf("%d %v %s %d+%d", e.Core, e.Kind, r.Names[e.Name], e.Time, e.Duration))
	}
	return strings.Join(lines, "; ")
}

func TestSelectionCutsSpansAndWaits(t *testing.T) {
	got := outline(read(t, recordFile(t, Selection{AllLevels, Cores{{1, 1}}, Window{30, 65}}, exchange)))
	if want := "1 call MPI_Recv 30+0; 1 wait MPI_Recv 30+35; 1 end MPI_Recv 65+35; 1 finish  65+0"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAWindowMustBeginWithinTheLongestRun(t *testing.T) {
	last := Selection{Levels: AllLevels, Window: Window{sim.Horizon, math.MaxInt64}}
	if _, events := read(t, recordFile(t, last, exchange)); len(events) != 2 || events[0].Time != sim.Horizon {
		t.Errorf("the last window has %+v", events)
	}
	last.From++
	if err := last.Validate(2); err == nil || !strings.Contains(err.Error(), "longest run") {
		t.Errorf("a later one gives %v", err)
	}
}

func TestOverlappingRegionsNest(t *testing.T) {
	got := outline(read(t, recordFile(t, Selection{Levels: AllLevels}, func(r *Recorder) {
		a, b := r.Name("a"), r.Name("b")
		r.Open(0, 1, Region, a, 0)
		r.Open(0, 2, Region, b, 0)
		r.Close(0, 3, Region, a)
		r.Close(0, 4, Region, a)
		r.Close(0, 5, Region, b)
	})))
	if want := "0 region a 1+0; 0 region b 2+0; 0 end b 3+1; 0 end a 3+2; 0 region b 3+0; 0 end b 5+2"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestLongTraceCrossesBuffers(t *testing.T) {
	const count = 100_000
	_, events := read(t, recordFile(t, Selection{Levels: AllLevels}, func(r *Recorder) {
		for i := range count {
			r.Add(&Event{Kind: Sample, Time: sim.Time(i) * 1000, Duration: 1000}, uint64(i/1000+1))
		}
	}))
	for i, e := range events {
		if e.Time != sim.Time(i)*1000 || e.Site != SiteID(i/1000+1) {
			t.Fatalf("event %d is %+v", i, e)
		}
	}
	if len(events) != count {
		t.Errorf("read %d events of %d", len(events), count)
	}
}

// The machine flushes by the host's clock, and so also when there is a new site but no event yet.
func TestFlushesChangeNothing(t *testing.T) {
	record := func(flush func(*Recorder)) []byte {
		return recordFile(t, Selection{Levels: AllLevels, Window: Window{From: 30}}, func(r *Recorder) {
			name := r.Name("MPI_Recv")
			flush(r)
			r.Open(1, 10, Call, name, 21)
			flush(r)
			r.Finish(1, 100)
		})
	}
	flushed := record((*Recorder).Flush)
	read(t, flushed)
	if !bytes.Equal(flushed, record(func(*Recorder) {})) {
		t.Error("the flushed trace differs")
	}
}

func TestTraceIsReadUpToAnyCut(t *testing.T) {
	file := recordFile(t, Selection{Levels: AllLevels}, exchange)
	_, whole := read(t, file)
	isEnd := func(e Event) bool { return e.Kind == End }
	longest := 0
	for size := bytes.Index(file, []byte("}}")) + 2; size < len(file); size++ {
		r, events := read(t, file[:size])
		opened := len(slices.DeleteFunc(slices.Clone(events), func(e Event) bool { return !e.Kind.Opens() }))
		kept := slices.DeleteFunc(slices.Clone(events), isEnd)
		if !r.Cut || len(events)-len(kept) != opened || !slices.Equal(kept, slices.DeleteFunc(slices.Clone(whole), isEnd)[:len(kept)]) {
			t.Fatalf("%d bytes: cut %v, events %s", size, r.Cut, outline(r, events))
		}
		longest = max(longest, len(events))
	}
	if longest != len(whole) {
		t.Errorf("read at most %d of %d events", longest, len(whole))
	}
}

func TestOtherFilesAreRefused(t *testing.T) {
	if _, err := NewReader(strings.NewReader(`{"format": 1, "outcome": "ok"}`)); !errors.Is(err, ErrNotTrace) {
		t.Errorf("a result file: %v", err)
	}
	file := recordFile(t, Selection{Levels: AllLevels}, exchange)
	file[len(magic)]++
	if _, err := NewReader(bytes.NewReader(file)); err == nil || !strings.Contains(err.Error(), "format 3") {
		t.Errorf("a newer trace: %v", err)
	}
}

func FuzzReader(f *testing.F) {
	f.Add(recordFile(f, Selection{Levels: AllLevels}, exchange))
	f.Fuzz(func(t *testing.T, file []byte) {
		r, err := NewReader(bytes.NewReader(file))
		if err != nil {
			return
		}
		for id, e := range r.Events() {
			if int(e.Core) >= r.Header.Cores || int(e.Name) >= len(r.Names) || int(e.Site) >= len(r.Sites) || e.Cause >= id || e.Time < 0 {
				t.Fatalf("event %d is %+v", id, e)
			}
		}
	})
}
