package machine

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/coremesh/coremesh/translate/cpu"
)

// Probe runs the cores for a debugger or an instruction trace, on one thread. It only
// ever ends a core's slice early, and so changes no result.
//
// A core that meets a trap is left open before it. When the scheduler next gives it a
// turn, it meets the trap again without having moved, and only then is that a stop.
type Probe struct {
	machine  *Machine
	ctx      context.Context
	debugger Debugger          // nil if there is none, or no longer
	trace    *instructionTrace // likewise
	code     trappedCode

	stoppedAt Time
	resume    Resume
	stepFrom  position
	// excused holds, by rank, the traps that the core may pass where it stands.
	excused []excuse
	// transfers holds the AfterTransfer stops that are yet to be made.
	transfers   []Stop
	interrupted atomic.Bool

	// turn is the core that the scheduler has chosen, and found the trap that it has met.
	turn  *Core
	found *Stop
	// running is the core that ran last, and until the cycle at which it makes way.
	running *Core
	until   uint64
	// standing is set during a stop, and catchingUp while a core runs the last turn of a nap.
	standing, catchingUp bool
	culprit              *Core
}

// position changes whenever a core moves.
type position struct{ pc, instructions uint64 }

func (c *Core) position() position { return position{c.state.PC, c.state.Instructions} }

type excuse struct {
	at                     position
	breakpoint, watchpoint bool
}

// newProbe returns nil unless the run needs one.
func (m *Machine) newProbe(ctx context.Context) *Probe {
	if m.config.Debugger == nil && m.config.InstructionTrace.To == nil {
		return nil
	}
	m.config.Threads = 1
	return &Probe{
		machine: m, ctx: ctx, debugger: m.config.Debugger, trace: m.newInstructionTrace(),
		code: trappedCode{}, excused: make([]excuse, len(m.cores)),
	}
}

// Interrupt asks for a stop. Any goroutine may call it.
func (p *Probe) Interrupt() { p.interrupted.Store(true) }

// ForgetInterrupt takes that back.
func (p *Probe) ForgetInterrupt() { p.interrupted.Store(false) }

// run takes the place of the scheduler's own loop.
func (p *Probe) run() {
	m := p.machine
	p.stop(&Stop{Reason: AtStart, Core: &m.cores[0]})
	for m.ending == nil {
		earliest := &m.cores[m.order.winner().id]
		if stop := p.due(earliest); stop != nil {
			p.stop(stop)
			continue
		}
		if m.step(); m.ending != nil {
			p.blame(earliest)
		}
	}
}

// blame notes which core has ended the run. The first call counts.
func (p *Probe) blame(c *Core) {
	if p != nil && p.culprit == nil {
		p.culprit = c
	}
}

// due returns a stop that must be made between two commits, if any.
func (p *Probe) due(earliest *Core) *Stop {
	if p.debugger == nil {
		return nil
	}
	if stop := p.nextTransfer(p.heeds); stop != nil {
		return stop
	}
	if p.interrupted.Load() {
		return &Stop{Reason: OnInterrupt, Core: earliest}
	}
	return p.driveFocus()
}

// stop hands the machine to the debugger, and returns when the scheduler must go on.
func (p *Probe) stop(stop *Stop) {
	m := p.machine
	for ; stop != nil && p.debugger != nil; stop = p.driveFocus() {
		p.noteStop(*stop)
		m.host.Flush() // an error stays for the next flush
		p.standing, p.running, p.stoppedAt = true, nil, max(p.stoppedAt, stop.Core.time)
		p.resume = p.debugger.Stopped(p.ctx, p, *stop)
		p.standing = false
		p.code.outdate()

		if focus := p.resume.Focus; p.resume.Step {
			p.stepFrom = focus.position()
			p.excuse(focus).breakpoint = true
		}
		if p.resume.Kill {
			p.halt(&ending{outcome: OutcomeInterrupted, exitCode: ExitInterrupted, report: "killed by the debugger"})
		}
		if p.resume.Detach || p.resume.Kill {
			p.debugger, p.resume = nil, Resume{}
		}
	}
}

