package semihost

import (
	"cmp"
	"math/bits"
	"time"

	"github.com/coremesh/coremesh/machine/internal/threads"
	"github.com/coremesh/coremesh/translate/cpu"
)

// The signals and options whose numbers are the same everywhere.
const (
	signalAbort    = 6
	signalKill     = 9
	signalSegment  = 11
	signalPipe     = 13
	signalAlarm    = 14
	lastSignal     = 64
	defaultHandler = 0
	ignoreHandler  = 1

	actionOnStack = 0x0800_0000
	actionRestart = 0x1000_0000
	actionNoDefer = 0x4000_0000
	actionReset   = 0x8000_0000

	// The causes in a siginfo_t.
	sentByKill, sentByKernel, sentToThread = 0, 0x80, -6
)

// signalSet has bit 0 for signal 1.
type signalSet uint64

func setOf(signals ...uint64) (set signalSet) {
	for _, signal := range signals {
		set |= 1 << (signal - 1)
	}
	return set
}

func (s signalSet) first() uint64 { return uint64(bits.TrailingZeros64(uint64(s)) + 1) }

// signalDialect is what differs between instruction sets.
type signalDialect struct {
	// harmless do nothing by default. That includes those that stop a process, as no shell would resume it.
	harmless, unstoppable signalSet
	timers                [3]uint64
	setBytes              int
	// firstHow is SIG_BLOCK.
	firstHow uint64
}

func signalDialectOf(o32 bool) signalDialect {
	if o32 {
		return signalDialect{setOf(18, 20, 21, 23, 24, 25, 26, 27), setOf(signalKill, 23), [3]uint64{signalAlarm, 28, 29}, 16, 1}
	}
	return signalDialect{setOf(17, 18, 19, 20, 21, 22, 23, 28), setOf(signalKill, 19), [3]uint64{signalAlarm, 26, 27}, 8, 0}
}

type signalAction struct {
	handler, flags uint64
	mask           signalSet
}

// signalState is a process's. Only its threads and its timers raise signals.
type signalState struct {
	actions map[uint64]signalAction
	// pending holds those for the process that every thread has blocked.
	pending pendingSignals
	timers  [3]timer
}

type pendingSignals struct {
	set    signalSet
	causes map[uint64]int64
}

func (s *pendingSignals) add(signal uint64, cause int64) {
	if s.causes == nil {
		s.causes = map[uint64]int64{}
	}
	s.set |= setOf(signal)
	s.causes[signal] = cause
}

func (p *Process) pendingFor(t *thread) signalSet { return t.pending.set | p.signals.pending.set }

// take removes a signal that is pending for the loaded thread, and returns its cause.
func (p *Process) take(signal uint64) int64 {
	from := &p.thread().pending
	if from.set&setOf(signal) == 0 {
		from = &p.signals.pending
	}
	from.set &^= setOf(signal)
	return from.causes[signal]
}

func (p *Process) dueSignals() signalSet { return p.pendingFor(p.thread()) &^ p.thread().blocked }

// HasSignal reports whether one is pending that the loaded thread does not block.
func (p *Process) HasSignal() bool { return p.dueSignals() != 0 }

// IsSignalled is HasSignal for any thread that has not exited.
func (p *Process) IsSignalled(scheduled *threads.Thread) bool {
	t := p.group.members[scheduled.Number]
	return p.pendingFor(t)&^t.blocked != 0
}

func signalCalls() callTable {
	return callTable{
		"kill":           {ordered, func(p *Process, c *Call) int64 { return p.kill(c.args[0], c.args[1]) }},
		"tkill":          {ordered, func(p *Process, c *Call) int64 { return p.killThread(0, c.args[0], c.args[1]) }},
		"tgkill":         {ordered, func(p *Process, c *Call) int64 { return p.killThread(c.args[0], c.args[1], c.args[2]) }},
		"rt_sigaction":   {private, (*Process).setAction},
		"rt_sigprocmask": {private, (*Process).setMask},
		"rt_sigpending": {private, func(p *Process, c *Call) int64 {
			return p.store(c.args[0], p.withSet(p.record(), p.pendingFor(p.thread())).bytes)
		}},
		"sigaltstack":     {private, (*Process).setSignalStack},
		"rt_sigreturn":    {ordered, func(p *Process, c *Call) int64 { p.leaveHandler(c.state); return noAnswer }},
		"rt_sigsuspend":   {ordered, func(p *Process, c *Call) int64 { return p.suspend(c, p.loadSet(c.args[0])) }},
		"pause":           {ordered, func(p *Process, c *Call) int64 { return p.suspend(c, p.thread().blocked) }},
		"rt_sigtimedwait": {ordered, (*Process).takeSignal},
		"setitimer":       {ordered, func(p *Process, c *Call) int64 { return p.exchangeTimer(c, c.args[1], c.args[2]) }},
		"getitimer":       {private, func(p *Process, c *Call) int64 { return p.exchangeTimer(c, 0, c.args[1]) }},
		"alarm":           {ordered, (*Process).setAlarm},
	}
}

