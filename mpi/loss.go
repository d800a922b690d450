package mpi

import "slices"

// faultIfIncomplete keeps a run that has lost a rank from passing for a good one, where no
// survivor happened to wait for that rank. It reports whether this was one.
func (m *Monitor) faultIfIncomplete() bool {
	if !slices.ContainsFunc(m.ranks, func(r rank) bool { return r.running || r.finalized }) {
		return false // no MPI program
	}
	for id, r := range m.ranks {
		if c := m.machine.Core(id); c.Lost() && !r.finalized {
			c.FaultBecause(0, "stopped before MPI_Finalize,", "MPI cannot make up for a lost rank")
			return true
		}
	}
	return false
}
