package export

import (
	"bufio"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/trace"
)

// maxRankedStacks bounds memory: past so many stacks, those of all ranks are merged.
const maxRankedStacks = 100_000

// spanContext is what the spans that are open on a core say of its place.
type spanContext struct {
	// region and call are labels plus 1, or 0 for none.
	region, call uint32
	callSite     trace.SiteID
}

// stack is all that a profile tells apart. Its site is 0 for a wait in a call.
type stack struct {
	spanContext
	site  trace.SiteID
	lane  int32 // or trace.NoCore for all
	stall trace.Stall
}

type weight struct {
	samples          int64
	running, waiting sim.Time
	misses           trace.MissCounts
}

// tally adds up the weights of stacks, in the order in which they first come.
type tally struct {
	stacks  numbering[stack]
	weights []weight
	merged  bool
	// timed says that a sample has had a timing model's cost.
	timed bool
}

func (t *tally) add(s stack, more weight) {
	if t.merged {
		s.lane = trace.NoCore
	}
	number := int(t.stacks.of(s))
	if number == len(t.weights) {
		t.weights = append(t.weights, weight{})
	}
	w := &t.weights[number]
	w.samples, w.running, w.waiting = w.samples+more.samples, w.running+more.running, w.waiting+more.waiting
	w.misses.Add(more.misses)
	if !t.merged && len(t.weights) > maxRankedStacks {
		ranked := *t
		*t = tally{merged: true, timed: t.timed}
		for i, s := range ranked.stacks.values {
			t.add(s, ranked.weights[i])
		}
	}
}

// writePprof sorts, because a sample may come before the end of a call that it follows.
func writePprof(in *source, out *bufio.Writer) error {
	var total tally
	var end sim.Time
	keep := func(m *mark) bool {
		end = max(end, m.time)
		if m.kind == trace.Sample {
			m.time++ // it belongs to a span that begins at its time, and not to one that ends there
		}
		return m.kind == trace.Sample || m.kind.Opens() || m.kind == trace.Wait && m.shape == enter
	}
	open := []spanContext{{}} // a lane's spans have all ended when the next one's begin
	err := in.eachSortedMark(true, keep, func(m *mark) {
		switch inner := open[len(open)-1]; {
		case m.shape == leave:
			open = open[:len(open)-1]
		case m.kind == trace.Region:
			open = append(open, spanContext{region: m.label + 1})
		case m.kind == trace.Call:
			open = append(open, spanContext{inner.region, m.label + 1, m.site})
		case m.kind == trace.Task:
			open = append(open, spanContext{region: inner.region})
		case m.kind == trace.Sample:
			cost, period := trace.Cost(m.size), sim.Time(m.value)
			total.timed = total.timed || cost != 0
			total.add(stack{inner, m.site, m.lane, cost.Stall()}, weight{samples: 1, running: period, misses: cost.Misses(period)})
		case inner.call != 0:
			total.add(stack{inner, 0, m.lane, trace.NoStall}, weight{waiting: sim.Time(m.value)})
		default:
			total.add(stack{inner, m.site, m.lane, trace.NoStall}, weight{waiting: sim.Time(m.value)})
		}
	})
	if err != nil {
		return err
	}
	return newProfileBuilder(in, end).build(&total).Write(out)
}

type profileBuilder struct {
	in        *source
	profile   *profile.Profile
	functions map[trace.Frame]*profile.Function
	sites     map[trace.SiteID]*profile.Location
	calls     map[uint32]*profile.Location
}

func nanoseconds(t sim.Time) int64 { return int64(t+500) / 1000 }

func newProfileBuilder(in *source, end sim.Time) *profileBuilder {
	running := &profile.ValueType{Type: "running", Unit: "nanoseconds"}
	// The mapping's flags keep pprof from looking for symbols.
	program := &profile.Mapping{
		ID: 1, Limit: 1<<64 - 1, File: in.Header.Program, HasFunctions: true, HasFilenames: true, HasLineNumbers: true, HasInlineFrames: true,
	}
	return &profileBuilder{in, &profile.Profile{
		SampleType:        []*profile.ValueType{{Type: "samples", Unit: "count"}, running, {Type: "waiting", Unit: "nanoseconds"}},
		DefaultSampleType: running.Type, PeriodType: running, Mapping: []*profile.Mapping{program},
		DurationNanos: nanoseconds(max(end-in.Header.Selection.From, 0)),
		Comments:      []string{fmt.Sprintf("%s time, summed over the cores", in.Header.Clock)},
	}, map[trace.Frame]*profile.Function{}, map[trace.SiteID]*profile.Location{}, map[uint32]*profile.Location{}}
}

