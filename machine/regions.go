package machine

import (
	"fmt"

	"github.com/coremesh/coremesh/trace"
)

const (
	markerOpenRegion  = 1
	markerCloseRegion = 2
	regionMarkers     = 1<<markerOpenRegion | 1<<markerCloseRegion | 1<<markerEvent

	maxRegions    = 4096 // on each core
	maxRegionName = 255
)

// regionTable counts one core's named regions. A marker is no interaction, so
// the counts run ahead with the core and commit with its next one.
type regionTable struct {
	byName  map[string]*region
	ordered []*region
	changed []*region
	events  eventCounts
}

type region struct {
	name            string
	live, committed tally
	changed         bool
}

// tally counts a region that is entered again from within only once. While it is
// open, the counters hold their totals less the readings at its opening.
type tally struct {
	calls, depth         uint64
	instructions, cycles uint64
}

// markRegion serves the marker at which the core has stopped, unless it is a bad one.
func (c *Core) markRegion() bool {
	s := c.state
	if s.Exit.Code == markerEvent {
		c.countEvent()
		return true
	}
	name, ok := (*ownMemory)(c).Text(s.Exit.Value, maxRegionName+1)
	if !ok {
		return false
	}
	if t := c.regions; t != nil && len(t.ordered) >= maxRegions && t.byName[string(name)] == nil {
		return false
	}
	if r := c.changeRegion(name); s.Exit.Code == markerOpenRegion {
		c.openRegion(r)
	} else {
		c.closeRegion(r)
	}
	return true
}

func (c *Core) openRegion(r *region) {
	if r.live.open(c.state.Instructions, c.state.Cycles); c.traced != nil && r.live.depth == 1 {
		c.note(entry{kind: trace.Region, region: r})
	}
}

func (c *Core) closeRegion(r *region) {
	if c.traced != nil && r.live.depth == 1 {
		c.note(entry{kind: trace.Region, region: r, closes: true})
	}
	r.live.close(c.state.Instructions, c.state.Cycles)
}

// changeRegion returns a region whose live counts the caller will update.
func (c *Core) changeRegion(name []byte) *region { return c.needRegions().change(name) }

func (c *Core) needRegions() *regionTable {
	if c.regions == nil {
		c.regions = &regionTable{byName: map[string]*region{}}
	}
	c.regionsChanged = true
	return c.regions
}

func (c *Core) badMarker() (what, cure string) {
	if _, ok := (*ownMemory)(c).Text(c.state.Exit.Value, maxRegionName+1); ok {
		return fmt.Sprintf("named more than %d regions", maxRegions), "use fewer names"
	}
	return fmt.Sprintf("gave a region the name at %#x", c.state.Exit.Value),
		fmt.Sprintf("pass a string of at most %d bytes", maxRegionName)
}

func (t *tally) open(instructions, cycles uint64) {
	t.calls++
	if t.depth++; t.depth == 1 {
		t.instructions -= instructions
		t.cycles -= cycles
	}
}

func (t *tally) close(instructions, cycles uint64) {
	if t.depth == 1 {
		t.instructions += instructions
		t.cycles += cycles
	}
	t.depth -= min(t.depth, 1)
}

func (t *regionTable) change(name []byte) *region {
	r := t.byName[string(name)]
	if r == nil {
		r = &region{name: string(name)}
		t.byName[r.name], t.ordered = r, append(t.ordered, r)
	}
	if !r.changed {
		r.changed, t.changed = true, append(t.changed, r)
	}
	return r
}

func (t *regionTable) commit() {
	for _, r := range t.changed {
		r.committed, r.changed = r.live, false
	}
	t.changed, t.events.committed = t.changed[:0], t.events.live
}

// regionResults counts a region that is still open up to the core's last interaction.
func (c *Core) regionResults() []RegionResult {
	if c.regions == nil {
		return nil
	}
	var results []RegionResult
	for _, r := range c.regions.ordered {
		total := r.committed
		total.depth = min(total.depth, 1)
		total.close(c.committed.instructions, c.committed.cycles)
		if total.calls > 0 {
			results = append(results, RegionResult{r.name, c.ID(), total.calls, total.instructions, c.Clock().Time(total.cycles)})
		}
	}
	return results
}

// RegionTotals adds up each name's calls and instructions, and keeps its longest time on one core.
func (r *Result) RegionTotals() (totals []RegionResult) {
	places := map[string]int{}
	for _, region := range r.Regions {
		if _, known := places[region.Name]; !known {
			places[region.Name], totals = len(totals), append(totals, RegionResult{Name: region.Name})
		}
		total := &totals[places[region.Name]]
		total.Calls += region.Calls
		total.Instructions += region.Instructions
		total.Time = max(total.Time, region.Time)
	}
	return totals
}
