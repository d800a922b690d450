package semihost

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"sync"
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
		"copy_input": {ordered, func(p *Process, _ *Call) int64 { p.copiesInput = true; return 0 }},
		"print_once": {ordered, func(p *Process, c *Call) int64 { return p.printOnce(c.args[0], c.args[1], c.args[2]) }},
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

// readRandom draws bytes that the seed, the rank and the number of earlier draws decide.
func (p *Process) readRandom(buffer []byte) (int, error) {
	var key [32]byte
	for i, part := range [...]uint64{p.host.seed, uint64(p.rank), p.draws} {
		binary.LittleEndian.PutUint64(key[8*i:], part)
	}
	p.draws++
	return p.host.random.fill(buffer, key)
}

// generator serves all ranks, since one for each draw would be garbage for each core that starts.
type generator struct {
	lock   sync.Mutex
	stream rand.ChaCha8
}

func (g *generator) fill(buffer []byte, key [32]byte) (int, error) {
	g.lock.Lock()
	defer g.lock.Unlock()
	g.stream.Seed(key)
	return g.stream.Read(buffer)
}

func (p *Process) getRandom(c *Call) int64 {
	const mostAtOnce = 32<<20 - 1 // as on Linux
	buffer, err := p.memory.Writable(c.args[0], min(c.args[1], mostAtOnce))
	if err != nil {
		return errFault
	}
	p.readRandom(buffer)
	return int64(len(buffer))
}

// limit is a resource's. Only that on descriptors binds.
type limit struct{ soft, hard uint64 }

const (
	limitStack       = 3
	limitCore        = 4
	limitDescriptors = 7
	limitCount       = 16
	unlimited        = math.MaxUint64
)

func (p *Process) limitOn(resource uint64) limit {
	if set, ok := p.limits[resource]; ok {
		return set
	}
	switch resource {
	case limitStack:
		return limit{p.layout.stackLimit(), unlimited}
	case limitCore:
		return limit{0, unlimited}
	case limitDescriptors:
		return limit{maxDescriptors, maxDescriptors}
	}
	return limit{unlimited, unlimited}
}

func (p *Process) exchangeLimit(c *Call) int64 {
	if !p.isSelf(c.args[0]) {
		return errNoProcess
	}
	return p.limit(c.args[1], c.args[2], c.args[3], 8)
}

// limit sets and gets a pair of numbers of some size, each unless its address is 0.
func (p *Process) limit(resource, set, get uint64, size int) int64 {
	if resource >= limitCount {
		return errInvalid
	}
	infinity := uint64(unlimited) >> (64 - 8*size)
	if p.dialect.o32 {
		resource = cmp.Or(map[uint64]uint64{5: 7, 6: 9, 7: 5, 8: 6, 9: 8}[resource], resource)
		infinity >>= (8 - size) / 4 // its short form is signed
	}
	old := p.limitOn(resource)
	if set != 0 {
		wanted := limit{p.loadNumber(set, uint64(size)), p.loadNumber(set+uint64(size), uint64(size))}
		switch {
		case !p.readable(set, 2*size):
			return errFault
		case wanted.soft > wanted.hard:
			return errInvalid
		case wanted.hard > old.hard:
			return errPermission
		case p.limits == nil:
			p.limits = map[uint64]limit{}
		}
		p.limits[resource] = wanted
	}
	return p.storeIfAsked(get, p.record().numbers(size, min(old.soft, infinity), min(old.hard, infinity)))
}
