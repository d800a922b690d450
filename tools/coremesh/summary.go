package main

import (
	"fmt"
	"io"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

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
		counted(r.Instructions, "instruction"), counted(r.Messages, "message"), r.Time.Rough())
	if w := r.Worksteal; w.Tasks > 0 {
		fmt.Fprintf(out, "  work stealing: %s, %s, %s\n", counted(w.Requests, "request"), counted(w.Steals, "steal"), counted(w.Tasks, "task"))
	}
	regions := r.RegionTotals()
	for _, region := range regions[:min(len(regions), shownRegions)] {
		fmt.Fprintf(out, "  region %q: %s, %s, at most %s on one core\n", region.Name,
			counted(region.Calls, "call"), counted(region.Instructions, "instruction"), region.Time.Rough())
	}
	fmt.Fprintf(out, "  host: %.2f s, %s MIPS, %s engine, %s, %s\n", r.Host.Wall, humanize.Comma(int64(r.Host.MIPS)),
		r.Host.Engine, counted(uint64(r.Host.Threads), "thread"), humanize.IBytes(r.Host.Memory))
}

func counted(count uint64, noun string) string {
	return humanize.Comma(int64(count)) + " " + english.PluralWord(int(count), noun, "")
}
