package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/machine/activity"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/tools/internal/account"
	"github.com/coremesh/coremesh/tools/internal/sheet"
	"github.com/coremesh/coremesh/tools/internal/words"
	"github.com/coremesh/coremesh/trace"
	"github.com/coremesh/coremesh/trace/profile"
	"github.com/coremesh/coremesh/translate/cpu"
)

// The tables here are of timing models and of energy. They are empty on ideal cores.

// amount is a row of a table that shares out a total.
type amount struct {
	name, text string
	value      float64
}

func sharesTable(title, note, noun, unit string, amounts []amount, rows int) section {
	var total float64
	for _, a := range amounts {
		total += a.value
	}
	const whole = 1 << 40
	share := func(a amount) sim.Time { return sim.Time(math.Ceil(a.value / max(total, 1) * whole)) }
	return ranked(newSection(title, note, noun, unit, "share"), amounts, rows, share, func(a amount) []string {
		return []string{a.name, a.text, words.Percent(share(a), whole)}
	})
}

// wholeRun returns the counts of all ranks. A partial trace has none.
func (r *Report) wholeRun() *activity.Activity {
	if r.Result == nil {
		return &activity.Activity{}
	}
	return &r.Result.Activity
}

func (r *Report) cycleTable(rows int) section {
	var amounts []amount
	for stall, cycles := range account.CyclesByStall(r.wholeRun()) {
		name := trace.Stall(stall).String()
		switch trace.Stall(stall) {
		case trace.NoStall:
			name = "issuing"
		case trace.DCacheStall:
			name = "dcache misses and writes"
		}
		amounts = append(amounts, amount{name, sheet.Count(cycles), float64(cycles)})
	}
	return sharesTable("Running cycles", "Of all ranks over the whole run, by what they stall for.", "cause", "cycles", amounts, rows)
}

func (r *Report) classTable(rows int) section {
	var amounts []amount
	for class, count := range r.wholeRun().Pipeline.Classes.ByClass() {
		amounts = append(amounts, amount{cpu.Class(class).String(), sheet.Count(count), float64(count)})
	}
	return sharesTable("Instructions", "Of all ranks over the whole run.", "class", "instructions", amounts, rows)
}

func (r *Report) showsEnergy() bool { return r.Result != nil && r.Result.EnergyIsOfInterest() }

func (r *Report) energyTable(rows int) section {
	var amounts []amount
	if r.showsEnergy() {
		for _, part := range r.Result.EnergyParts.List() {
			amounts = append(amounts, amount{part.Name, part.Energy.Rough(), float64(*part.Energy)})
		}
	}
	return sharesTable("Energy", "An estimate, for the whole run.", "part", "energy", amounts, rows)
}

// leastSamples of a line make an estimate of its misses. A single one would stand for thousands.
const leastSamples = 5

// stallTable has a column for each kind of miss that any line has.
func (r *Report) stallTable(rows int) section {
	lines := slices.DeleteFunc(slices.Clone(r.Lines), func(h *profile.Hotspot) bool { return h.Samples < leastSamples })
	s := newSection("Stalls by line", "From samples of the running time, so the counts are estimates.", "place", "of running", "most for", "samples")
	var kinds []trace.Miss
	for miss := range trace.Misses {
		if slices.ContainsFunc(lines, func(h *profile.Hotspot) bool { return h.Misses[miss] > 0 }) {
			kinds, s.Headings = append(kinds, miss), append(s.Headings, miss.String())
		}
	}
	total := r.SampledTime()
	return ranked(s, lines, rows, func(h *profile.Hotspot) sim.Time { return h.Stalls.Stalled() }, func(h *profile.Hotspot) []string {
		row := []string{profile.Where(h.Place), words.Percent(h.Stalls.Stalled(), total), h.Stalls.Worst().String(), sheet.Count(h.Samples)}
		for _, miss := range kinds {
			row = append(row, sheet.Count(twoDigits(h.Misses[miss])))
		}
		return row
	})
}

// twoDigits rounds an estimate to what samples can tell.
func twoDigits(count float64) uint64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(count, 'g', 2, 64), 64)
	return uint64(min(math.Round(rounded), math.MaxInt64))
}

// countTable lists cores or regions, with the columns that the whole run has.
func countTable[Item any](r *Report, s section, items []Item, rows int, describe func(Item) (string, *activity.Activity)) section {
	all := r.wholeRun()
	if !all.Timed() {
		return s
	}
	s.Headings = append(s.Headings, "instructions", "CPI", "mispredictions")
	for _, cache := range all.AllCaches() {
		if cache.CacheCounts != nil {
			s.Headings = append(s.Headings, cache.Name+" misses")
		}
	}
	s.Headings = append(s.Headings, "energy")
	weight := func(item Item) sim.Time {
		_, a := describe(item)
		return sim.Time(a.RunningCycles())
	}
	return ranked(s, items, rows, weight, func(item Item) []string {
		name, a := describe(item)
		row := []string{name, sheet.Count(a.TimedInstructions()), fmt.Sprintf("%.2f", a.CyclesPerInstruction()), sheet.Count(a.Pipeline.Mispredictions)}
		for i, cache := range a.AllCaches() {
			if cache.CacheCounts != nil && all.AllCaches()[i].CacheCounts != nil {
				row = append(row, sheet.Count(cache.Misses))
			} else if all.AllCaches()[i].CacheCounts != nil {
				row = append(row, "")
			}
		}
		return append(row, a.Energy.Rough())
	})
}

func (r *Report) rankCountTable(rows int) section {
	if r.Result == nil {
		return section{}
	}
	s := newSection("Counts by rank", "Over the whole run. CPI is the cycles of an instruction.", "rank")
	return countTable(r, s, r.Result.Cores, rows, func(c machine.CoreResult) (string, *activity.Activity) { return strconv.Itoa(c.ID), &c.Activity })
}

func (r *Report) regionCountTable(rows int) section {
	if r.Result == nil {
		return section{}
	}
	s := newSection("Counts by region", "Of all ranks over the whole run.", "region")
	return countTable(r, s, r.Result.RegionTotals(), rows, func(g machine.RegionResult) (string, *activity.Activity) { return g.Name, &g.Activity })
}

func (r *Report) modelFacts() (facts []fact) {
	if all := r.wholeRun(); all.Timed() {
		facts = append(facts, fact{"cycles an instruction", fmt.Sprintf("%.2f", all.CyclesPerInstruction())})
	}
	if r.showsEnergy() {
		facts = append(facts, fact{"estimated energy", r.Result.Energy.Rough()})
	}
	return facts
}
