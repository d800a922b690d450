package report

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/tools/internal/account"
	"github.com/coremesh/coremesh/tools/internal/sheet"
	"github.com/coremesh/coremesh/tools/internal/web"
	"github.com/coremesh/coremesh/tools/internal/words"
	"github.com/coremesh/coremesh/trace"
	"github.com/coremesh/coremesh/trace/profile"
	"github.com/coremesh/coremesh/translate/cpu"
)

// fact is a figure, or a sentence, with its name.
type fact struct{ Name, Value string }

// part is a share of the run's time.
type part struct {
	Name, Class string
	Time        sim.Time
	Percent     float64
	Share       string
}

func tally(n uint64, noun string) fact {
	return fact{english.PluralWord(int(n), noun, ""), sheet.Count(n)}
}

func (r *Report) title() string {
	noun := "core"
	if r.Header.Clock == trace.HostClock {
		noun = "host thread"
	}
	if r.Setup != nil {
		return r.Header.Program + " on " + r.Setup.Platform.Size()
	}
	return r.Header.Program + " on " + sheet.Counted(uint64(len(r.Cores)), noun)
}

func (r *Report) headline() []fact {
	facts := []fact{
		{r.Header.Clock + " time", words.Duration(r.Span())},
		{"of it " + r.Account.Name(account.Useful), r.Share(sim.Time(r.Account.Times[account.Useful]))},
		{"cores busy on average", fmt.Sprintf("%.1f", r.BusyCores())},
	}
	messages, bytes := r.Messages, r.Bytes
	if r.Result != nil {
		facts = append(facts, tally(r.Result.Instructions, "instruction"))
		messages, bytes = r.Result.Messages, r.Result.Bytes
	}
	if messages > 0 {
		facts = append(facts, tally(messages, "message"), fact{"sent", humanize.IBytes(bytes)})
	}
	if r.Stealing.Requests > 0 {
		facts = append(facts, tally(r.Stealing.Steals, "steal"))
	}
	return append(facts, r.modelFacts()...)
}

func (r *Report) stateParts(split profile.Split, last part) []part {
	return r.parts([]part{
		{Name: "computing", Class: "computing", Time: split[profile.Computing]},
		{Name: "library", Class: "library", Time: split[profile.Library]},
		{Name: "waiting", Class: "waiting", Time: split[profile.Waiting]},
		last,
	})
}

func (r *Report) accountParts() []part {
	var parts []part
	for p := range account.Parts {
		parts = append(parts, part{Name: r.Account.Name(p), Class: web.ClassOf(p), Time: sim.Time(r.Account.Times[p])})
	}
	return r.parts(parts)
}

// parts leaves out those that would round to nothing.
func (r *Report) parts(all []part) (parts []part) {
	for _, p := range all {
		p.Percent, p.Share = 100*words.Ratio(p.Time, r.Span()), r.Share(p.Time)
		if math.Abs(p.Percent) >= 0.05 {
			parts = append(parts, p)
		}
	}
	return parts
}

func (r *Report) meanParts() []part {
	name := "finished"
	if r.Cut || r.Result != nil && r.Result.Outcome != machine.OutcomeOK || r.Account.Times[account.Lost] > 0 {
		name = "stopped"
	}
	return r.stateParts(r.mean(), part{Name: name, Class: "finished", Time: r.Span() - r.mean().Total()})
}

func (r *Report) pathParts() []part {
	if !r.Traced {
		return nil
	}
	return r.stateParts(r.Path.Split, part{Name: "network", Class: "network", Time: r.Path.Network})
}

func (r *Report) stealFacts() []fact {
	s := r.Stealing
	if s.Requests+s.Tasks == 0 {
		return nil
	}
	facts := []fact{{"requests", sheet.Count(s.Requests)}, {"steals", sheet.Count(s.Steals)}, {"of requests succeed", words.Percent(s.Steals, s.Requests)}, {"tasks", sheet.Count(s.Tasks)}}
	if s.Answers > 0 {
		facts = append(facts, fact{"for an answer", words.Duration(s.Latency / sim.Time(s.Answers))})
	}
	return facts
}

// assumptions say what the times rest on.
func (r *Report) assumptions() (facts []fact) {
	if r.Setup == nil {
		return []fact{{"Clock", "The host's own, so the times change from run to run, and include the cost of tracing."}}
	}
	chip := r.Setup.Platform
	facts = coreFacts(chip.Cores)
	n := chip.NoC
	network := fmt.Sprintf("%s in the %s model at %v, with links of %d bits. A hop takes %d cycles in the router and %d on the link.",
		n.Topology, n.Model, n.Clock, n.LinkWidth, n.RouterDelay, n.LinkDelay)
	if strings.EqualFold(n.Topology, "ideal") {
		network = "ideal: a message of any size takes 1ps."
	}
	facts, omitted := append(facts, fact{"Network", network}), "An ideal core's pipeline and caches, contention for a core's RAM"
	for i, d := range chip.DRAM {
		facts = append(facts, fact{fmt.Sprint("DRAM ", i), fmt.Sprintf("%v and %v, at the tile of rank %d.", d.Bandwidth, d.Latency, d.Home)})
		omitted = "DRAM's banks and refresh, the bandwidth that DMA takes of it"
	}
	facts = append(facts, r.extensionFacts()...)
	return append(facts, fact{"Not modelled", omitted + ", and an operating system. The host's input and output take no time."})
}

// coreFacts has one for each run of groups that are described alike.
func coreFacts(groups []platform.CoreGroup) (facts []fact) {
	first, end := 0, 0
	for _, group := range groups {
		f := fact{Value: fmt.Sprintf("%s at %v. %s", group.ISA, group.Clock, cycleCosts(group))}
		if last := len(facts) - 1; last >= 0 && facts[last].Value == f.Value {
			facts = facts[:last]
		} else {
			first = end
		}
		end += group.Count
		f.Name = fmt.Sprintf("Ranks %d-%d", first, end-1)
		if end-first == 1 {
			f.Name = fmt.Sprint("Rank ", first)
		}
		facts = append(facts, f)
	}
	return facts
}

func cycleCosts(group platform.CoreGroup) string {
	if group.Timed() {
		return "Timed by the " + group.ModelName() + " model."
	}
	if len(group.Cycles) == 0 {
		return "Every instruction takes 1 cycle."
	}
	var costs []string
	for class := range cpu.ClassCount {
		costs = append(costs, fmt.Sprint(class, " ", cmp.Or(group.Cycles[class.String()], 1)))
	}
	return "Cycles for each instruction: " + strings.Join(costs, ", ") + "."
}
