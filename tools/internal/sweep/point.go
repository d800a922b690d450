package sweep

import (
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/tools/internal/account"
	"github.com/coremesh/coremesh/tools/internal/runflags"
	"github.com/coremesh/coremesh/tools/internal/runs"
)

// point is one run of a sweep. It keeps only totals, since a result may be large.
type point struct {
	parameters runs.Parameters
	flags      []runflags.Flag
	cores      int
	// index is its place among the sweep's points.
	index int
	// stdin is the file of its standard input, if it has or reads any.
	stdin string
	// folder lies within the sweep's, shownPath leads there from the working directory, and path is that of the stored run.
	label, folder, shownPath, path string

	failure string
	// outcome is empty if there is no result, and then so is all below.
	outcome                       machine.Outcome
	exitCode                      int
	instructions, messages, bytes uint64
	time                          sim.Time
	account                       account.Account
	regions                       []machine.RegionResult
	metrics                       []string
	estimates                     platform.Estimates
	showsEnergy                   bool
	counters                      map[string]uint64
	// cost is what the speed-up is taken from; 0 if the point has none.
	cost float64

	scaling *scaling // nil if the point failed
	onFront bool
}

type metric struct {
	name    string
	pattern *regexp.Regexp
}

// outputReader takes from a finished run what the command line asks for.
type outputReader struct {
	metrics       []metric
	expected      []*regexp.Regexp
	inputWithheld bool
	// source is a metric or a region; empty for the simulated time.
	source string
	isRate bool
}

func newOutputReader(s *Sweep) (*outputReader, error) {
	r := &outputReader{inputWithheld: s.InputWithheld}
	r.source, r.isRate = strings.CutPrefix(s.SpeedUpFrom, "1/")
	for _, text := range s.Metrics {
		name, expression, found := strings.Cut(text, "=")
		if !found || name == "" || r.metric(name) >= 0 {
			return nil, fmt.Errorf(`--metric %s: write NAME=REGEX with a name of its own, as in 'error=error: (\S+)'`, text)
		}
		pattern, err := runs.CompilePattern(expression)
		if err != nil {
			return nil, fmt.Errorf("--metric %s: %w", name, err)
		}
		r.metrics = append(r.metrics, metric{name, pattern})
	}
	for _, expression := range s.Expect {
		pattern, err := runs.CompilePattern(expression)
		if err != nil {
			return nil, fmt.Errorf("--expect: %w", err)
		}
		r.expected = append(r.expected, pattern)
	}
	return r, nil
}

func (r *outputReader) metric(name string) int {
	return slices.IndexFunc(r.metrics, func(m metric) bool { return m.name == name })
}

func (r *outputReader) read(p *point, run *runs.Run) error {
	p.metrics = make([]string, len(r.metrics))
	result, err := run.Result()
	p.failure, p.path = run.Problem, run.Folder
	if result == nil {
		return err
	}
	p.take(result)
	if run.ReadStdin && p.stdin == "" {
		p.stdin = os.DevNull
	}
	if run.ReadStdin && r.inputWithheld {
		p.failure = "the program reads its standard input: give --stdin FILE, or --stdin - for a pipe"
	}
	if len(r.metrics)+len(r.expected) > 0 {
		r.readOutput(p, runs.PlainText(run.Output(runs.StdoutFile)), runs.PlainText(run.Output(runs.StderrFile)))
	}
	if p.failure == "" {
		p.cost, p.failure = r.cost(p)
	}
	return nil
}

func (p *point) take(result *platform.Result) {
	p.failure, p.outcome, p.exitCode = runs.Failure(result), result.Outcome, result.ExitCode
	p.instructions, p.messages, p.bytes, p.time = result.Instructions, result.Messages, result.Bytes, result.Time
	p.estimates, p.showsEnergy = result.Estimates, result.EnergyIsOfInterest()
	p.counters = result.Counters
	p.account, p.regions = account.Of(result), result.RegionTotals()
}

func (r *outputReader) readOutput(p *point, stdout, stderr string) {
	for _, pattern := range r.expected {
		if p.failure == "" && !pattern.MatchString(stdout) && !pattern.MatchString(stderr) {
			p.failure = fmt.Sprintf("the output does not match %s (--expect)", runs.PatternText(pattern))
		}
	}
	for i, m := range r.metrics {
		for _, output := range []string{stderr, stdout} {
			if matches := m.pattern.FindAllStringSubmatch(output, -1); matches != nil {
				last := matches[len(matches)-1]
				p.metrics[i] = strings.TrimSpace(last[min(1, len(last)-1)])
			}
		}
	}
}

func (r *outputReader) cost(p *point) (cost float64, failure string) {
	if r.source == "" {
		return float64(p.time), ""
	}
	if i := r.metric(r.source); i >= 0 {
		cost, _ = strconv.ParseFloat(p.metrics[i], 64)
		if !(cost > 0) || math.IsInf(cost, 0) {
			return 0, fmt.Sprintf("the metric %s is %q, and --speedup-from needs a number above 0", r.source, p.metrics[i])
		}
	} else if region := p.region(r.source); region != nil && region.Time > 0 {
		cost = float64(region.Time)
	} else {
		return 0, fmt.Sprintf("--speedup-from %s names no --metric, and no region that the run spent time in", r.source)
	}
	if r.isRate {
		return 1 / cost, ""
	}
	return cost, ""
}

func (p *point) region(name string) *machine.RegionResult {
	if i := slices.IndexFunc(p.regions, func(r machine.RegionResult) bool { return r.Name == name }); i >= 0 {
		return &p.regions[i]
	}
	return nil
}
