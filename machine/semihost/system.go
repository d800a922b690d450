package semihost

import (
	"cmp"
	"fmt"
	"time"

	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/cpu"
)

const (
	firstPID = 1000
	// launcherPID is the parent of all ranks.
	launcherPID = firstPID - 1
	// userID is the guests' user and group. It is not root's, since permissions bind them.
	userID     = 1000
	unameField = 65
)

func processCalls() callTable {
	pid := callRow{pure, func(p *Process, _ *Call) int64 { return p.pid() }}
	return callTable{
		"exit_group": {ordered, (*Process).exit},
		"getpid":     pid, "getpgid": pid, "getpgrp": pid, "getsid": pid, "getppid": answers(launcherPID),
		"getuid": answers(userID), "geteuid": answers(userID), "getgid": answers(userID), "getegid": answers(userID),
		"getresuid": {private, (*Process).storeIDs}, "getresgid": {private, (*Process).storeIDs},
		"getgroups": answers(0),
		"uname":     {private, (*Process).uname},
		"sysinfo":   {private, (*Process).describeSystem},
		"getrandom": {private, (*Process).getRandom},
		"prlimit64": {private, (*Process).exchangeLimit},
		"getrlimit": {private, func(p *Process, c *Call) int64 { return p.limit(c.args[0], 0, c.args[1], p.arch.WordSize()) }},
		"setrlimit": {private, func(p *Process, c *Call) int64 { return p.limit(c.args[0], c.args[1], 0, p.arch.WordSize()) }},

		"wait4": answers(errNoChild), "waitid": answers(errNoChild), "waitpid": answers(errNoChild),
		// C libraries try these, and do without.
		"clone3": answers(errNoSystemCall), "rseq": answers(errNoSystemCall), "riscv_hwprobe": answers(errNoSystemCall),

		"core_id":    {pure, func(p *Process, _ *Call) int64 { return int64(p.rank) }},
		"core_count": {pure, func(p *Process, _ *Call) int64 { return int64(len(p.host.processes)) }},
		"counter":    {private, (*Process).readCounter},
		"copy_input": {ordered, func(p *Process, _ *Call) int64 { p.terminal.CopyInput(); return 0 }},
		"print_once": {ordered, (*Process).printOnce},
	}
}

func (p *Process) pid() int64 { return int64(firstPID + p.rank) }

// isSelf reports whether a call's argument names the process, as 0 does too.
func (p *Process) isSelf(pid uint64) bool { return int32(pid) == 0 || int64(int32(pid)) == p.pid() }

func (p *Process) exit(c *Call) int64 {
	c.Action, c.Value = Exit, int64(uint8(c.args[0]))
	err := p.space.WriteBack(p.layout.Heap)
	p.end()
	if err != nil {
		c.Omitted = translate.Omission{Request: "exited with a mapped file that could not be written", Effect: err.Error()}
	}
	return noAnswer
}

func (p *Process) storeIDs(c *Call) int64 {
	return cmp.Or(p.storeNumbers(c.args[0], 4, userID), p.storeNumbers(c.args[1], 4, userID), p.storeNumbers(c.args[2], 4, userID))
}

func (p *Process) readCounter(c *Call) int64 {
	counters := [...]uint64{c.state.Instructions, c.state.Cycles}
	switch which := c.args[0]; {
	case which < uint64(len(counters)):
		return p.storeWide(c.args[1], counters[which])
	case which > uint64(cpu.LastCounter):
		return errInvalid
	}
	if c.state.Events == (cpu.Events{}) { // a model would have counted this very call
		c.Omitted = translate.Omission{Request: "called coremesh_events", Effect: "an ideal core counts none, so they are 0: choose a model with --core"}
	}
	return p.storeWide(c.args[1], c.state.Events.Read(cpu.Counter(c.args[0])))
}

const kernelRelease = "6.0.0"

func (p *Process) uname(c *Call) int64 {
	r := p.record()
	for _, field := range []string{"Linux", fmt.Sprint("core", p.rank), kernelRelease, "coremesh", p.dialect.machine, "(none)"} {
		r = r.raw([]byte(field)).pad(unameField - len(field))
	}
	return p.store(c.args[0], r.bytes)
}

func (p *Process) describeSystem(c *Call) int64 {
	uptime, total, free := uint64(c.now/time.Second), p.layout.RAM.Size(), p.space.Available()
	const processes, unit = 1, 1
	r := p.record().words(uptime, 0, 0, 0, total, free, 0, 0, 0, 0).u16(processes).words(0, 0).u32(unit).pad(16 - 2*p.arch.WordSize())
	return p.store(c.args[0], r.words().bytes)
}
