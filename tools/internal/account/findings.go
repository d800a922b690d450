package account

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/tools/internal/words"
	"github.com/coremesh/coremesh/trace/profile"
)

// Finding is one reason why a run took longer than its useful work would. The losses never overlap.
type Finding struct {
	Title, Evidence, Advice string
	// Loss is 0 for a finding that is no fault.
	Loss sim.Time
	// Alarm marks what has stopped cores, and Lines is the machine's own report of that, if any.
	Alarm bool
	Lines string
}

// Remainder makes the findings add up to the account's loss.
type Remainder struct {
	// Loss is negative where a point saves more of its baseline's work than small causes cost it.
	Loss sim.Time
	// Causes lists what it is made of, and may be empty. Explained is their sum.
	Causes    string
	Explained sim.Time
}

const (
	// Notable is the least part of a run that is worth a finding.
	Notable = 0.04
	// FewSamples of a function may be chance.
	FewSamples = 20
)

// cause is a part of the loss. Only a notable one is explained.
type cause struct {
	name    string
	loss    float64
	explain func() Finding
}

// pools divides the loss, but for stalls, extra work and the time of cores that have stopped.
type pools struct {
	// uneven is computing on the critical path beyond the mean core's.
	uneven, library, network, sleep float64
	// turns is the part that counts alone cannot give to one of the first two.
	turns float64
}

// followsPath reports whether the critical path tells computing from the library as the account does.
func (r *Run) followsPath() bool { return r.Traced && (r.knowsCalls() || r.Account.library == 0) }

func (r *Run) pools() (p pools) {
	a := &r.Account
	if path := &r.Path; r.followsPath() {
		p = pools{
			uneven: float64(path.Split[profile.Computing]) - a.computing, library: float64(path.Split[profile.Library]),
			network: float64(path.Network), sleep: float64(path.Split[profile.Waiting]),
		}
	} else {
		rest := float64(a.Time) - a.mostComputing
		p = pools{uneven: a.mostComputing - a.computing, network: min(a.network, rest)}
		p.library = min(a.mostBusy-a.mostComputing, rest-p.network)
		p.turns = rest - p.network - p.library
		// A chain of work that passes from core to core is taken to have the library's share of all work.
		p.library += withdraw(p.turns*words.Ratio(a.library, a.library+a.computing), &p.turns)
	}
	elsewhere := a.Times[Lost] + a.Times[Stopped] - min(p.uneven, 0)
	p.uneven = max(p.uneven, 0)
	withdraw(elsewhere, &p.uneven, &p.turns, &p.sleep, &p.network, &p.library)
	if a.needed != nil {
		p.library -= a.needed.library
	}
	return p
}

func (r *Run) diagnose() {
	p := r.pools()
	idleCores := r.idleCoresCause(&p)
	causes := slices.Concat(r.balanceCauses(p), r.stallCauses(), []cause{r.extraCause(), idleCores})
	if r.Stealing.Tasks > 0 {
		causes = append(causes, r.stealingCauses(p)...)
	} else {
		causes = append(append(causes, r.overheadCauses(p)...), r.sleepCause(p.sleep))
	}
	slices.SortStableFunc(causes, func(a, b cause) int { return cmp.Compare(b.loss, a.loss) })
	var small []cause
	r.Findings, small = r.alarms()
	for _, c := range causes {
		if c.loss > 0 && c.loss >= Notable*float64(r.Span()) {
			f := c.explain()
			f.Loss = sim.Time(c.loss)
			r.Findings = append(r.Findings, f)
		} else {
			small = append(small, c)
		}
	}
	r.Remainder = Remainder{Loss: sim.Time(r.Account.Loss()), Causes: r.listSmall(small)}
	for _, c := range small {
		r.Remainder.Explained += sim.Time(c.loss)
	}
	for _, f := range r.Findings {
		r.Remainder.Loss -= f.Loss
	}
	if len(r.Findings) == 0 {
		r.Findings = append(r.Findings, r.littleLoss())
	}
	if len(r.Functions) > 0 && r.Functions[0].Samples >= FewSamples {
		r.Findings = append(r.Findings, r.hottestFunction())
	}
}

