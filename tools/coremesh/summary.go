package main

import (
	"fmt"
	"io"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/platform"
)

// shownRegions keeps the summary short; the result file has them all.
const shownRegions = 8

func printDiagnostics(out io.Writer, r *platform.Result) {
	for _, warning := range r.Warnings {
		fmt.Fprintln(out, "coremesh: warning:", warning)
	}
	if r.Report != "" {
		fmt.Fprintln(out, "coremesh:", r.Report)
	}
}

func printSummary(out io.Writer, r *platform.Result) {
	fmt.Fprintf(out, "coremesh: %s: %s, %s, %s, %s simulated\n", r.Outcome, counted(uint64(len(r.Cores)), "core"),
		counted(r.Instructions, "instruction"), counted(r.Messages, "message"), roughTime(r.Time))
	regions := totalRegions(r.Regions)
	for _, region := range regions[:min(len(regions), shownRegions)] {
		fmt.Fprintf(out, "  region %q: %s, %s, at most %s on one core\n", region.Name,
			counted(region.Calls, "call"), counted(region.Instructions, "instruction"), roughTime(region.Time))
	}
	fmt.Fprintf(out, "  host: %.2f s, %s MIPS, %s engine, %s, %s\n", r.Host.Wall, humanize.Comma(int64(r.Host.MIPS)),
		r.Host.Engine, counted(uint64(r.Host.Threads), "thread"), humanize.IBytes(r.Host.Memory))
}

// totalRegions adds up each name's calls and instructions, and keeps its longest time.
func totalRegions(regions []machine.RegionResult) []*machine.RegionResult {
	var totals []*machine.RegionResult
	byName := map[string]*machine.RegionResult{}
	for _, region := range regions {
		total := byName[region.Name]
		if total == nil {
			total = &machine.RegionResult{Name: region.Name}
			byName[region.Name], totals = total, append(totals, total)
		}
		total.Calls += region.Calls
		total.Instructions += region.Instructions
		total.Time = max(total.Time, region.Time)
	}
	return totals
}

func counted(count uint64, noun string) string {
	return humanize.Comma(int64(count)) + " " + english.PluralWord(int(count), noun, "")
}

// roughTime keeps four digits.
func roughTime(t machine.Time) string {
	step := machine.Time(1)
	for t/step >= 10_000 {
		step *= 10
	}
	return (t / step * step).String()
}
