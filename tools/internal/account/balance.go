package account

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/tools/internal/sheet"
	"github.com/coremesh/coremesh/tools/internal/words"
	"github.com/coremesh/coremesh/trace/profile"
)

// Where ranks are idle while the critical path runs through a phase, their shares of it tell why.
type shape uint8

const (
	master      shape = iota // the rank that hands out work or data computes alone
	slow                     // one rank does far more than any other
	uneven                   // the ranks' shares differ
	inTurn                   // they may be alike, but are not done at the same time
	indivisible              // thieves ask for a share, and get none
)

const (
	// aloneFactor is how much more than the next a rank does of a phase that is its own.
	aloneFactor = 30
	// littleCompany is the part of the other ranks that may compute beside work that is serial.
	littleCompany = 0.15
)

type verdict struct {
	shape shape
	rank  int32 // of a master, or one that is slow
}

func (r *Run) judge(p *phase) verdict {
	isTask := p.call != nil && p.call.IsTask
	switch standsOut := float64(p.Most - p.Median); {
	case r.Stealing.Requests > 0 && (isTask || p.call == nil && r.times[p.Top].tasks > p.Most/2):
		return verdict{shape: indivisible}
	case p.call != nil && float64(p.call.Critical[profile.Computing]-p.Most) > p.loss/2:
		return verdict{shape: inTurn}
	case float64(p.Second-p.Median) >= standsOut/3 || standsOut < p.loss/3:
		return verdict{shape: uneven}
	case !isTask && r.isMaster(p):
		return verdict{master, p.Top}
	}
	return verdict{slow, p.Top}
}

// isMaster goes by what the rank does for the others, and not by its number.
func (r *Run) isMaster(p *phase) bool {
	const countedFactor = 6 // as the others also have work that a trace would tell apart
	if p.call == nil {
		return r.isHub(p.Top) && p.Second < p.Most/countedFactor
	}
	if p.isOwn() && r.isHub(p.Top) {
		surplus := r.surplus(p)
		return !surplus.Sampled || surplus.Shared < littleCompany/2
	}
	return r.isSerial(p) && handsOut(p.call.Name) && r.mostWaitFor(p)
}

func (p *phase) isOwn() bool { return p.Second < p.Most/aloneFactor }

func (r *Run) surplus(p *phase) profile.Surplus {
	return r.SurplusBefore(p.call, p.Top, slices.DeleteFunc(slices.Clone(r.Ranks), func(id int32) bool { return id == p.Top }))
}

// isSerial reports whether a phase is one rank's own, and hardly another computes meanwhile.
func (r *Run) isSerial(p *phase) bool {
	return p.call != nil && p.isOwn() &&
		p.call.Company/float64(p.call.Critical[profile.Computing])-1 < littleCompany*float64(len(r.Ranks)-1)
}

func handsOut(call string) bool {
	call = strings.ToLower(call)
	return strings.Contains(call, "bcast") || strings.HasPrefix(call, "mpi_scatter") || strings.HasPrefix(call, "worksteal_")
}

// mostWaitFor tells the root of a broadcast from a rank that only holds up a part of its tree.
func (r *Run) mostWaitFor(p *phase) bool {
	return float64(p.call.Split[profile.Waiting]+p.call.Split[profile.Library]) > 0.7*float64(p.Most)*float64(len(r.Ranks)-1)
}

// isHub reports whether a rank takes part in most messages, and does not only collect them.
func (r *Run) isHub(rank int32) bool {
	var all uint64
	for id := range r.Cores {
		all += r.Cores[id].Sent
	}
	c := &r.Cores[rank]
	return len(r.Cores) > 3 && len(r.Ranks) == len(r.Cores) && words.Ratio(c.Sent+c.Received, all) > 0.7 && c.Sent > c.Received/4
}

// balanceCauses share out the uneven computing among the verdicts on the phases.
func (r *Run) balanceCauses(pools pools) (causes []cause) {
	var phases []*phase
	if r.followsPath() {
		phases = r.phases()
	} else {
		phases, causes = []*phase{r.onlyPhase(pools.uneven)}, []cause{{"dependencies", pools.turns, r.turnsFinding}}
	}
	slices.SortStableFunc(phases, func(a, b *phase) int { return cmp.Compare(b.loss, a.loss) })
	var gross float64
	for _, p := range phases {
		gross += p.loss
	}
	indexes := map[verdict]int{}
	for _, p := range phases {
		v := r.judge(p)
		if _, known := indexes[v]; !known {
			name := "imbalance"
			if v.shape == inTurn {
				name = "dependencies"
			}
			indexes[v], causes = len(causes), append(causes, cause{name: name, explain: func() Finding { return r.balanceFinding(v.shape, p) }})
		}
		loss := pools.uneven * p.loss / max(gross, 1)
		causes[indexes[v]].loss += loss
		if p.call != nil {
			r.UnevenPhases = append(r.UnevenPhases, UnevenPhase{p.Shares, p.call, sim.Time(loss)})
		}
	}
	return causes
}

