package core

import (
	"math"
	"slices"

	"github.com/coremesh/coremesh/machine/internal/spin"
	"github.com/coremesh/coremesh/machine/internal/threads"
)

const (
	// After each exit a thread is probed for a spin at growing distances, in cycles. While others
	// spin, the distance stays short, since it bounds how late they see a store.
	firstProbe, probeGrowth, probeBesideSpins = 64, 8, 512
	// The first distance doubles with each so many probes in vain, up to lastProbe, so a program that never spins pays little.
	probesPerDoubling, lastProbe = 16, 1 << 16
)

// spinWaits puts a rank's threads to sleep while they spin on its RAM.
type spinWaits struct {
	core     *Core
	cluster  *threads.Cluster
	watcher  *spin.Watcher
	spinners []*Member
	// latest is the last cycle at which a spin has been found, and vainProbes counts the probes since.
	latest     uint64
	vainProbes int
}

func (w *spinWaits) hasWaiters() bool { return len(w.spinners) > 0 }

// restartProbes follows a thread's exit.
func (w *spinWaits) restartProbes(m *Member) {
	m.probe = min(uint64(firstProbe)<<min(w.vainProbes/probesPerDoubling, 32), lastProbe)
}

// widenProbes follows one in vain.
func (w *spinWaits) widenProbes(m *Member) {
	m.probe = min(m.probe*probeGrowth, math.MaxInt32)
	w.vainProbes++
}

// nextProbe returns the cycle of the loaded thread's.
func (w *spinWaits) nextProbe(m *Member) uint64 {
	if w.hasWaiters() {
		m.probe = min(m.probe, probeBesideSpins)
	}
	return w.core.State.Cycles + m.probe
}

// find blocks the loaded thread if it spins. An interrupt would free it too, and so it must heed none.
func (w *spinWaits) find(m *Member) (spins bool) {
	if pins := w.core.pins; pins != nil && pins.outlook.Heeded != 0 {
		return false
	}
	m.watch, spins = w.watcher.Find(w.core.State)
	if spins {
		w.vainProbes, w.latest, w.spinners = 0, max(w.latest, w.core.State.Cycles), append(w.spinners, m)
		m.Awaits, m.probe = AwaitsStore, firstProbe
		w.cluster.Block(threads.Never)
	}
	return spins
}

// free wakes those whose RAM has changed by some cycle, or that have a signal.
func (w *spinWaits) free(at uint64) (freed bool) {
	count := len(w.spinners)
	if count == 0 {
		return false
	}
	w.spinners = slices.DeleteFunc(w.spinners, func(m *Member) bool {
		over := m.watch.Changed() || w.core.Process.IsSignalled(m.Thread)
		if over {
			w.cluster.WakeAt(m.Thread, at)
		}
		return over
	})
	return len(w.spinners) < count
}