func (p *Process) ignores(signal uint64) bool {
	handler := p.signals.actions[signal].handler
	return handler == ignoreHandler || handler == defaultHandler && p.dialect.harmless&setOf(signal) != 0
}

func (p *Process) kill(pid, signal uint64) int64 {
	if !p.isSelf(pid) {
		return errNoProcess
	}
	return p.send(nil, signal, sentByKill)
}

func (p *Process) killThread(pid, id, signal uint64) int64 {
	t := p.threadNamed(id)
	if t == nil || !p.isSelf(pid) {
		return errNoProcess
	}
	return p.send(t, signal, sentToThread)
}

func (p *Process) send(to *thread, signal uint64, cause int64) int64 {
	if uint32(signal) > lastSignal {
		return errInvalid
	} else if signal != 0 {
		p.raise(to, signal, cause)
	}
	return 0
}

// raise makes a signal pending for a thread. For nil, the first thread that would take it gets it.
func (p *Process) raise(to *thread, signal uint64, cause int64) {
	for t := range p.eachThread {
		if to != nil {
			break
		} else if t.heeds(signal) {
			to = t
		}
	}
	if to == nil {
		p.signals.pending.add(signal, cause)
		return
	}
	to.pending.add(signal, cause)
	if to.wait != nil && to.heeds(signal) {
		p.group.Wake(to.scheduled)
	}
}

func (t *thread) heeds(signal uint64) bool {
	return t.blocked&setOf(signal) == 0 || t.wait != nil && t.wait.wanted&setOf(signal) != 0
}

// deliver acts on the signals that are pending and not blocked.
func (p *Process) deliver(c *Call) {
	for p.HasSignal() && c.Action != Exit {
		signal := p.dueSignals().first()
		action := p.signals.actions[signal]
		if action.handler == defaultHandler && !p.ignores(signal) && c.Action == Sleep {
			c.restart() // it strikes when the time has passed
			return
		}
		cause := p.take(signal)
		if p.ignores(signal) {
			continue
		} else if action.handler == defaultHandler {
			c.Action, c.Value = Kill, int64(signal)
			return
		}
		entered := p.handle(c.state, signal, p.signalInfo(signal, cause))
		if !entered {
			c.Action, c.Value = Kill, signalSegment
			return
		}
	}
}

// handle makes the loaded thread enter a signal's handler, and reports whether its stack had room.
func (p *Process) handle(s *cpu.State, signal uint64, info record) (entered bool) {
	t, action := p.thread(), p.signals.actions[signal]
	entered = p.enterHandler(s, info, signal, action, t.blocked^t.suspended)
	if !entered {
		return false
	}
	t.suspended = 0
	t.blocked |= action.mask
	if action.flags&actionNoDefer == 0 {
		t.blocked |= setOf(signal)
	}
	if action.flags&actionReset != 0 {
		delete(p.signals.actions, signal)
	}
	return true
}

// All sets are little-endian, as are the instruction sets that have handlers.
func (p *Process) loadSet(address uint64) signalSet {
	return signalSet(p.loadNumber(address, 8)) &^ p.dialect.unstoppable
}

func (p *Process) withSet(r record, set signalSet) record {
	return r.raw(p.record().u64(uint64(set)).padTo(p.dialect.setBytes).bytes)
}

