package semihost

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/coremesh/coremesh/machine/internal/threads"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/cpu"
)

// The flags of clone.
const (
	cloneMemory      = 0x100
	cloneHandlers    = 0x800
	cloneThread      = 0x1_0000
	cloneSetsTLS     = 0x8_0000
	cloneTellsParent = 0x10_0000
	cloneClearsID    = 0x20_0000
	cloneTellsChild  = 0x100_0000
)

// maxThreads bounds those that a process has at once. Each costs the host a few KiB beside its stack.
const maxThreads = 1 << 15

// thread is what the kernel keeps for one.
type thread struct {
	// scheduled is nil until the process has a threadGroup.
	scheduled *threads.Thread
	blocked   signalSet
	// suspended holds the signals that are blocked, or not, only until its call is over.
	suspended   signalSet
	pending     pendingSignals
	signalStack cpu.Range
	// idWord is cleared when it exits, and robustList names the mutexes that it holds.
	idWord, robustList uint64
	stack              cpu.Range // empty for the first thread, and for a stack that is no mapping
	name               string    // empty for the program's
	wait               *wait     // nil unless a call has blocked
	waitSpace          *wait     // spares an allocation for each
}

// threadGroup is what a process has once it has asked for a second thread, or for some of its cores.
type threadGroup struct {
	*threads.Cluster
	// members are by number, with nil for those that have exited. Alive holds the others.
	members, alive []*thread
	futexes        futexQueues
	// exitedRan is the processor time of those that have exited, in cycles.
	exitedRan     uint64
	sharesLibrary bool
}

func threadCalls() callTable {
	return callTable{
		"clone": {private, (*Process).clone}, "fork": {pure, (*Process).fork},
		"exit":   {private, (*Process).exitThread},
		"gettid": {pure, func(p *Process, _ *Call) int64 { return p.idOf(p.thread()) }},
		"set_tid_address": {private, func(p *Process, c *Call) int64 {
			p.hosted, p.thread().idWord = true, c.args[0]
			return p.idOf(p.thread())
		}},
		"set_thread_area": {private, func(p *Process, c *Call) int64 { c.state.Reg[p.arch.Syscall.ThreadPointer] = c.args[0]; return 0 }},
		"set_robust_list": {private, func(p *Process, c *Call) int64 { p.thread().robustList = c.args[0]; return 0 }},
		"prctl":           {private, (*Process).nameThread},
		"futex":           {private, (*Process).futex},
		"membarrier":      succeeds(),
		"share_library":   {ordered, (*Process).shareLibrary},
	}
}

// Cluster returns the process's threads, or nil as long as it has no need of a scheduler. It first has one after Serve.
func (p *Process) Cluster() *threads.Cluster {
	if p.group == nil {
		return nil
	}
	return p.group.Cluster
}

func (p *Process) needGroup(c *Call) *threadGroup {
	if p.group == nil {
		cluster := threads.New(c.state, p.layout.Cores, p.host.seed, uint64(p.rank))
		p.first.scheduled = cluster.Loaded()
		p.group = &threadGroup{Cluster: cluster, members: []*thread{&p.first}, alive: []*thread{&p.first}}
	}
	return p.group
}

// thread returns the one whose registers are loaded.
func (p *Process) thread() *thread {
	if p.group == nil {
		return &p.first
	}
	return p.group.members[p.group.Loaded().Number]
}

// eachThread yields those that have not exited.
func (p *Process) eachThread(yield func(*thread) bool) {
	if p.group == nil {
		yield(&p.first)
		return
	}
	for _, t := range p.group.alive {
		if !yield(t) {
			return
		}
	}
}

func (p *Process) threadCount() int {
	if p.group == nil {
		return 1
	}
	return len(p.group.alive)
}

func (p *Process) idOf(t *thread) int64 {
	if t.scheduled == nil {
		return p.pid()
	}
	return p.pid() + int64(t.scheduled.Number)
}

// threadNamed returns the thread that a call's argument names, or nil. The caller is also 0.
func (p *Process) threadNamed(id uint64) *thread {
	switch number := int64(int32(id)) - p.pid(); {
	case int32(id) == 0 || p.group == nil && number == 0:
		return p.thread()
	case p.group == nil || uint64(number) >= uint64(len(p.group.members)):
		return nil
	default:
		return p.group.members[number]
	}
}

// ThreadStack returns the stack of the loaded thread, as far as it is known.
func (p *Process) ThreadStack() (stack cpu.Range, first bool) {
	if t := p.thread(); t != &p.first && t != nil {
		return t.stack, false
	}
	return p.layout.Stack, true
}

// NameOf returns the name that the program has given a thread that has not exited, if any.
func (p *Process) NameOf(t *threads.Thread) string { return p.group.members[t.Number].name }

