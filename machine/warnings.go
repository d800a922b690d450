package machine

import "fmt"

// Warn adds a line to the run's warnings.
func (m *Machine) Warn(format string, args ...any) { m.warnings.Add(fmt.Sprintf(format, args...)) }

// Warn adds "rank 2 <what> in <function> at <file:line>: <effect>" to the run's warnings, with the user's
// call if that is a library's place, unless a core has had the same one. PrivateAccess may call it too.
func (c *Core) Warn(what, effect string) {
	c.core.Warn(what, effect)
	if c.parked() { // in a commit, which may be its last
		c.takeWarnings()
	}
}

func (c *Core) takeWarnings() {
	if c.core.Warnings != nil {
		c.listWarnings()
	}
}

// listWarnings is apart so that the test above is inlined.
func (c *Core) listWarnings() { c.machine.warnings.Take(c.core.Warnings, c.ID(), c.core.Group.PlaceOf) }

// commitCounts makes what the core has counted, and warned of, a part of the result.
func (c *Core) commitCounts() {
	c.core.CommitCounts()
	c.takeWarnings()
}

// Announce follows DMATarget, and shows an inspector the payload that the core has asked for.
func (c *Core) Announce(address uint64, payload []byte) {
	if c.core.WatchesDMA {
		c.core.Inspector.Arriving(address, payload)
		c.takeWarnings()
	}
}

// AnnounceAccess follows Readable or DMATarget, for another core's access to a window.
func (c *Core) AnnounceAccess(address uint64) {
	if c.core.WatchesDMA {
		c.core.Inspector.Reached(address)
		c.takeWarnings()
	}
}
