package sweep

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/tools/internal/account"
	"github.com/coremesh/coremesh/tools/internal/sheet"
)

// maxRegionColumns bounds the CSV's width; the result files have all regions.
const maxRegionColumns = 32

type column struct {
	heading string
	cell    func(*point) string
	// key sorts the points that passed. Without one, the cell is read as a quantity.
	key func(*point) float64
}

// keyOf is NaN for a cell that sorts as text, or last.
func (c column) keyOf(p *point, cell string) float64 {
	switch {
	case c.key == nil:
		return amountOf(cell)
	case p.failure != "":
		return math.NaN()
	}
	return c.key(p)
}

// amountOf reads a user's value, so that 2MiB sorts after 64KiB and 1GHz after 500MHz.
func amountOf(text string) float64 {
	var size sim.Size
	var frequency sim.Frequency
	if value, err := strconv.ParseFloat(text, 64); err == nil {
		return value
	} else if size.UnmarshalText([]byte(text)) == nil {
		return float64(size)
	} else if frequency.UnmarshalText([]byte(text)) == nil {
		return float64(frequency)
	} else if time, err := sim.ParseTime(text); err == nil {
		return float64(time)
	}
	return math.NaN()
}

func (a *analysis) tabulate(columns []column) (table sheet.Table) {
	for _, c := range columns {
		table.Headings = append(table.Headings, c.heading)
	}
	for _, p := range a.points {
		var row []string
		for _, c := range columns {
			row = append(row, c.cell(p))
		}
		table.Add(row...)
	}
	return table
}

// measured is a column for the points that have a result.
func measured(heading string, cell func(*point) string) column {
	return column{heading: heading, cell: func(p *point) string {
		if p.outcome == "" {
			return ""
		}
		return cell(p)
	}}
}

func (c column) sortedBy(key func(*point) float64) column {
	c.key = key
	return c
}

// derived is a column for the points that passed.
func derived(heading string, format func(float64) string, value func(*scaling) float64) column {
	return column{heading: heading, key: func(p *point) float64 { return value(p.scaling) }, cell: func(p *point) string {
		if p.scaling == nil || !isFinite(value(p.scaling)) {
			return ""
		}
		return format(value(p.scaling))
	}}
}

// around puts the user's columns before and after ours, under names that ours do not have.
func (a *analysis) around(ours []column) (columns []column) {
	unique := func(kind, name string) string {
		if slices.ContainsFunc(slices.Concat(ours, columns), func(c column) bool { return c.heading == name }) {
			return kind + ":" + name
		}
		return name
	}
	for _, name := range a.columns() {
		columns = append(columns, column{heading: unique("var", name), cell: func(p *point) string {
			value, _ := p.parameters.Get(name)
			return value
		}})
	}
	var metrics []column
	for i, m := range a.reader.metrics {
		metrics = append(metrics, column{heading: unique("metric", m.name), cell: func(p *point) string { return p.metrics[i] }})
	}
	return slices.Concat(columns, ours, metrics)
}

// table is for people.
func (a *analysis) table() sheet.Table { return a.tabulate(a.shownColumns()) }

func formatSpeedUp(x float64) string { return fmt.Sprintf("%.2f", x) }

