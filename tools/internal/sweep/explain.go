package sweep

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/coremesh/coremesh/tools/internal/account"
	"github.com/coremesh/coremesh/tools/internal/runflags"
	"github.com/coremesh/coremesh/tools/internal/words"
)

// explain returns what `coremesh report` says of a point that has a result. It reads the point's trace, if there is one.
func (a *analysis) explain(p *point) (*account.Run, error) {
	if baseline := p.baseline(); baseline != nil {
		return account.OpenPoint(p.path, baseline.path, a.kind == Weak)
	}
	return account.OpenPoint(p.path, "", false)
}

// baseline is nil for a point that has failed, or is its own.
func (p *point) baseline() *point {
	if p.scaling == nil || p.scaling.baseline == p {
		return nil
	}
	return p.scaling.baseline
}

// finding says how far a series gets, and what holds it back.
func (a *analysis) finding(one series) string {
	last := one.points[len(one.points)-1]
	s := last.scaling
	text := fmt.Sprintf("%.2fx on %d cores against %d, an efficiency of %s", s.speedUp, last.cores, s.baseline.cores, percent(s.efficiency))
	if last.account.Unequal {
		text += fmt.Sprintf(" of the %.2fx that these cores allow", s.growth)
	}
	if a.kind == Weak {
		text = "In weak scaling, " + text
	}
	if best := slices.MaxFunc(one.points, func(p, q *point) int { return cmp.Compare(p.scaling.speedUp, q.scaling.speedUp) }); best.cores != last.cores {
		text += fmt.Sprintf("; the best is %.2fx on %s", best.scaling.speedUp, english.Plural(best.cores, "core", ""))
	}
	if name, share, details := s.largestLoss(); share >= noticeable {
		text += fmt.Sprintf(". The largest loss is %s: %s of the cores' time", name, percent(share))
		if details != "" {
			text += " (" + details + ")"
		}
	}
	if one.label != "" {
		text = one.label + ": " + text
	}
	return text + "." + a.growths(last) + a.checkKind(last)
}

// growths names the functions whose work has grown with the cores.
func (a *analysis) growths(p *point) string {
	if p.scaling.account.Share(account.ExtraWork) < account.Notable {
		return ""
	}
	if !slices.ContainsFunc(p.flags, func(f runflags.Flag) bool { return f.Name == "trace" }) {
		return " With --trace NAME, the sweep says which functions have that extra work."
	}
	run, err := a.explain(p)
	if err != nil {
		return " " + words.Capital(err.Error()) + "."
	}
	if growths := run.Growths(); len(growths) > 0 {
		return " The work grows in " + run.ListGrowths(growths) + "."
	}
	return " No function stands out in the traces' samples: a shorter --trace-period takes more."
}

// checkKind says if the work does not grow as the kind of scaling takes it to. Extra work can only add to it.
func (a *analysis) checkKind(p *point) string {
	const tooLittle, tooMuch = 0.8, 1.5
	base := &p.scaling.baseline.account
	work, cores := p.account.WorkGrowth(base), p.account.Growth(base, true)
	measured := fmt.Sprintf("%.3g times the cores compute %.3g times as much", cores, work)
	switch {
	case a.kind == Weak && work < tooLittle*cores:
		return fmt.Sprintf(" This is not weak scaling: %s, so the speed-up and the efficiency are overstated. Let the problem grow as the cores do.", measured)
	case a.kind == Weak && work > tooMuch*cores:
		return fmt.Sprintf(" This may not be weak scaling: %s. If the problem grows faster than the cores, the efficiency is understated.", measured)
	case a.kind == Strong && a.Scaling == "" && work > max(tooLittle*cores, tooMuch):
		return fmt.Sprintf(" This may not be strong scaling: %s. If the problem grows with the cores, add --scaling weak.", measured)
	}
	return ""
}