// balanceFinding tells of the worst phase of a shape.
func (r *Run) balanceFinding(shape shape, p *phase) Finding {
	var where string
	if p.call != nil && p.call.IsTask {
		where = fmt.Sprintf(" in %v", p.call)
	} else if p.call != nil {
		where = fmt.Sprintf(" before %v", p.call)
	}
	top, most := words.Capital(words.Rank(p.Top)), words.Duration(p.Most)+where
	f := Finding{Evidence: fmt.Sprintf("It computes for %s, and the median rank for %s.", most, words.Duration(p.Median))}
	if p.Ranks == 1 {
		f.Evidence = fmt.Sprintf("It computes for %s, where no other rank comes.", most)
	}
	switch shape {
	case inTurn:
		return r.inTurnFinding(p, most)
	case indivisible:
		return r.indivisibleFinding(p, where)
	case master:
		f.Title = top + " is a serial master: it computes while the others wait"
	case slow:
		f.Title, f.Advice = top+" is slow, and the others wait for it", "Give it less of the work, or hand the work out as ranks become free."
	case uneven:
		f.Title, f.Advice = "The work is unevenly shared: a load imbalance", "Divide the work by its cost, or hand it out as ranks become free."
		f.Evidence = fmt.Sprintf("%s computes for %s, and the %d ranks that come there for %s on average.%s", top, most, p.Ranks, words.Duration(p.Mean), p.companions())
		if p.call == nil {
			f.Evidence = fmt.Sprintf("%s computes for %s, and the mean rank for %s.%s", top, most, words.Duration(p.Mean), p.companions())
		}
	}
	if shape == master || shape == slow && r.isSerial(p) {
		f.Advice = fmt.Sprintf("That work is serial: share it among the ranks, or overlap it with theirs. While it stays, no number of cores can make the run more than %.1f times as fast.",
			words.Ratio(r.Span(), min(p.Most, r.Span())))
	}
	f.Evidence += r.slowCore(p.Top) + r.difference(p) + r.lateSenders()
	return r.blameStalls(f, p)
}

// companions names the ranks that stand out beside the top one, if they are few.
func (p *phase) companions() string {
	const few = 3
	var names []string
	for _, id := range p.others() {
		if p.work[id]-p.Median >= (p.Most-p.Median)/3 {
			names = append(names, fmt.Sprintf("%s (%s)", words.Rank(id), words.Duration(p.work[id])))
		}
	}
	if len(names) == 0 || len(names) > few {
		return ""
	}
	return " Not far behind: " + strings.Join(names, ", ") + "."
}

func (r *Run) difference(p *phase) string {
	if p.call == nil {
		return ""
	}
	surplus := r.surplus(p)
	switch {
	case surplus.Context == nil && len(r.Lines) > 0:
		return " The samples do not tell where; more of them may (--trace-period)."
	case surplus.Context == nil:
		return ""
	case surplus.Own && p.Ranks > 1:
		return fmt.Sprintf(" The difference is greatest in %v, where the others hardly come.", surplus.Context)
	}
	return fmt.Sprintf(" The difference is greatest in %v.", surplus.Context)
}

func (r *Run) inTurnFinding(p *phase, most string) Finding {
	f := Finding{
		Title: "The ranks take turns: each waits for another's work",
		Evidence: fmt.Sprintf("No rank computes for more than %s, yet the critical path gathers %s of that from one after another.",
			most, words.Duration(p.call.Critical[profile.Computing])),
		Advice: turnsAdvice,
	}
	if hottest := r.SurplusBefore(p.call, p.Top, nil); hottest.Context != nil {
		f.Evidence += fmt.Sprintf(" Most of it is in %v.", hottest.Context)
	}
	f.Evidence += r.lateSenders()
	return f
}

const turnsAdvice = "Either the ranks form a chain, or a different one is slowest in each step. Send results sooner, or let the ranks meet less often."

// turnsFinding is what counts alone can tell.
func (r *Run) turnsFinding() Finding {
	idle := words.Duration(r.Span() - sim.Time(r.Account.mostBusy+r.Account.Times[Network]))
	if len(r.Cores) == 1 {
		return Finding{Title: "The core sleeps", Evidence: fmt.Sprintf("For %s it waits for a timer or a device.", idle)}
	}
	return Finding{
		Title:    "The ranks take turns, or sleep",
		Evidence: fmt.Sprintf("Even the busiest waits for %s, and not for the network. A trace tells for whom, and where.", idle),
		Advice:   turnsAdvice,
	}
}

func (r *Run) indivisibleFinding(p *phase, where string) Finding {
	f := Finding{
		Title:    "There is too little work to steal: ranks are idle while a few finish",
		Evidence: fmt.Sprintf("%s computes for %s, and the mean rank for %s.", words.Capital(words.Rank(p.Top)), words.Duration(p.Most), words.Duration(p.Mean)),
		Advice:   "No thief can take items that are begun, nor the second pass of a prefix. Split the longest items, or use more and smaller ones.",
	}
	if p.call != nil {
		critical := p.call.Critical[profile.Computing]
		f.Evidence = fmt.Sprintf("The critical path computes for %s%s, while %.1f ranks do on average.", words.Duration(critical), where, p.call.Company/float64(critical))
	}
	f.Evidence += fmt.Sprintf(" Of %s for work, %s get some.", sheet.Counted(r.Stealing.Requests, "request"), words.Percent(r.Stealing.Steals, r.Stealing.Requests))
	return f
}

// lateSenders tells of the line that waits longest for other ranks.
func (r *Run) lateSenders() string {
	if call := r.costliest(func(c *profile.CallSite) sim.Time { return c.Late }); call != nil {
		return fmt.Sprintf(" The longest waits are in %v.", call)
	}
	return ""
}

func (r *Run) slowCore(rank int32) string {
	fastest := slices.MaxFunc(r.Ranks, func(a, b int32) int { return cmp.Compare(r.times[a].speed, r.times[b].speed) })
	speed := r.times[rank].speed / r.times[fastest].speed
	if speed > 0.95 {
		return ""
	}
	if own, other := r.groups[rank].Clock, r.groups[fastest].Clock; own < other {
		return fmt.Sprintf(" Its clock is %v, and the fastest core's is %v.", own, other)
	}
	return fmt.Sprintf(" Its core is %.2f times as fast as the fastest.", speed)
}
