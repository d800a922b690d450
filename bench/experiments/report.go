package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
)

func (e *experiment) table() string {
	var text strings.Builder
	axis, _ := e.axis(trial{})
	fmt.Fprintf(&text, "| %s | Sequential | Slowest worker | Master | Speed-up | Published | Cycles on a mesh | On a mesh |\n", axis)
	text.WriteString(strings.Repeat("|--:", 8) + "|\n")
	count := func(n uint64) string { return humanize.Comma(int64(n)) }
	for _, t := range e.trials {
		_, value := e.axis(t)
		fmt.Fprintf(&text, "| %d | %s | %s | %s | %.2f | %.2f | %s | %.2f |\n", value, count(t.sequential), count(t.slowestWorker),
			count(t.serial), t.computing(), t.published, count(t.parallelCycles), t.onMesh())
	}
	return text.String()
}

func (e *experiment) plot(path string) error {
	p := plot.New()
	var ticks []string
	var published, computing, onMesh plotter.XYs
	for i, t := range e.trials {
		axis, value := e.axis(t)
		p.X.Label.Text, ticks = axis, append(ticks, strconv.Itoa(value))
		published = append(published, plotter.XY{X: float64(i), Y: t.published})
		computing = append(computing, plotter.XY{X: float64(i), Y: t.computing()})
		onMesh = append(onMesh, plotter.XY{X: float64(i), Y: t.onMesh()})
	}
	err := plotutil.AddLinePoints(p, "Ortiz Yepes (2010)", published, "coremesh, computing only", computing, "coremesh, on a mesh", onMesh)
	if err != nil {
		return err
	}
	p.NominalX(ticks...)
	p.Title.Text, p.Y.Label.Text = e.title, "Speed-up"
	p.Y.Min, p.Y.Max = 0, 1.35*p.Y.Max // room for the legend
	// A viewer may use a wider font than the layout does, so text needs room on its right.
	p.Legend.Top, p.Legend.Left, p.Legend.XOffs, p.Legend.Padding = true, true, vg.Points(8), vg.Points(2)
	p.X.Max += 0.2
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return p.Save(14*vg.Centimeter, 9*vg.Centimeter, path)
}