func (b *profileBuilder) build(total *tally) *profile.Profile {
	if total.timed {
		b.profile.SampleType = append(b.profile.SampleType, &profile.ValueType{Type: "stalled", Unit: "nanoseconds"})
		for miss := range trace.Misses {
			b.profile.SampleType = append(b.profile.SampleType, &profile.ValueType{Type: strings.ReplaceAll(miss.String(), " ", "_"), Unit: "count"})
		}
	}
	for i, s := range total.stacks.values {
		w := total.weights[i]
		sample := &profile.Sample{
			Location: b.locations(s), Value: []int64{w.samples, nanoseconds(w.running), nanoseconds(w.waiting)}, Label: map[string][]string{},
		}
		if total.timed {
			addCosts(sample, s.stall, w)
		}
		if s.lane != trace.NoCore {
			thread := b.in.ThreadOf(s.lane)
			sample.Label["rank"] = []string{fmt.Sprint(thread.Core)}
			if len(b.in.Threads) > 0 {
				sample.Label["thread"] = []string{fmt.Sprint(thread.Number)}
			}
		}
		if s.region != 0 {
			sample.Label["region"] = []string{b.in.labels.values[s.region-1].text}
		}
		b.profile.Sample = append(b.profile.Sample, sample)
	}
	return b.profile
}

func addCosts(sample *profile.Sample, stall trace.Stall, w weight) {
	var stalled sim.Time
	if stall != trace.NoStall {
		stalled, sample.Label["stall"] = w.running, []string{stall.String()}
	}
	sample.Value = append(sample.Value, nanoseconds(stalled))
	for _, count := range w.misses {
		sample.Value = append(sample.Value, int64(min(math.Round(count), 1<<62)))
	}
}

// locations puts the library's code under the call that the user has made, which a tail call may have taken off the stack.
func (b *profileBuilder) locations(s stack) (locations []*profile.Location) {
	var name string
	if s.call != 0 {
		name = b.in.labels.values[s.call-1].text
	}
	named := false
	for site := range b.in.Stack(s.site) {
		if s.call != 0 && s.callSite != 0 && b.in.Sites[site].Address == b.in.Sites[s.callSite].Address {
			break
		}
		locations = append(locations, b.site(site))
		named = named || slices.ContainsFunc(b.in.Sites[site].Frames, func(f trace.Frame) bool { return f.Function == name })
	}
	if s.call != 0 && !named {
		if b.calls[s.call] == nil {
			b.calls[s.call] = b.locate(trace.Site{Frames: []trace.Frame{{Function: name}}})
		}
		locations = append(locations, b.calls[s.call])
	}
	for site := range b.in.Stack(s.callSite) {
		locations = append(locations, b.site(site))
	}
	if locations == nil {
		return []*profile.Location{b.site(0)}
	}
	return locations
}

func (b *profileBuilder) site(id trace.SiteID) *profile.Location {
	if b.sites[id] == nil {
		b.sites[id] = b.locate(b.in.Sites[id])
	}
	return b.sites[id]
}

func (b *profileBuilder) locate(site trace.Site) *profile.Location {
	p := b.profile
	location := &profile.Location{ID: uint64(len(p.Location) + 1), Mapping: p.Mapping[0], Address: site.Address}
	for _, frame := range site.Frames {
		key := trace.Frame{Function: cmp.Or(frame.Function, fmt.Sprintf("%#x", site.Address)), File: frame.File}
		if b.functions[key] == nil {
			b.functions[key] = &profile.Function{ID: uint64(len(p.Function) + 1), Name: plainText(key.Function), Filename: key.File}
			p.Function = append(p.Function, b.functions[key])
		}
		location.Line = append(location.Line, profile.Line{Function: b.functions[key], Line: int64(frame.Line)})
	}
	p.Location = append(p.Location, location)
	return location
}
