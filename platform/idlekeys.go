package platform

import (
	"fmt"

	"github.com/coremesh/coremesh/translate/timing"
)

// idleKeys returns a warning for each table that the group sets for a part which its cores lack, so that a sweep of such
// a key does not pass for a finding. Whoever has also set the key that removes the part knows.
func (g CoreGroup) idleKeys(model *timing.Model) (warnings []string) {
	warnIf := func(isIdle bool, keys, lack, cure string) {
		if isIdle {
			warnings = append(warnings, fmt.Sprintf("cores.%s changes nothing, since the core has no %s: set cores.%s too", keys, lack, cure))
		}
	}
	p, scheme := g.Predictor, model.Predictor.Scheme
	tables := p
	tables.Penalty, tables.Stalled = nil, nil
	if p.Scheme == "" {
		warnIf(tables != Predictor{} && scheme != timing.Dynamic, "predictor", "dynamic predictor", "predictor.scheme=dynamic")
		warnIf(tables == Predictor{} && p != tables && scheme == timing.Unpredicted, "predictor", "predictor", "predictor.scheme")
	}
	warnIf(g.Multiplier.isIdle(model.Multiplier), "multiplier", "multiplier that finishes early", "multiplier.early_out")
	warnIf(g.Divider.isIdle(model.Divider), "divider", "divider that finishes early", "divider.early_out")
	warnIf((g.Bus.Latency != nil || g.Bus.Width != nil) && !model.HasCaches() && g.ICache.Size == nil && g.DCache.Size == nil, "bus", "cache to fill", "dcache.size")
	for _, cache := range []struct {
		name      string
		isMissing bool
	}{
		{"icache", !model.ICache.Exists() && g.ICache.Size == nil},
		{"dcache", !model.DCache.Exists() && g.DCache.Size == nil},
		{"l2", !model.L2.Exists() && g.L2.Size == nil},
	} {
		warnIf(cache.isMissing && g.Energy[cache.name] != 0, "energy."+cache.name, cache.name, cache.name+".size")
		warnIf(cache.isMissing && g.Area[cache.name] != 0, "area."+cache.name, cache.name, cache.name+".size")
	}
	return warnings
}

func (i Iteration) isIdle(unit timing.Iteration) bool {
	return i != Iteration{} && i.EarlyOut == "" && unit.EarlyOut == timing.Never
}