// noteStop keeps a stop from being made twice.
func (p *Probe) noteStop(stop Stop) {
	switch excuse := p.excuse(stop.Core); stop.Reason {
	case AtBreakpoint, AfterStep:
		excuse.breakpoint = true
	case AtWatchpoint:
		excuse.breakpoint, excuse.watchpoint = true, true
	case FocusBlocked: // the debugger will wait for the core to arrive where it is
		excuse.breakpoint, excuse.watchpoint = false, false
	case AfterTransfer:
		p.transfers = slices.DeleteFunc(p.transfers, func(other Stop) bool { return other == stop })
	case OnInterrupt:
		p.interrupted.Store(false)
	}
}

func (p *Probe) excuse(c *Core) *excuse {
	e := &p.excused[c.id]
	if at := c.position(); e.at != at {
		*e = excuse{at: at}
	}
	return e
}

func (p *Probe) halt(e *ending) {
	p.machine.watch.halt.CompareAndSwap(nil, e)
	p.machine.watch.attention.Store(true)
}

// driveFocus runs the focus as far as it goes by itself.
func (p *Probe) driveFocus() *Stop {
	c, watch := p.resume.Focus, &p.machine.watch
	for c != nil && c.phase == open && watch.halt.Load() == nil {
		if stop := p.giveTurn(c, watch.slice()); stop != nil {
			return stop
		}
	}
	switch {
	case c == nil || watch.halt.Load() != nil:
		return nil
	case c.phase == finished:
		return &Stop{Reason: FocusFinished, Core: c}
	case p.resume.Yield && p.stepped(c):
		return &Stop{Reason: AfterStep, Core: c}
	case p.resume.Yield:
		return &Stop{Reason: FocusBlocked, Core: c}
	}
	return nil
}

// runInline is the scheduler's, with any stop that comes of it.
func (p *Probe) runInline(c *Core, slice uint64) {
	if stop := p.giveTurn(c, slice); stop != nil {
		p.stop(stop)
	}
}

func (p *Probe) giveTurn(c *Core, slice uint64) *Stop {
	m, start := p.machine, c.state.Cycles
	p.turn, p.found, p.running = c, nil, nil
	m.opened.remove(c)
	m.runner.advance(c, slice)
	m.file(c)
	p.turn = nil
	switch {
	case p.found != nil && c.state.Cycles == start:
		return p.found
	case p.debugger != nil && p.interrupted.Load():
		return &Stop{Reason: OnInterrupt, Core: c}
	}
	return nil
}

func (p *Probe) setCatchingUp(catchingUp bool) {
	if p != nil {
		p.catchingUp = catchingUp
	}
}

// heeds reports whether a core may cause a stop.
func (p *Probe) heeds(c *Core) bool {
	r := &p.resume
	return !p.standing && !p.catchingUp && (c == r.Focus || !r.Alone && c.ID() < len(r.Heeded) && r.Heeded[c.id])
}

func (p *Probe) stepped(c *Core) bool {
	return p.resume.Step && c == p.resume.Focus && c.position() != p.stepFrom && !p.resume.Within.Holds(c.state.PC, 1)
}

// noteTransfer hears of the RAM that a device or a system call is about to use.
func (p *Probe) noteTransfer(c *Core, address, size uint64, store bool) {
	for _, w := range p.resume.Watchpoints {
		stop := Stop{AfterTransfer, c, w}
		if w.Sees(store) && size > 0 && overlap(w.Range, cpu.Range{Start: address, End: address + size}) &&
			p.heeds(c) && !slices.Contains(p.transfers, stop) {
			p.transfers = append(p.transfers, stop)
		}
	}
}

func (p *Probe) nextTransfer(among func(*Core) bool) *Stop {
	for i := range p.transfers {
		if stop := p.transfers[i]; among(stop.Core) && slices.Contains(p.resume.Watchpoints, stop.Watchpoint) {
			return &stop
		}
	}
	if !p.resume.Alone {
		p.transfers = slices.DeleteFunc(p.transfers, func(stop Stop) bool { return among(stop.Core) })
	}
	return nil
}

// finish lets the debugger look at the end of the run.
func (p *Probe) finish(result *Result) {
	m := p.machine
	defer p.code.close()
	p.trace.finish(m.cores)
	if p.debugger == nil {
		return
	}
	if result.Report == "" || m.finished == len(m.cores) || result.Outcome == OutcomeInterrupted {
		p.culprit = nil
	} else if p.culprit.Finished() && result.Outcome != OutcomeFailed {
		p.culprit = &m.cores[slices.IndexFunc(m.cores, func(c Core) bool { return !c.Finished() })]
	}
	p.standing = true
	p.debugger.Ended(p.ctx, p, result, p.culprit)
}