func (p *Process) setAction(c *Call) int64 {
	signal, address, word := c.args[0], c.args[1], p.arch.WordSize()
	if signal-1 >= lastSignal || address != 0 && p.dialect.unstoppable&setOf(signal) != 0 {
		return errInvalid
	}
	handlerAt, old := 0, p.signals.actions[signal]
	fields := [2]uint64{old.handler, old.flags}
	if p.dialect.o32 {
		handlerAt, fields = 1, [2]uint64{old.flags, old.handler}
	}
	if address != 0 {
		if !p.readable(address, 2*word+p.dialect.setBytes) {
			return errFault
		} else if p.signals.actions == nil {
			p.signals.actions = map[uint64]signalAction{}
		}
		p.signals.actions[signal] = signalAction{p.loadWord(address, handlerAt), p.loadWord(address, 1-handlerAt), p.loadSet(address + uint64(2*word))}
		p.followFaultHandler()
		if p.ignores(signal) {
			p.signals.pending.set &^= setOf(signal)
			for t := range p.eachThread {
				t.pending.set &^= setOf(signal)
			}
		}
	}
	return p.storeIfAsked(c.args[2], p.withSet(p.record().words(fields[:]...), old.mask))
}

func (p *Process) setMask(c *Call) int64 {
	t := p.thread()
	if p.pendingFor(t) != 0 && !c.committed {
		return needsCommit
	}
	old := t.blocked
	if c.args[1] != 0 {
		set, how := p.loadSet(c.args[1]), c.args[0]-p.dialect.firstHow
		if !p.readable(c.args[1], p.dialect.setBytes) {
			return errFault
		} else if how > 2 {
			return errInvalid
		}
		t.blocked = [...]signalSet{old | set, old &^ set, set}[how]
	}
	return p.storeIfAsked(c.args[2], p.withSet(p.record(), old))
}

func (p *Process) suspend(c *Call, mask signalSet) int64 {
	if t := p.thread(); t.wait == nil {
		t.suspended, t.blocked = t.blocked^mask, mask
	}
	p.wait(c, forever)
	return errInterrupted
}

func (p *Process) takeSignal(c *Call) int64 {
	t, wanted := p.thread(), p.loadSet(c.args[0])
	span, failure := p.loadTimeout(c, c.args[2], time.Nanosecond)
	if failure != 0 {
		return failure
	}
	if p.pendingFor(t)&wanted == 0 {
		waited := p.waitFor(c, span, wanted)
		if p.pendingFor(t)&wanted == 0 && waited < span {
			return errInterrupted
		} else if p.pendingFor(t)&wanted == 0 {
			return errAgain
		}
	}
	signal := (p.pendingFor(t) & wanted).first()
	cause := p.take(signal)
	return cmp.Or(p.storeIfAsked(c.args[1], p.signalInfo(signal, cause)), int64(signal))
}

const stackInUse, stackDisabled, smallestSignalStack = 1, 2, 2048

// stackRecord appends a stack_t.
func (p *Process) stackRecord(r record, pointer uint64) record {
	stack, flags := p.thread().signalStack, uint64(0)
	if stack.Size() == 0 {
		flags = stackDisabled
	} else if stack.Holds(pointer, 0) {
		flags = stackInUse
	}
	if p.dialect.o32 {
		return r.words(stack.Start, stack.Size(), flags)
	}
	return r.words(stack.Start, flags, stack.Size())
}

func (p *Process) setSignalStack(c *Call) int64 {
	pointer, address := c.state.Reg[p.arch.Stack], c.args[0]
	old := p.stackRecord(p.record(), pointer)
	start, flags, size := p.loadWord(address, 0), p.loadWord(address, 1), p.loadWord(address, 2)
	if p.dialect.o32 {
		flags, size = size, flags
	}
	switch {
	case address == 0:
	case !p.readable(address, len(old.bytes)):
		return errFault
	case p.thread().signalStack.Holds(pointer, 1):
		return errPermission
	case flags&stackDisabled != 0:
		p.thread().signalStack = cpu.Range{}
	case size < smallestSignalStack:
		return errNoMemory
	default:
		p.thread().signalStack = cpu.Range{Start: start, End: start + size}
	}
	return p.storeIfAsked(c.args[1], old)
}

// Interrupt is for a core that has come to a sampling point at or past its Alarm, or whose thread HasSignal.
func (p *Process) Interrupt(c *Call, s *cpu.State, now time.Duration) {
	*c = Call{state: s, now: now}
	p.ExpireTimers(now)
	p.deliver(c)
}
