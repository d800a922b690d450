package sweep

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/coremesh/coremesh/tools/internal/runflags"
	"github.com/coremesh/coremesh/tools/internal/runs"
)

// axis is a list of values for one flag, key or variable.
type axis struct {
	name   string
	values []string
	// flag is empty for a variable. Its value is prefix and one of the values.
	flag, prefix string
	// fixed marks a flag whose value is no list, and no column.
	fixed bool
}

// grid is all the axes of a sweep, in the order of the command line.
type grid struct {
	axes []axis
	// groups holds indexes of axes that advance together. The last one changes fastest.
	groups [][]int
}

func newGrid(s *Sweep) (*grid, error) {
	g := &grid{}
	for _, flag := range s.Flags {
		if err := g.addFlag(flag); err != nil {
			return nil, fmt.Errorf("--%s: %w", flag.Name, err)
		}
	}
	for _, variable := range s.Variables {
		if err := g.addVariable(variable); err != nil {
			return nil, fmt.Errorf("--var %s: %w", variable, err)
		}
	}
	texts := []string{s.title(), s.Stdin}
	for _, flag := range s.Flags {
		texts = append(texts, flag.Value)
	}
	for _, a := range g.axes {
		if a.flag == "" && !strings.Contains(strings.Join(texts, "\n"), "{"+a.name+"}") {
			return nil, fmt.Errorf("nothing uses --var %s: write {%[1]s} in the program's arguments", a.name)
		}
	}
	return g, g.group(s.Pairs)
}

func (g *grid) index(name string) int {
	return slices.IndexFunc(g.axes, func(a axis) bool { return a.name == name && !a.fixed })
}

func (g *grid) addFlag(flag runflags.Flag) error {
	a := axis{name: runs.ParameterName(flag.Name), flag: flag.Name}
	switch {
	case slices.Contains([]string{"env", runflags.ProgramsFlag, "region", "root"}, flag.Name) || strings.HasPrefix(flag.Name, "trace"):
		a.values, a.fixed = []string{flag.Value}, true
		g.axes = append(g.axes, a)
		return nil
	case flag.Name == "set" || flag.Name == "collective":
		return g.addAssignments(flag)
	}
	if repeatable, _ := runflags.Lookup(flag.Name); repeatable {
		for use := 2; g.index(a.name) >= 0; use++ {
			a.name = fmt.Sprint(flag.Name, use)
		}
	}
	return g.add(a, splitList(flag.Value))
}

// addAssignments reads KEY=A,B, which another KEY=C,D may follow.
func (g *grid) addAssignments(flag runflags.Flag) error {
	assignment := regexp.MustCompile(`(?s)^\s*([\w.]+)\s*=(.*)`)
	for items := splitList(flag.Value); len(items) > 0; {
		parts := assignment.FindStringSubmatch(items[0])
		if parts == nil {
			return fmt.Errorf("write %s=VALUE", items[0])
		}
		items[0] = parts[2]
		count := 1
		for count < len(items) && !assignment.MatchString(items[count]) {
			count++
		}
		if err := g.add(axis{name: strings.ToLower(parts[1]), flag: flag.Name, prefix: parts[1] + "="}, items[:count]); err != nil {
			return err
		}
		items = items[count:]
	}
	return nil
}

func (g *grid) addVariable(variable string) error {
	name, list, found := strings.Cut(variable, "=")
	switch {
	case !found || !regexp.MustCompile(`^[\pL\w-]+$`).MatchString(name):
		return fmt.Errorf("write NAME=LIST, as in size=100,200")
	case name == runs.CoresParameter:
		return fmt.Errorf("{%s} is the number of cores: choose another name", name)
	}
	return g.add(axis{name: name}, splitList(list))
}

func (g *grid) add(a axis, items []string) (err error) {
	if g.index(a.name) >= 0 {
		return fmt.Errorf("%s is given twice: list its values once, with commas", a.name)
	}
	for i := 0; i < len(items) && a.flag != ""; i++ {
		items[i] = strings.TrimSpace(items[i])
		if items[i] == "" {
			return fmt.Errorf("the list has an empty value: write it as 1,2,4, with no spaces")
		}
	}
	a.values, err = expand(items)
	g.axes = append(g.axes, a)
	return err
}

