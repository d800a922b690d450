package sweep

import (
	"context"
	"embed"
	"math"
	"slices"
	"strings"

	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/tools/internal/account"
	"github.com/coremesh/coremesh/tools/internal/runflags"
	"github.com/coremesh/coremesh/tools/internal/runs"
	"github.com/coremesh/coremesh/tools/internal/web"
)

//go:embed page
var pageFiles embed.FS

// page is what the template shows.
type page struct {
	Title, Method, Version     string
	Flags                      []runflags.Flag
	Answer, Findings, Failures []pageStatement
	// EnergyNote says what the estimates rest on.
	EnergyNote string
	// ChoiceLeads puts the Pareto front before the plots.
	ChoiceLeads bool
	Data        pageData
}

type pageStatement struct {
	// A line may break after each of the Pieces, and so within a long label.
	Pieces []string
	// Label is empty if it is about no point.
	Label string
	Point int
}

// pageData is for the page's script. It names points by their indexes, and its lists of labels and the like go by those.
type pageData struct {
	Labels   []string     `json:"labels"`
	Failures []string     `json:"failures"`
	Shares   [][]number   `json:"shares"`
	Parts    []pagePart   `json:"parts"`
	Columns  []pageColumn `json:"columns"`
	// Parameters is the number of columns that tell the points apart.
	Parameters int `json:"parameters"`

	// The first Shown of the Curves are in colour to begin with.
	Curves []pageSeries `json:"curves"`
	Shown  int          `json:"shown"`
	Charts []chart      `json:"charts"`

	// Problems have their points fastest first.
	Problems  []pageSeries   `json:"problems"`
	Front     []int          `json:"front"`
	TradeOffs []chart        `json:"tradeOffs"`
	Resources []pageResource `json:"resources"`
	Goals     []pageSeries   `json:"goals"`
	Goal      string         `json:"goal"`

	Packs    []string `json:"packs"`
	PackSize int      `json:"packSize"`
}

type pageSeries struct {
	Label  string `json:"label"`
	Points []int  `json:"points"`
}

type pagePart struct {
	Name    string `json:"name"`
	Class   string `json:"className"`
	Meaning string `json:"meaning"`
}

type pageColumn struct {
	Heading string   `json:"heading"`
	Numeric bool     `json:"numeric"`
	Cells   []string `json:"cells"`
	// Keys sort the cells. Where they are null, the text does.
	Keys []number `json:"keys"`
}

// pageResource has its keys, and the budget's limit, in a unit that suits them.
type pageResource struct {
	pageColumn
	Unit string `json:"unit"`
	Most number `json:"most"`
}

func (a *analysis) writeFiles(ctx context.Context, folder *runs.Folder) (err error) {
	if err := folder.WriteFile(csvFile, a.csv().CSV()); err != nil {
		return err
	}
	content := a.page()
	x, curves := a.abscissa()
	content.Data.Curves, content.Data.Charts = listSeries(curves), a.charts(x)
	for _, c := range content.Data.Charts {
		svg, err := c.svg(curves)
		if err == nil {
			err = folder.WriteFile(c.file, svg)
		}
		if err != nil {
			return err
		}
	}
	content.Data.Packs, err = a.packDetails(ctx)
	if err != nil {
		return err
	}
	html, err := web.Render(pageFiles, []string{"data.js", "chart.js", "curves.js", "choice.js", "table.js", "details.js", "main.js"}, content)
	if err != nil {
		return err
	}
	return folder.WriteFile(pageFile, html)
}

