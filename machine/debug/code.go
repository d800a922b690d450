package debug

import (
	"maps"
	"slices"

	"github.com/coremesh/coremesh/blockcache"
	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/translate/instrument"
)

// A debugger removes and inserts its breakpoints all the time, so code keeps the
// removed ones until cores have met them this often.
const maxStaleTraps = 256

// trappedCode holds the driver's versions of each cache that cores run from.
type trappedCode map[*blockcache.Cache]*versions

type versions struct {
	base *blockcache.Cache

	armed *blockcache.Cache
	traps instrument.Traps
	// current says that armed serves the latest Resume.
	current    bool
	staleTraps int

	// watcher is for stepping, and has only watchpoints.
	watcher *blockcache.Cache
	watched []instrument.Watchpoint
}

func (t trappedCode) of(base *blockcache.Cache) *versions {
	if t[base] == nil {
		t[base] = &versions{base: base}
	}
	return t[base]
}

func (t trappedCode) outdate() {
	for _, v := range t {
		v.current = false
	}
}

func (t trappedCode) close() {
	for _, v := range t {
		v.disarm()
		v.watcher.Close()
	}
}

// armedFor returns a cache with at least the traps of a Resume.
func (v *versions) armedFor(r *machine.Resume) *blockcache.Cache {
	if v.current {
		return v.armed
	}
	breakpoints := slices.AppendSeq(slices.Clone(v.traps.Breakpoints), maps.Keys(r.Breakpoints))
	slices.Sort(breakpoints)
	breakpoints = slices.Compact(breakpoints)
	if v.armed == nil || len(breakpoints) > len(v.traps.Breakpoints) || !slices.Equal(v.traps.Watchpoints, r.Watchpoints) {
		v.disarm()
		v.traps = instrument.Traps{Breakpoints: breakpoints, Watchpoints: r.Watchpoints}
		v.armed = v.base.With(v.traps)
	}
	v.current = true
	return v.armed
}

func (v *versions) countStale(pc uint64, r *machine.Resume) {
	if r.Breakpoints[pc] == nil && slices.Contains(v.traps.Breakpoints, pc) {
		v.staleTraps++
		if v.staleTraps == maxStaleTraps {
			v.disarm()
		}
	}
}

func (v *versions) disarm() {
	v.armed.Close()
	v.armed, v.traps, v.current, v.staleTraps = nil, instrument.Traps{}, false, 0
}

func (v *versions) watching(watchpoints []instrument.Watchpoint) *blockcache.Cache {
	if !slices.Equal(v.watched, watchpoints) {
		v.watcher.Close()
		v.watcher, v.watched = v.base.With(instrument.Traps{Watchpoints: watchpoints}), watchpoints
	}
	return v.watcher
}
