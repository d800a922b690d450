// Package explain puts into words where a core is, why it has faulted, and what many cores
// are doing. It only reads cores, which must stand still meanwhile.
package explain

import (
	"github.com/coremesh/coremesh/machine/debuginfo"
	"github.com/coremesh/coremesh/machine/internal/core"
)

// Call returns the place of the call that returns to an address, and whether that is in the user's code.
func Call(c *core.Core, returnAddress uint64) (place debuginfo.Location, users bool) {
	info, call := c.Group.DebugInfo(), c.Group.Arch.CallSite(returnAddress)
	if place, ok := info.UserLocation(call); ok {
		return place, true
	}
	return info.Here(call), false
}

// UserFrame unwinds the core's stack to the nearest frame in the user's code. If there is none,
// it returns the place in a library, and false.
func UserFrame(c *core.Core) (place debuginfo.Location, users bool) {
	info, thread := c.Group.DebugInfo(), c.Thread()
	if place, ok := info.UserFrame(thread); ok {
		return place, true
	}
	return info.Here(thread.PC), false
}

// Whereabouts names the core's instruction and, if that is a library's, the user's call too.
func Whereabouts(c *core.Core) string { return c.Group.DebugInfo().Whereabouts(c.Thread()) }

// LanguageError says what has gone wrong, if a core is ending within C++'s or Fortran's handling
// of an error. Otherwise it returns nothing.
func LanguageError(c *core.Core) string {
	const depth = 16
	for _, function := range c.Group.DebugInfo().Callers(c.Thread(), depth) {
		switch function {
		case "__cxa_throw", "__cxa_rethrow":
			return "threw an exception that nothing caught"
		case "_gfortran_error_stop_numeric", "_gfortran_error_stop_string":
			return "reached ERROR STOP"
		case "_gfortran_runtime_error", "_gfortran_runtime_error_at", "_gfortran_os_error_at", "_gfortran_generate_error":
			return "had a Fortran runtime error"
		}
	}
	return ""
}