func (a *analysis) page() page {
	content := page{
		Title: a.title(), Method: a.method(), Version: platform.Version(), EnergyNote: a.mixedBases(), ChoiceLeads: a.showsEnergy,
		Answer: listStatements(a.answer()), Findings: listStatements(a.findings), Failures: listStatements(a.failures()),
		Data: pageData{
			Parameters: len(a.columns()), Columns: a.pageColumns(), Shown: shownSeries, PackSize: pointsInAPack,
			Problems: listSeries(a.problems), TradeOffs: a.tradeOffs(), Resources: a.pageResources(), Goal: a.budget.goal().superlative,
		},
	}
	if !slices.ContainsFunc(a.ranked, (*point).hasFullEnergy) {
		content.EnergyNote = "On ideal cores the energy is only that of the instructions and the network; --core times and prices a real core."
	}
	for _, flag := range a.Flags {
		// The page is made to be passed on, and its title shows the programs.
		if flag.Name != "env" && flag.Name != runflags.ProgramsFlag {
			content.Flags = append(content.Flags, flag)
		}
	}
	data, parts := &content.Data, a.parts()
	for _, part := range parts {
		data.Parts = append(data.Parts, pagePart{part.String(), web.ClassOf(part), meaningOf(part)})
	}
	for _, p := range a.points {
		data.Labels, data.Failures, data.Shares = append(data.Labels, p.label), append(data.Failures, p.failure), append(data.Shares, p.shares(parts))
		if p.onFront {
			data.Front = append(data.Front, p.index)
		}
	}
	for _, g := range goals() {
		data.Goals = append(data.Goals, listSeries([]series{{g.superlative, g.rank(a.points)}})...)
	}
	return content
}

func listStatements(statements []statement) (list []pageStatement) {
	for _, s := range statements {
		shown := pageStatement{Pieces: strings.SplitAfter(s.text, ",")}
		if s.point != nil {
			shown.Label, shown.Point = s.point.label, s.point.index
		}
		list = append(list, shown)
	}
	return list
}

func listSeries(all []series) (list []pageSeries) {
	for _, one := range all {
		indexes := make([]int, len(one.points))
		for i, p := range one.points {
			indexes[i] = p.index
		}
		list = append(list, pageSeries{one.label, indexes})
	}
	return list
}

func (a *analysis) pageColumns() (list []pageColumn) {
	columns := a.shownColumns()
	table := a.tabulate(columns)
	for i, c := range columns {
		shown := pageColumn{Heading: c.heading, Numeric: table.IsNumeric(i)}
		for _, p := range a.points {
			cell := table.Rows[p.index][i]
			shown.Cells, shown.Keys = append(shown.Cells, cell), append(shown.Keys, number(c.keyOf(p, cell)))
		}
		list = append(list, shown)
	}
	return list
}

func (a *analysis) pageResources() (list []pageResource) {
	for _, r := range resources() {
		var most float64
		for _, p := range a.ranked {
			most = max(most, r.value(p))
		}
		unit := min(int(math.Log10(max(most, 1)))/3, len(r.units)-1)
		scale := math.Pow(1000, float64(unit))
		shown := pageResource{pageColumn{Heading: r.name, Numeric: true}, r.units[unit], number(a.budget.most(r.name) / scale)}
		shown.Cells, shown.Keys = make([]string, len(a.points)), slices.Repeat([]number{number(math.NaN())}, len(a.points))
		for _, p := range a.ranked {
			shown.Cells[p.index], shown.Keys[p.index] = r.format(r.value(p)), number(r.value(p)/scale)
		}
		list = append(list, shown)
	}
	return list
}

func meaningOf(part account.Part) string {
	return [account.Parts]string{
		account.Useful:       "The work that the run with the fewest cores needed. In weak scaling, it grows with the cores.",
		account.ExtraWork:    "All other time in which cores ran code: the library, repeated work, longer stalls.",
		account.Imbalance:    "What cores worked less than the busiest one.",
		account.Dependencies: "Time in which even the busiest core waited for the work of others.",
		account.Network:      "Time in which it waited because the critical path was in the network.",
		account.Lost:         "The time of lost cores, and the work of theirs that was done again.",
		account.Stopped:      "The time from a running core's last act to an end that it has not reached.",
	}[part]
}
