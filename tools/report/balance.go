package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/trace/profile"
)

// A phase is the computing that leads up to one call site. Where the critical path has more
// of it than the mean rank, the ranks' shares of it tell why.
type shape uint8

const (
	alone   shape = iota // one rank does nearly all of it
	outlier              // one rank does far more than any other
	uneven               // the ranks' shares differ
	inTurn               // they are alike, but not done at the same time
)

// aloneFactor is how much more than the next a rank does of a phase or a line that is its own.
const aloneFactor = 30

type cause struct {
	shape shape
	rank  int32 // unless the shape is uneven or inTurn
}

// excess is the loss to one cause, with the phase that has the most of it.
type excess struct {
	loss, worstLoss Time
	worst           *profile.CallSite
}

// shares is how a time is spread over the recorded ranks.
type shares struct {
	top                        int32
	most, second, median, mean Time
}

func (r *Report) sharesOf(times map[int32]Time) (s shares) {
	sorted := slices.Sorted(maps.Values(times))
	slices.Reverse(sorted)
	for _, time := range sorted {
		s.mean += time / Time(len(r.ranks))
	}
	s.top, s.most = worstRank(times)
	if len(sorted) > 1 {
		s.second = sorted[1]
	}
	if middle := len(r.ranks) / 2; middle < len(sorted) {
		s.median = sorted[middle]
	}
	return s
}

func (s shares) cause(critical Time) cause {
	switch {
	case s.most-s.mean < (critical-s.mean)/2:
		return cause{shape: inTurn}
	case s.second < s.most/aloneFactor:
		return cause{alone, s.top}
	case s.second-s.median < (s.most-s.median)/3 && s.most > s.median+s.median/20:
		return cause{outlier, s.top}
	}
	return cause{shape: uneven}
}

func (r *Report) balanceFindings() (findings []Finding) {
	var causes []cause
	var gross Time
	excesses := map[cause]*excess{}
	for _, phase := range r.Calls {
		s, critical := r.sharesOf(phase.Work), phase.Critical[profile.Computing]
		if critical <= s.mean {
			continue
		}
		c := s.cause(critical)
		if c.shape == outlier && (r.isHub(c.rank) || c.rank == 0 && r.ownLines(c.rank, phase) > (s.most-s.median)/2) {
			c.shape = alone
		}
		if excesses[c] == nil {
			excesses[c], causes = &excess{}, append(causes, c)
		}
		e, loss := excesses[c], critical-s.mean
		if e.loss, gross = e.loss+loss, gross+loss; loss > e.worstLoss {
			e.worst, e.worstLoss = phase, loss
		}
	}
	// Phases that run beside the critical path make up for a part of each loss.
	net := max(r.Path.Split[profile.Computing]-r.mean()[profile.Computing], 0)
	for _, c := range causes {
		f := r.explainExcess(c, excesses[c])
		f.Loss = Time(float64(excesses[c].loss) * min(ratio(net, gross), 1))
		findings = append(findings, f)
	}
	return findings
}

// isMaster accepts rank 0, and a rank that takes part in most messages.
func (r *Report) isMaster(rank int32) bool { return rank == 0 || r.isHub(rank) }

func (r *Report) isHub(rank int32) bool {
	var ends uint64
	for _, core := range r.Cores {
		ends += core.Messages
	}
	return len(r.Cores) > 3 && ratio(r.Cores[rank].Messages, ends/2) > 0.7
}

// ownLines returns a rank's sampled time in a phase, on lines that no other runs to speak of.
func (r *Report) ownLines(rank int32, phase *profile.CallSite) (time Time) {
	for line, sampled := range r.Cores[rank].LinesBefore(phase) {
		if own := line.ByCore[rank]; own/aloneFactor > line.Time-own {
			time += sampled
		}
	}
	return time
}

func (r *Report) explainExcess(c cause, e *excess) Finding {
	s, where := r.sharesOf(e.worst.Work), ""
	if r.traced {
		where = fmt.Sprintf(" before %v", e.worst)
	}
	switch {
	case c.shape == alone && r.isMaster(c.rank):
		return Finding{
			Title:    capital(rank(c.rank)) + " is a serial master: it computes while the others wait",
			Evidence: fmt.Sprintf("It computes for %s%s, and the median rank for %s.%s%s", duration(s.most), where, duration(s.median), r.hotLineOf(c.rank, e.worst), r.lateSenders()),
			Advice:   fmt.Sprintf("Share that work among the ranks, or overlap it with theirs. While it stays, no number of cores can make the run more than %.1f times as fast.", ratio(r.Span(), min(e.loss+s.mean, r.Span()))),
		}
	case c.shape == alone || c.shape == outlier:
		return Finding{
			Title:    capital(rank(c.rank)) + " is slow, and the others wait for it",
			Evidence: fmt.Sprintf("It computes for %s%s, and the median rank for %s.%s%s%s", duration(s.most), where, duration(s.median), r.slowClock(c.rank), r.hotLineOf(c.rank, e.worst), r.lateSenders()),
			Advice:   "Give it less of the work, or hand the work out as ranks become free.",
		}
	case c.shape == uneven:
		return Finding{
			Title:    "The work is unevenly shared: a load imbalance",
			Evidence: fmt.Sprintf("%s computes for %s%s, and the mean rank for %s.%s", capital(rank(s.top)), duration(s.most), where, duration(s.mean), r.lateSenders()),
			Advice:   "Divide the work by its cost, or hand it out as ranks become free.",
		}
	}
	return Finding{
		Title: "The ranks take turns: each waits for another's work",
		Evidence: fmt.Sprintf("No rank computes for more than %s%s, yet the critical path gathers %s of that from one after another.%s",
			duration(s.most), where, duration(e.worst.Critical[profile.Computing]), r.lateSenders()),
		Advice: "Either the ranks form a chain, or a different one is slowest in each step. Send results sooner, or let the ranks meet less often.",
	}
}

// hotLineOf names the line on which a rank spends the most of a phase, beyond what the others do.
func (r *Report) hotLineOf(rank int32, phase *profile.CallSite) string {
	if len(r.Lines) == 0 {
		return ""
	}
	sampled := r.Cores[rank].LinesBefore(phase)
	beyond := func(line *profile.Hotspot) Time {
		return min(sampled[line], line.ByCore[rank]-line.Time/Time(len(r.ranks)))
	}
	line := slices.MaxFunc(r.Lines, func(a, b *profile.Hotspot) int { return cmp.Compare(beyond(a), beyond(b)) })
	if beyond(line) <= 0 {
		return ""
	}
	return fmt.Sprintf(" The difference is greatest in %s.", profile.Where(line.Place))
}

func (r *Report) slowClock(rank int32) string {
	if r.setup == nil {
		return ""
	}
	var own, fastest machine.Frequency
	first := 0
	for _, group := range r.setup.Platform.Cores {
		if first <= int(rank) {
			own = group.Clock
		}
		first, fastest = first+group.Count, max(fastest, group.Clock)
	}
	if own == fastest {
		return ""
	}
	return fmt.Sprintf(" Its clock is %v, and the fastest is %v.", own, fastest)
}
