package platform

import (
	"cmp"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/timing"
)

// In these tables a key that is nil, or empty, has its model's value, or else its default. Package timing says what each means.

// Pipeline holds the rules by which a core's instructions issue.
type Pipeline struct {
	IssueWidth    *int   `toml:"issue_width,omitempty" json:"issue_width,omitempty" comment:"instructions in a cycle: 1 or 2"`
	FetchBytes    *int   `toml:"fetch_bytes,omitempty" json:"fetch_bytes,omitempty" comment:"the size of an aligned fetch" unit:"bytes"`
	Straddle      *int   `toml:"straddle,omitempty" json:"straddle,omitempty" comment:"cycles lost by a jump to an instruction that takes two fetches"`
	Misaligned    *int   `toml:"misaligned,omitempty" json:"misaligned,omitempty" comment:"cycles lost by an access that crosses a word"`
	JumpLead      *int   `toml:"jump_lead,omitempty" json:"jump_lead,omitempty" comment:"cycles by which an indirect jump needs its operand sooner"`
	AfterAccess   *int   `toml:"after_access,omitempty" json:"after_access,omitempty" comment:"cycles that a multiply or divide waits after a load or store"`
	Interlock     string `toml:"interlock,omitempty" json:"interlock,omitempty" comment:"who waits for a result: readers, other_writers, writers or fields"`
	TransferWaits *bool  `toml:"transfer_waits,omitempty" json:"transfer_waits,omitempty" comment:"a transfer does not issue with an instruction that has waited"`
	Replay        *int   `toml:"replay,omitempty" json:"replay,omitempty" comment:"cycles after which a refused instruction is tried again"`
	SharedPort    *int   `toml:"shared_port,omitempty" json:"shared_port,omitempty" comment:"cycles from a free write slot to the use of a product or quotient"`
	FetchAhead    *bool  `toml:"fetch_ahead,omitempty" json:"fetch_ahead,omitempty" comment:"fetching goes on while instructions wait"`
}

// Iteration says how a multiplier or a divider finishes early.
type Iteration struct {
	EarlyOut     string `toml:"early_out,omitempty" json:"early_out,omitempty" comment:"never, zero, repeat, divisor, quotient or operand"`
	Least        *int   `toml:"least,omitempty" json:"least,omitempty" comment:"cycles of the shortest operation"`
	BitsPerCycle *int   `toml:"bits_per_cycle,omitempty" json:"bits_per_cycle,omitempty" comment:"steps in a cycle"`
}

// Predictor describes a core's branch prediction.
type Predictor struct {
	Scheme       string `toml:"scheme,omitempty" json:"scheme,omitempty" comment:"none, static or dynamic"`
	Penalty      *int   `toml:"penalty,omitempty" json:"penalty,omitempty" comment:"cycles lost by a misprediction"`
	Inside       *int   `toml:"penalty_inside,omitempty" json:"penalty_inside,omitempty" comment:"further cycles if a taken transfer is not the last of its fetch"`
	Late         *int   `toml:"penalty_late,omitempty" json:"penalty_late,omitempty" comment:"further cycles if another transfer has waited in its fetch"`
	Stalled      *int   `toml:"penalty_stalled,omitempty" json:"penalty_stalled,omitempty" comment:"further cycles if the wrong path stalls at once"`
	PerFetch     *bool  `toml:"per_fetch,omitempty" json:"per_fetch,omitempty" comment:"a fetch has only one prediction"`
	BTB          *int   `toml:"btb,omitempty" json:"btb,omitempty" comment:"entries of the branch target buffer"`
	Redirect     *int   `toml:"redirect,omitempty" json:"redirect,omitempty" comment:"cycles in which the decoder finds a target that the BTB lacks"`
	BHT          *int   `toml:"bht,omitempty" json:"bht,omitempty" comment:"counters of the branch history table"`
	CounterBits  *int   `toml:"counter_bits,omitempty" json:"counter_bits,omitempty" comment:"the width of a counter"`
	CounterStart *int   `toml:"counter_start,omitempty" json:"counter_start,omitempty" comment:"a counter's value at reset"`
	HistoryBits  *int   `toml:"history_bits,omitempty" json:"history_bits,omitempty" comment:"outcomes that choose a counter, as in gshare"`
	HistoryHash  *int   `toml:"history_hash,omitempty" json:"history_hash,omitempty" comment:"bits into which those are folded"`
	RAS          *int   `toml:"ras,omitempty" json:"ras,omitempty" comment:"entries of the return address stack"`
	RASRepair    string `toml:"ras_repair,omitempty" json:"ras_repair,omitempty" comment:"after a misprediction: restore, recount or none"`
}

const maxCycles = math.MaxUint8

func isTrue(value *bool) bool { return value != nil && *value }

func kindNames() []string {
	names := make([]string, 0, timing.KindCount)
	for kind := range timing.KindCount {
		names = append(names, kind.String())
	}
	return names
}

// figures returns one for each kind of instruction. A part of a class that has none has the class's, and that the least.
func (r *keyReader) figures(table string, given map[string]int, least, most int) (figures [timing.KindCount]uint8) {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if kinds := kindNames(); !slices.Contains(kinds, name) {
			r.fail(table+"."+name, "unknown class of instruction: use %s", strings.Join(kinds, ", "))
		} else if cycles := given[name]; cycles < least || cycles > most {
			r.fail(table+"."+name, "an instruction cannot take %d cycles: use %d to %d", cycles, least, most)
		}
	}
	for kind := range timing.KindCount {
		figure, own := given[kind.String()]
		if !own {
			figure = given[kind.Class().String()]
		}
		figures[kind] = uint8(max(figure, least))
	}
	return figures
}