func (p *Process) fork(c *Call) int64 {
	c.Omitted = translate.Omission{Request: "tried to start a process", Effect: "a rank runs one program, so fork, system and popen fail"}
	return errAgain
}

// clone takes its arguments in RISC-V's order.
func (p *Process) clone(c *Call) int64 {
	flags, pointer, parentWord, tls, childWord := c.args[0], c.args[1], c.args[2], c.args[3], c.args[4]
	switch {
	case flags&cloneThread == 0:
		return p.fork(c)
	case p.arch.Threads == nil:
		c.Omitted = translate.Omission{Request: "tried to start a thread", Effect: "only rv64 has threads, so pthread_create fails with EAGAIN"}
		return errAgain
	case flags&cloneMemory == 0 || flags&cloneHandlers == 0:
		return errInvalid
	case p.group == nil && !c.committed:
		return needsCommit
	case p.threadCount() == maxThreads:
		c.Omitted = translate.Omission{Request: "tried to start a thread", Effect: fmt.Sprintf("a rank can have %d at once", maxThreads)}
		return errAgain
	}
	g, parent := p.needGroup(c), p.thread()
	child := &thread{blocked: parent.blocked, name: parent.name}
	s := &cpu.State{PC: c.state.PC, Rounding: c.state.Rounding, FloatFlags: c.state.FloatFlags, Exit: c.state.Exit}
	copy(s.Reg[:p.arch.Threads.Inherited], c.state.Reg[:])
	s.Reg[p.arch.Stack], s.Reg[p.arch.Syscall.Result] = cmp.Or(pointer, s.Reg[p.arch.Stack]), 0
	if flags&cloneSetsTLS != 0 {
		s.Reg[p.arch.Syscall.ThreadPointer] = tls
	}
	if m, _ := p.space.At(pointer - 1); m.Stack != nil {
		child.stack, s.Thread.StackLimit = m.Range, m.Start
	}
	child.scheduled, g.members, g.alive = g.Start(s), append(g.members, child), append(g.alive, child)
	if flags&cloneTellsParent != 0 {
		p.storeNumbers(parentWord, 4, uint64(p.idOf(child)))
	}
	if flags&cloneTellsChild != 0 {
		p.storeNumbers(childWord, 4, uint64(p.idOf(child)))
	}
	if flags&cloneClearsID != 0 {
		child.idWord = childWord
	}
	return p.idOf(child)
}

func (p *Process) exitThread(c *Call) int64 {
	if p.threadCount() == 1 && !c.committed {
		return needsCommit
	} else if p.threadCount() == 1 {
		return p.exit(c)
	}
	g, t := p.group, p.thread()
	p.abandonMutexes(t)
	if t.idWord != 0 {
		p.storeNumbers(t.idWord, 4, 0)
		p.wakeFutex(t.idWord, 1, anyBits)
	}
	g.Exit()
	index := slices.Index(g.alive, t)
	g.alive = slices.Delete(g.alive, index, index+1)
	g.members[t.scheduled.Number], g.exitedRan = nil, g.exitedRan+g.Ran(t.scheduled)
	return noAnswer
}

// nameThread serves the options of prctl that name a thread.
func (p *Process) nameThread(c *Call) int64 {
	const setName, getName, size = 15, 16, 16
	t := p.thread()
	switch c.args[0] {
	case getName:
		return p.store(c.args[1], p.record().raw(fmt.Appendf(nil, "%.15s", cmp.Or(t.name, p.layout.Args[0]))).padTo(size).bytes)
	case setName:
		name, _ := p.memory.Text(c.args[1], size-1)
		if name == nil {
			return errFault
		}
		t.name = string(bytes.ToValidUTF8(name, nil))
		return 0
	}
	return notImplemented(p, c)
}

// shareLibrary is how MPI asks that threads enter it one at a time.
func (p *Process) shareLibrary(c *Call) int64 {
	if p.arch.Threads == nil || !p.layout.FindsLibrary() {
		return errNoSystemCall
	}
	p.needGroup(c).sharesLibrary = true
	return 0
}

// SharesLibrary reports whether it has.
func (p *Process) SharesLibrary() bool { return p.group.sharesLibrary }

// processorTime returns that of a thread, or of the process for nil. Without threads it is all virtual time.
func (p *Process) processorTime(c *Call, of *thread) time.Duration {
	if p.group == nil {
		return c.now
	}
	var cycles uint64
	if of != nil {
		cycles = p.group.Ran(of.scheduled)
	} else {
		cycles = p.group.exitedRan
		for t := range p.eachThread {
			cycles += p.group.Ran(t.scheduled)
		}
	}
	clock := sim.NewClock(p.layout.Clock)
	hertz := uint64(clock.Frequency())
	return time.Duration(cycles/hertz)*time.Second + time.Duration(clock.Time(cycles%hertz)/sim.Nanosecond)
}
