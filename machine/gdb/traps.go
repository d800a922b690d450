package gdb

import (
	"slices"
	"strings"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/instrument"
)

// Each watchpoint adds a test to every load or store.
const maxBreakpoints, maxWatchpoints = 1 << 14, 16

// traps are a client's breakpoints and watchpoints.
type traps struct {
	breakpoints map[uint64]breakpoint
	watchpoints []instrument.Watchpoint
	// heeded tells, by rank, which cores they apply to.
	heeded []bool
	// firstWatched holds the core that first touched a watched address, and nil once a second has.
	firstWatched map[uint64]*machine.Core
}

type breakpoint struct {
	// unit is where a core stops: at the breakpoint, unless that is in a delay slot.
	unit uint64
	// conditions make the breakpoint hold only if one of them does.
	conditions []expression
}

func newTraps(shown []bool) traps {
	return traps{breakpoints: map[uint64]breakpoint{}, heeded: shown, firstWatched: map[uint64]*machine.Core{}}
}

// changeTrap serves TYPE,ADDRESS,KIND and then any conditions, each after a semicolon.
func (s *session) changeTrap(insert bool, request string) string {
	const software, hardware, stores, loads, accesses = 0, 1, 2, 3, 4
	var kind, address, size uint64
	request, conditions, _ := strings.Cut(request, ";")
	if !parseNumbers(request, &kind, &address, &size) {
		return malformed
	}
	address = s.address(address)
	switch kind {
	case software, hardware:
		return s.changeBreakpoint(insert, s.arch.CodeAddress(address), conditions)
	case stores, loads, accesses:
		span := cpu.Range{Start: address, End: address + size}
		return s.changeWatchpoint(insert, instrument.Watchpoint{Range: span, Loads: kind != stores, Stores: kind != loads})
	}
	return unsupported
}

func (s *session) changeBreakpoint(insert bool, address uint64, conditions string) string {
	expressions, ok := parseExpressions(conditions)
	switch _, replaces := s.breakpoints[address]; {
	case !ok:
		return malformed
	case !insert:
		delete(s.breakpoints, address)
	case len(s.breakpoints) == maxBreakpoints && !replaces:
		return noRoom
	default:
		s.breakpoints[address] = breakpoint{s.unitStart(address), expressions}
	}
	return done
}

func (s *session) changeWatchpoint(insert bool, w instrument.Watchpoint) string {
	switch index := slices.Index(s.watchpoints, w); {
	case w.End <= w.Start || w.End > s.arch.Word().Mask():
		return malformed
	case !insert && index >= 0:
		s.watchpoints = slices.Delete(s.watchpoints, index, index+1)
	case insert && index < 0 && len(s.watchpoints) == maxWatchpoints:
		return noRoom
	case insert && index < 0:
		s.watchpoints = append(s.watchpoints, w)
	}
	return done
}

// armed returns a Resume with nothing but the traps.
func (s *session) armed() machine.Resume {
	r := machine.Resume{Breakpoints: map[uint64]func(*machine.Core) bool{}, Watchpoints: slices.Clone(s.watchpoints), Heeded: s.heeded}
	for _, b := range s.breakpoints {
		r.Breakpoints[b.unit] = func(core *machine.Core) bool {
			c := s.latestOf(core)
			return s.breaksAt(c, b.unit) || s.arch.DelaySlot > 0 && s.breaksAt(c, b.unit+s.arch.DelaySlot)
		}
	}
	return r
}

// breaksAt reports whether a breakpoint at an address stops a core where it is. A condition that
// cannot be evaluated does, and the client then tells the user why.
func (s *session) breaksAt(c thread, address uint64) bool {
	b, ok := s.breakpoints[address]
	if !ok || b.unit != s.state(c).PC {
		return false
	}
	return len(b.conditions) == 0 || slices.ContainsFunc(b.conditions, func(condition expression) bool {
		value, ok := condition.evaluate(coreView{s, c})
		return value != 0 || !ok
	})
}

// coreView is a readable core.
type coreView struct {
	session *session
	core    thread
}

func (v coreView) register(number uint64) (uint64, bool) {
	if number >= uint64(len(v.session.registers)) {
		return 0, false
	}
	return v.session.register(v.core, v.session.registers[number]), true
}

func (v coreView) load(address uint64, size int) (uint64, bool) {
	bytes := v.session.probe.Read(v.core.Core, v.session.address(address), make([]byte, size))
	return v.session.arch.Number(bytes), len(bytes) == size
}