func (g *grid) group(pairs []string) error {
	grouped := make([]bool, len(g.axes))
	for _, pair := range pairs {
		var group []int
		for _, name := range splitList(pair) {
			i := g.index(runs.ParameterName(strings.TrimSpace(name)))
			switch {
			case i < 0:
				return fmt.Errorf("--pair %s: no flag, key or variable %q has a list: name two, as in --pair n,size", pair, name)
			case grouped[i]:
				return fmt.Errorf("--pair %s: %s is paired already: name all that belong together in one --pair", pair, name)
			case len(group) > 0 && len(g.axes[i].values) != len(g.axes[group[0]].values):
				first := g.axes[group[0]]
				return fmt.Errorf("--pair %s: %s has %d values and %s has %d: give them as many", pair, first.name, len(first.values), name, len(g.axes[i].values))
			}
			grouped[i], group = true, append(group, i)
		}
		g.groups = append(g.groups, group)
	}
	for i := range g.axes {
		if !grouped[i] {
			g.groups = append(g.groups, []int{i})
		}
	}
	slices.SortStableFunc(g.groups, func(a, b []int) int { return g.rank(a) - g.rank(b) })
	return nil
}

// rank keeps the command line's order, but puts the number of cores last.
func (g *grid) rank(group []int) int {
	if g.setsCores(group) {
		return len(g.axes)
	}
	return slices.Min(group)
}

// setsCores holds for the number of ranks or, if that does not vary, for the cores of each.
func (g *grid) setsCores(group []int) bool {
	countsRanks := func(a axis) bool {
		return a.name == runs.CoresParameter || strings.HasPrefix(a.name, "cores.") && strings.HasSuffix(a.name, ".count")
	}
	ranksVary := slices.ContainsFunc(g.axes, func(a axis) bool { return countsRanks(a) && len(a.values) > 1 })
	return slices.ContainsFunc(group, func(i int) bool {
		a := g.axes[i]
		return countsRanks(a) || !ranksVary && (a.name == "cores-per-rank" || strings.HasPrefix(a.name, "cores.") && strings.HasSuffix(a.name, ".per_rank"))
	})
}

// names returns the axes that have several values. Those of the series tell the curves
// apart; the others change along a curve.
func (g *grid) names() (series, along []string) {
	for _, group := range g.groups {
		for _, i := range group {
			if a := g.axes[i]; len(a.values) > 1 && g.setsCores(group) {
				along = append(along, a.name)
			} else if len(a.values) > 1 {
				series = append(series, a.name)
			}
		}
	}
	return series, along
}

// growsWithCores reports whether a variable is paired with the number of cores.
func (g *grid) growsWithCores() bool {
	return slices.ContainsFunc(g.groups, func(group []int) bool {
		return g.setsCores(group) && slices.ContainsFunc(group, func(i int) bool { return g.axes[i].flag == "" })
	})
}

// points returns each distinct point, with only its parameters and flags.
func (g *grid) points() ([]*point, error) {
	var sizes []int
	for _, group := range g.groups {
		sizes = append(sizes, len(g.axes[group[0]].values))
	}
	choices, err := runs.Product(sizes)
	var points []*point
	listed := map[string]bool{}
	for _, choice := range choices {
		values := make([]string, len(g.axes))
		for i, group := range g.groups {
			for _, a := range group {
				values[a] = g.axes[a].values[choice[i]]
			}
		}
		if key := fmt.Sprintf("%q", values); !listed[key] {
			listed[key], points = true, append(points, g.point(values))
		}
	}
	return points, err
}

func (g *grid) point(values []string) *point {
	p := &point{}
	for i, a := range g.axes {
		if !a.fixed {
			p.parameters = append(p.parameters, runs.Parameter{Name: a.name, Value: values[i]})
		}
	}
	fill := p.parameters.Filler()
	for i, a := range g.axes {
		if a.flag != "" {
			p.flags = append(p.flags, runflags.Flag{Name: a.flag, Value: a.prefix + fill(values[i])})
		}
	}
	return p
}