// DescribeRemainder is empty if it would round to nothing.
func (r *Run) DescribeRemainder() string {
	text := fmt.Sprintf("The remainder of the loss is %s of %s", r.Share(r.Remainder.Loss), r.Whole())
	switch {
	case r.Remainder.Causes != "":
		return text + ": " + r.Remainder.Causes + "."
	case r.Share(r.Remainder.Loss) != "0%":
		return text + "."
	}
	return ""
}

// Cost is a finding's share of the run, or empty if that would round to nothing.
func (r *Run) Cost(f Finding) string {
	if share := r.Share(f.Loss); share != "0%" {
		return share
	}
	return ""
}

func (r *Run) listSmall(causes []cause) string {
	const least = 0.0005
	var names, list []string
	var saved float64
	losses := map[string]float64{}
	for _, c := range causes {
		if c.loss < 0 {
			saved -= c.loss
			continue
		}
		if !slices.Contains(names, c.name) {
			names = append(names, c.name)
		}
		losses[c.name] += c.loss
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(losses[b], losses[a]) })
	for _, name := range names {
		if losses[name] > least*float64(r.Span()) {
			list = append(list, name+" "+r.Share(sim.Time(losses[name])))
		}
	}
	if saved > least*float64(r.Span()) {
		list = append(list, "a saving on the baseline's work of "+r.Share(sim.Time(saved)))
	}
	return strings.Join(list, ", ")
}

// littleLoss stands where there is no other finding.
func (r *Run) littleLoss() Finding {
	f := Finding{Title: "Little time is lost", Evidence: fmt.Sprintf("The mean rank computes for %s of %s.", r.Share(sim.Time(r.Account.computing)), r.Whole())}
	switch {
	case r.Span() == 0:
		return Finding{Title: "Nothing happened in the time that is recorded"}
	case len(r.Cores) == 1 && r.groups.coresOf(0) == 1:
		return Finding{Title: "There is only one core", Evidence: strings.Replace(f.Evidence, "The mean rank", "It", 1)}
	case words.Ratio(r.Remainder.Loss, r.Span()) >= Notable:
		f.Title = "Small losses add up to " + r.Share(r.Remainder.Loss)
	}
	if r.Baseline == nil {
		f.Advice = "One run cannot show computing that fewer ranks would not need, such as that of halos. A sweep does, and so does the report on one of its points."
	}
	return f
}

func (r *Run) hottestFunction() Finding {
	hottest := r.Functions[0]
	f := Finding{
		Title:    "The hottest function is " + cmp.Or(profile.ShortName(hottest.Place.Function), "one without a symbol"),
		Evidence: fmt.Sprintf("It has %s of the running time", words.Percent(hottest.Time, r.SampledTime())),
	}
	if line := profile.Line(hottest.Place); line != "" {
		f.Evidence += ", most of all at " + line
	}
	f.Evidence += "."
	if callee := hottest.MainCallee(); callee != "" {
		f.Evidence += fmt.Sprintf(" Its calls of %s take %s of that.", callee, words.Percent(hottest.Callees[callee], hottest.Time))
	}
	return f
}

func (r *Run) sleepCause(loss float64) cause {
	time := words.Duration(sim.Time(loss))
	if len(r.Ranks) < len(r.Cores) {
		return cause{"other ranks", loss, func() Finding {
			return Finding{
				Title: "The recorded ranks wait for others", Advice: "Trace all ranks to follow it there.",
				Evidence: fmt.Sprintf("For %s the critical path sleeps, or lies on ranks that are not recorded.", time),
			}
		}}
	}
	return cause{"sleep", loss, func() Finding {
		return Finding{
			Title:    "The critical path sleeps",
			Evidence: fmt.Sprintf("For %s it waits for a timer or a device, and for no other rank.%s", time, r.pathWaits()),
		}
	}}
}

// costliest returns the call site with the most of a cost, or nil if none has any.
func (r *Run) costliest(cost func(*profile.CallSite) sim.Time) *profile.CallSite {
	if len(r.Calls) == 0 {
		return nil
	}
	worst := slices.MaxFunc(r.Calls, func(a, b *profile.CallSite) int { return cmp.Compare(cost(a), cost(b)) })
	if cost(worst) <= 0 {
		return nil
	}
	return worst
}
