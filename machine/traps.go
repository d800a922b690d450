package machine

import (
	"maps"
	"slices"

	"github.com/coremesh/coremesh/blockcache"
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

const (
	// A core runs ahead of the others by a small part of the time since the last stop, up to
	// maxLead cycles. That does not depend on the host, so neither does what a debugger sees.
	leadDivisor, maxLead = 64, minSlice
	// A debugger removes and inserts its breakpoints all the time, so code keeps the
	// removed ones until cores have met them this often.
	maxStaleTraps = 256
)

// execute is blockcache.Worker.Run, or else leaves the core open and returns false.
func (p *Probe) execute(c *Core, deadline uint64) bool {
	s, limit := c.state, deadline
	if p.debugger != nil {
		if p.running != c {
			sinceStop := s.Cycles - min(s.Cycles, c.Clock().Cycles(p.stoppedAt))
			p.running, p.until = c, s.Cycles+min(1+sinceStop/leadDivisor, maxLead)
		}
		limit = min(deadline, p.until)
	}
	if !p.runToTrap(c, limit) || s.Exit.Reason == cpu.Deadline && s.Cycles < deadline {
		s.Exit, p.running = cpu.Exit{Reason: cpu.Stepped}, nil
		return false
	}
	return true
}

// runToTrap returns false if the core must wait for a turn.
func (p *Probe) runToTrap(c *Core, deadline uint64) bool {
	s, engine := c.state, p.machine.runner.engine
	heeded, traced := p.heeds(c), p.trace.follows(c)
	stepping := heeded && p.resume.Step && c == p.resume.Focus
	if !traced && !stepping && (!heeded || len(p.resume.Breakpoints)+len(p.resume.Watchpoints) == 0) {
		engine.Run(c.cache, s, deadline)
		return true
	}
	code := p.code.of(c.cache)
	// A trap would make a replayed instruction forget its answers.
	for careful := s.Replaying() || len(p.transfers) > 0; ; careful = false {
		if !careful && !traced && !stepping {
			engine.Run(code.armedFor(&p.resume), s, deadline)
			// A debugger that calls a function has it return to a breakpoint on the stack.
			if s.Exit.Reason != cpu.Debug && s.Exit.Reason != cpu.BadFetch {
				return true
			}
			code.noteTrap(s.PC, &p.resume)
		}
		if heeded {
			if p.found = p.stopBefore(c); p.found != nil {
				return false
			}
		}
		if traced && p.turn != c && !p.catchingUp {
			return false // so that its lines come in order of time
		}
		if !p.stepOnce(c, code, heeded, deadline) {
			return false
		}
		if traced {
			p.turn = nil
		}
		if s.Exit.Reason != cpu.Stepped {
			return true
		}
	}
}

// stopBefore returns the stop, other than a watchpoint's, that precedes the core's next instruction.
func (p *Probe) stopBefore(c *Core) *Stop {
	if stop := p.nextTransfer(func(other *Core) bool { return other == c }); stop != nil {
		return stop
	}
	if p.stepped(c) {
		return &Stop{Reason: AfterStep, Core: c}
	}
	if holds := p.resume.Breakpoints[c.state.PC]; holds != nil && !p.excuse(c).breakpoint && holds(c) {
		return &Stop{Reason: AtBreakpoint, Core: c}
	}
	return nil
}

// stepOnce returns false if a watchpoint is in the way.
func (p *Probe) stepOnce(c *Core, code *versions, heeded bool, deadline uint64) bool {
	s, stepper := c.state, code.plain
	if watchpoints := p.resume.Watchpoints; heeded && len(watchpoints) > 0 && !p.excuse(c).watchpoint {
		stepper = code.watching(watchpoints)
	}
	if p.trace.follows(c) {
		if err := p.trace.step(c, stepper, deadline); err != nil {
			p.halt(&ending{outcome: OutcomeInterrupted, exitCode: ExitSetup})
		}
	} else {
		stepper.Step(s, deadline)
	}
	if s.Exit.Reason == cpu.Debug {
		p.found = &Stop{AtWatchpoint, c, p.resume.Watchpoints[s.Exit.Address]}
	}
	return s.Exit.Reason != cpu.Debug
}

// trappedCode holds the probe's versions of each cache that cores run from.
type trappedCode map[*blockcache.Cache]*versions

type versions struct {
	base *blockcache.Cache

	armed *blockcache.Cache
	traps ir.Traps
	// current says that armed serves the latest Resume.
	current    bool
	staleTraps int

	plain, watcher *blockcache.Stepper
	watched        []ir.Watchpoint
}

func (t trappedCode) of(base *blockcache.Cache) *versions {
	if t[base] == nil {
		t[base] = &versions{base: base, plain: blockcache.NewStepper(base, nil)}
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
	}
}

// armedFor returns a cache with at least the traps of a Resume.
func (v *versions) armedFor(r *Resume) *blockcache.Cache {
	if v.current {
		return v.armed
	}
	wanted := slices.Collect(maps.Keys(r.Breakpoints))
	lacks := func(address uint64) bool { return !slices.Contains(v.traps.Breakpoints, address) }
	if v.armed == nil || slices.ContainsFunc(wanted, lacks) || !slices.Equal(v.traps.Watchpoints, r.Watchpoints) {
		breakpoints := slices.Concat(v.traps.Breakpoints, slices.DeleteFunc(wanted, func(address uint64) bool { return !lacks(address) }))
		v.disarm()
		v.traps = ir.Traps{Breakpoints: breakpoints, Watchpoints: r.Watchpoints}
		v.armed = v.base.WithTraps(v.traps)
	}
	v.current = true
	return v.armed
}

func (v *versions) noteTrap(pc uint64, r *Resume) {
	if r.Breakpoints[pc] == nil && slices.Contains(v.traps.Breakpoints, pc) {
		if v.staleTraps++; v.staleTraps == maxStaleTraps {
			v.disarm()
		}
	}
}

func (v *versions) disarm() {
	if v.armed != nil {
		v.armed.Close()
	}
	v.armed, v.traps, v.current, v.staleTraps = nil, ir.Traps{}, false, 0
}

func (v *versions) watching(watchpoints []ir.Watchpoint) *blockcache.Stepper {
	if !slices.Equal(v.watched, watchpoints) {
		v.watcher, v.watched = blockcache.NewStepper(v.base, watchpoints), watchpoints
	}
	return v.watcher
}
