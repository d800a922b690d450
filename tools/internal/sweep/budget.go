package sweep

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/coremesh/coremesh/energy"
	"github.com/coremesh/coremesh/sim"
)

// resource is a figure of a point that a budget can bound.
type resource struct {
	name string
	// units are a factor of 1,000 apart, and the first is that of value and parse.
	units  []string
	value  func(*point) float64
	format func(float64) string
	parse  func(string) (float64, error)
}

func formatTime(picoseconds float64) string  { return sim.Time(math.Round(picoseconds)).Rough() }
func formatEnergy(picojoules float64) string { return energy.Picojoules(picojoules).Rough() }
func formatArea(area float64) string         { return fmt.Sprintf("%.3fmm2", area) }

func formatPower(nanowatts float64) string {
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.3g", nanowatts), 64) // it is a number
	return sim.Power(rounded).String()
}

// resources begins with those of the goals.
func resources() []resource {
	return []resource{
		{"time", []string{"ps", "ns", "us", "ms", "s"}, func(p *point) float64 { return float64(p.time) }, formatTime, func(text string) (float64, error) {
			time, err := sim.ParseTime(text)
			return float64(time), err
		}},
		{"energy", []string{"pJ", "nJ", "uJ", "mJ", "J"}, func(p *point) float64 { return float64(p.estimates.Energy) }, formatEnergy, func(text string) (float64, error) {
			var amount sim.Energy
			err := amount.UnmarshalText([]byte(text))
			return float64(amount) / float64(sim.Picojoule), err
		}},
		{"area", []string{"mm2"}, func(p *point) float64 { return p.estimates.Area }, formatArea, func(text string) (float64, error) {
			var area sim.Area
			err := area.UnmarshalText([]byte(text))
			return area.SquareMillimetres(), err
		}},
		{"power", []string{"nW", "uW", "mW", "W"}, (*point).meanPower, formatPower, func(text string) (float64, error) {
			var power sim.Power
			err := power.UnmarshalText([]byte(text))
			return float64(power), err
		}},
		{"cores", []string{""}, func(p *point) float64 { return float64(p.cores) }, formatNumber, func(text string) (float64, error) {
			if count, ok := sim.ParseUnsigned(text); ok {
				return float64(count), nil
			}
			return 0, fmt.Errorf("%q is not a number of cores, such as 16", text)
		}},
	}
}

// meanPower is in nanowatts.
func (p *point) meanPower() float64 {
	return float64(sim.Watt) * float64(p.estimates.Energy) / float64(max(p.time, 1))
}

// limit is the most of a resource that a point may take.
type limit struct {
	resource
	most float64
	text string
}

type budget []limit

func parseBudget(lists []string) (b budget, err error) {
	all := resources()
	for _, list := range lists {
		for text := range strings.SplitSeq(list, ",") {
			name, amount, found := strings.Cut(text, "=")
			name, amount = strings.ToLower(strings.TrimSpace(name)), strings.TrimSpace(amount)
			i := slices.IndexFunc(all, func(r resource) bool { return r.name == name })
			if i < 0 || !found {
				return nil, fmt.Errorf("--budget %s: bound time, energy, area, power or cores, as in area=10mm2,power=2W", list)
			} else if !math.IsNaN(b.most(name)) {
				return nil, fmt.Errorf("--budget bounds %s twice: give it one limit", name)
			}
			most, err := all[i].parse(amount)
			if err != nil {
				return nil, fmt.Errorf("--budget %s: %w", name, err)
			}
			b = append(b, limit{all[i], most, name + "=" + amount})
		}
	}
	return b, nil
}

// most is NaN for a resource that has no limit.
func (b budget) most(name string) float64 {
	if i := slices.IndexFunc(b, func(l limit) bool { return l.name == name }); i >= 0 {
		return b[i].most
	}
	return math.NaN()
}

func (b budget) String() string {
	var texts []string
	for _, l := range b {
		texts = append(texts, l.text)
	}
	return strings.Join(texts, ",")
}

// goal is the first that has no limit: one who sets a deadline wants to know what meeting it costs.
func (b budget) goal() goal {
	for _, g := range goals() {
		if math.IsNaN(b.most(g.name)) {
			return g
		}
	}
	return goals()[0]
}

// pick returns nil if no point fits.
func (b budget) pick(points []*point) *point {
	for _, p := range b.goal().rank(points) {
		if !slices.ContainsFunc(b, func(l limit) bool { return l.value(p) > l.most }) {
			return p
		}
	}
	return nil
}