func (r *keyReader) pipeline(p Pipeline) timing.Pipeline {
	width := r.number("pipeline.issue_width", p.IssueWidth, 1, 1, 2)
	return timing.Pipeline{
		IssueWidth:    width,
		FetchBytes:    r.powerOfTwo("pipeline.fetch_bytes", p.FetchBytes, 4*width, 4, timing.MaxFetchBytes),
		Straddle:      r.number("pipeline.straddle", p.Straddle, 0, 0, maxCycles),
		Misaligned:    r.number("pipeline.misaligned", p.Misaligned, 0, 0, maxCycles),
		JumpLead:      r.number("pipeline.jump_lead", p.JumpLead, 0, 0, maxCycles),
		AfterAccess:   r.number("pipeline.after_access", p.AfterAccess, 0, 0, maxCycles),
		Interlock:     timing.Interlock(r.choice("pipeline.interlock", p.Interlock, timing.Interlocks())),
		Replay:        r.number("pipeline.replay", p.Replay, 0, 0, maxCycles),
		SharedPort:    r.number("pipeline.shared_port", p.SharedPort, 0, 0, maxCycles),
		FetchAhead:    isTrue(p.FetchAhead),
		TransferWaits: isTrue(p.TransferWaits),
	}
}

func (r *keyReader) iteration(table string, i Iteration) timing.Iteration {
	return timing.Iteration{
		EarlyOut:     timing.EarlyOut(r.choice(table+".early_out", i.EarlyOut, timing.EarlyOuts())),
		Least:        r.number(table+".least", i.Least, 1, 1, maxCycles),
		BitsPerCycle: r.powerOfTwo(table+".bits_per_cycle", i.BitsPerCycle, 1, 1, 64),
	}
}

// predictor cuts the counters' start and the history down to size, so that a sweep can shrink a model's table.
func (r *keyReader) predictor(p Predictor) timing.Predictor {
	const maxCounterBits = 7
	bht := r.powerOfTwo("predictor.bht", p.BHT, 512, 0, timing.MaxBHT)
	width := r.number("predictor.counter_bits", p.CounterBits, 2, 1, maxCounterBits)
	penalty := r.number("predictor.penalty", p.Penalty, 2, 0, maxCycles)
	history := min(r.number("predictor.history_bits", p.HistoryBits, 0, 0, timing.MaxHistoryBits), bits.Len(uint(max(bht, 1)))-1)
	return timing.Predictor{
		Scheme:       timing.Scheme(r.choice("predictor.scheme", p.Scheme, timing.Schemes())),
		Penalty:      penalty,
		Inside:       penalty + r.number("predictor.penalty_inside", p.Inside, 0, 0, maxCycles),
		Late:         penalty + r.number("predictor.penalty_late", p.Late, 0, 0, maxCycles),
		PerFetch:     isTrue(p.PerFetch),
		BTB:          r.number("predictor.btb", p.BTB, 32, 0, timing.MaxBTB),
		Redirect:     r.number("predictor.redirect", p.Redirect, 0, 0, maxCycles),
		BHT:          bht,
		CounterBits:  width,
		CounterStart: min(r.number("predictor.counter_start", p.CounterStart, 0, 0, 1<<maxCounterBits-1), 1<<width-1),
		HistoryBits:  history,
		HistoryHash:  min(r.number("predictor.history_hash", p.HistoryHash, 0, 0, timing.MaxHistoryBits), history),
		Stalled:      r.number("predictor.penalty_stalled", p.Stalled, 0, 0, maxCycles),
		RAS:          r.number("predictor.ras", p.RAS, 8, 0, timing.MaxRAS),
		RASRepair:    timing.Repair(r.choice("predictor.ras_repair", p.RASRepair, timing.Repairs())),
	}
}

// timingModel returns the model that the group's keys describe.
func (g CoreGroup) timingModel() (timing.Model, *KeyError) {
	var r keyReader
	r.choice("model", g.Model, Models())
	g = g.withModel()
	model := timing.Model{
		Cycles: r.figures("cycles", g.Cycles, 1, maxCycles), Latency: r.figures("latency", g.Latency, 1, maxCycles),
		WritePort: r.figures("write_port", g.WritePort, 0, timing.MaxWritePort), Pipeline: r.pipeline(g.Pipeline),
		Multiplier: r.iteration("multiplier", g.Multiplier), Divider: r.iteration("divider", g.Divider), Predictor: r.predictor(g.Predictor),
	}
	r.caches(g, &model)
	return model, r.err
}

// Timed reports whether the group's time needs more than a table of cycles for the classes. Only then are its events counted.
func (g CoreGroup) Timed() bool {
	g = g.withModel()
	isPart := func(name string) bool { return slices.Index(kindNames(), name) >= int(cpu.ClassCount) }
	return len(g.Latency)+len(g.WritePort) > 0 || slices.ContainsFunc(slices.Collect(maps.Keys(g.Cycles)), isPart) ||
		g.Pipeline != Pipeline{} || g.Multiplier != Iteration{} || g.Divider != Iteration{} || g.Predictor != Predictor{} ||
		g.timesMemory()
}

// ModelName names the group's model for a reader, and says so if keys have changed it.
func (g CoreGroup) ModelName() string {
	name := strings.ToLower(cmp.Or(g.Model, IdealModel))
	own, _ := g.timingModel()
	if named, _ := (CoreGroup{Model: g.Model}).timingModel(); own != named {
		return "modified " + name
	}
	return name
}