func (a *analysis) shownColumns() []column {
	columns := []column{
		measured("time", func(p *point) string { return p.time.Rough() }).sortedBy(func(p *point) float64 { return float64(p.time) }),
		measured("instructions", func(p *point) string { return sheet.Count(p.instructions) }).sortedBy(func(p *point) float64 { return float64(p.instructions) }),
	}
	columns = append(columns, a.modelColumns()...)
	if a.showsEnergy && len(a.ranked) > 1 {
		columns = append(columns, frontColumn("Pareto", "yes", ""))
	}
	if a.baselinesDiffer() {
		columns = append(columns, derived(a.named("shared speed-up"), formatSpeedUp, func(s *scaling) float64 { return s.sharedSpeedUp }))
	}
	if a.scales {
		columns = append(columns,
			derived(a.named("speed-up"), formatSpeedUp, func(s *scaling) float64 { return s.speedUp }),
			derived(a.named("serial"), percent, func(s *scaling) float64 { return s.serialFraction }),
			derived(a.named("efficiency"), percent, func(s *scaling) float64 { return s.efficiency }))
	}
	usefulIsEfficiency := a.scales && !slices.ContainsFunc(a.points, func(p *point) bool {
		return p.scaling != nil && percent(p.scaling.efficiency) != percent(p.scaling.account.Share(account.Useful))
	})
	for _, part := range a.parts() {
		if part == account.Useful && usefulIsEfficiency || part == account.ExtraWork && !a.scales {
			continue
		}
		columns = append(columns, derived(part.String(), percent, func(s *scaling) float64 { return s.account.Share(part) }))
	}
	if len(a.failures()) > 0 {
		columns = append(columns, column{heading: "status", cell: (*point).status})
	}
	return a.around(columns)
}

func frontColumn(heading, on, off string) column {
	return column{heading: heading, cell: func(p *point) string {
		if p.onFront {
			return on
		}
		return off
	}}
}

// parts leaves out the rare ones that no point has.
func (a *analysis) parts() []account.Part {
	return slices.DeleteFunc(shownParts(), func(part account.Part) bool {
		return part > account.Network && !slices.ContainsFunc(a.points, func(p *point) bool { return p.scaling != nil && p.account.Times[part] > 0 })
	})
}

func (p *point) status() string {
	if p.failure != "" && p.exitCode == 0 {
		return "failed"
	}
	return cmp.Or(string(p.outcome), "failed")
}

// csv is for programs. It holds nothing that depends on the host.
func (a *analysis) csv() sheet.Table {
	exact := func(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }
	columns := []column{
		{heading: "status", cell: (*point).status},
		measured("outcome", func(p *point) string { return string(p.outcome) }),
		measured("exit_code", func(p *point) string { return fmt.Sprint(p.exitCode) }),
		measured("instructions", func(p *point) string { return fmt.Sprint(p.instructions) }),
		measured("time_ps", func(p *point) string { return fmt.Sprint(int64(p.time)) }),
		measured("messages", func(p *point) string { return fmt.Sprint(p.messages) }),
		measured("bytes", func(p *point) string { return fmt.Sprint(p.bytes) }),
		derived("baseline_n", exact, func(s *scaling) float64 { return float64(s.baseline.cores) }),
		derived("speedup", exact, func(s *scaling) float64 { return s.speedUp }),
		derived("efficiency", exact, func(s *scaling) float64 { return s.efficiency }),
		derived("serial_fraction", exact, func(s *scaling) float64 { return s.serialFraction }),
	}
	for _, part := range shownParts() {
		columns = append(columns, derived(strings.ReplaceAll(part.String(), " ", "_"), exact, func(s *scaling) float64 { return s.account.Share(part) }))
	}
	columns = append(columns, column{heading: "scaling", cell: func(*point) string { return string(a.kind) }},
		derived("shared_speedup", exact, func(s *scaling) float64 { return s.sharedSpeedUp }), frontColumn("pareto", "true", "false"))
	columns = append(columns, exactModelColumns()...)
	columns = append(columns, a.counterColumns()...)
	for _, name := range a.regionNames() {
		columns = append(columns, column{heading: "region:" + name + ":time_ps", cell: func(p *point) string {
			if region := p.region(name); region != nil {
				return fmt.Sprint(int64(region.Time))
			}
			return ""
		}})
	}
	return a.tabulate(a.around(append(columns,
		column{heading: "failure", cell: func(p *point) string { return p.failure }},
		column{heading: "folder", cell: func(p *point) string { return p.folder }})))
}

func (a *analysis) regionNames() (names []string) {
	for _, p := range a.points {
		for _, region := range p.regions {
			if len(names) < maxRegionColumns && !slices.Contains(names, region.Name) {
				names = append(names, region.Name)
			}
		}
	}
	return names
}

func percent(share float64) string {
	return strings.Replace(fmt.Sprintf("%.1f%%", 100*share), "-0.0%", "0.0%", 1)
}
