package core

import (
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/timing"
)

// DRAMPort is a core's way to a memory that it shares. The core runs ahead as if that were idle, lists
// its requests, and stops now and then to be charged what they have waited.
type DRAMPort interface {
	// Requested says that the list may have grown.
	Requested()
	// Settle is called in the turn of a core that has stopped at some cycle. Once all requests have been served, it
	// returns the cycles that they have cost, and starts over with an empty list. Until then it returns
	// the cost so far and false, and must later give the core another turn. Drain makes the core wait for its buffered writes too.
	Settle(cycle uint64, drain bool) (stall uint64, settled bool)
}

// pause is why a core has stopped for its port alone. That is no interaction.
type pause uint8

const (
	notPaused pause = iota
	atEpochEnd
	// beforeExit: the exit that has yet to be served may read the clock.
	beforeExit
)

// missingPolls is how many polls of a loop that misses really run, and load the memory, before it is skipped.
const missingPolls = 1 << 12

type dram struct {
	port DRAMPort
	// requests are those in the State, and listed those that the port sees. They differ only where cores take turns.
	requests, listed timing.Requests
	// sibling is that of the rank's next core, or nil. Where cores take turns, epochEnd keeps the Core's.
	sibling  *dram
	epochEnd uint64
	latency  int
	epoch    uint64
	pause    pause
}

// AttachDRAM takes the cycles of a read from the idle memory, and those of an epoch. The core must not have booted.
// Each of a rank's cores needs a call.
func (c *Core) AttachDRAM(port DRAMPort, latency int, epoch uint64) *timing.Requests {
	requests, last := c.Group.Timer.Requests(c.State), &c.dram
	for *last != nil {
		last = &(*last).sibling
	}
	*last = &dram{port: port, requests: requests, listed: requests, latency: latency, epoch: epoch}
	return &(*last).listed
}

// split gives each of a rank's cores a list of its own.
func (d *dram) split() (all []*dram) {
	for ; d != nil; d = d.sibling {
		d.listed, all = d.requests.Copy(), append(all, d)
	}
	return all
}

func (c *Core) switchDRAM(next *dram) {
	c.dram.epochEnd = c.epochEnd
	c.dram, c.epochEnd = next, next.epochEnd
	next.requests.Continue(&next.listed)
}

func (c *Core) startDRAM() {
	c.Group.Timer.SetBusLatency(c.State, c.dram.latency)
	c.beginEpoch()
}

// ReportRequests follows Advance, if the core HasDRAM.
func (c *Core) ReportRequests() {
	if c.threads == nil {
		c.dram.port.Requested()
		return
	}
	for _, d := range c.threads.drams {
		d.port.Requested()
	}
}

// Settle begins a core's turn, and charges it what its requests have waited. If it returns a
// later time than the core had, which may be Never, the turn must be put off until then.
func (c *Core) Settle() sim.Time {
	stall, settled := c.dram.settle(c.State)
	if !settled {
		return sim.Never
	}
	c.chargeDRAM(stall)
	return c.Time
}

// Settle is Core.Settle for the loaded thread, and reports whether the rank's turn goes on to an interaction. The
// others cannot wait for the port's answer, so a thread whose requests have not been served asks again soon.
func (ts *Threads) Settle() (interacts bool) {
	c, d, s := ts.core, ts.core.dram, ts.core.State
	if ts.stop != atExit {
		return true
	}
	stall, settled := d.settle(s)
	if !settled {
		ts.current.Defer(max(s.Cycles+stall, ts.now+uint64(d.latency)/2+1))
		return false
	}
	turn, why := c.Time, d.pause
	d.listed.Clear()
	c.chargeDRAM(max(stall, ts.now-s.Cycles))
	interacts, c.Time, d.pause = c.Time == turn && why == notPaused, turn, notPaused
	if why == atEpochEnd {
		ts.current.Pending = false
		c.beginEpoch()
	}
	return interacts
}

func (d *dram) settle(s *cpu.State) (stall uint64, settled bool) {
	return d.port.Settle(s.Cycles, d.pause == notPaused && s.Exit.Reason == cpu.SystemCall)
}

func (c *Core) chargeDRAM(stall uint64) {
	s := c.State
	c.dram.requests.Clear()
	s.Cycles += stall
	s.Events[cpu.DRAMStalls] += stall
	if stall > 0 && c.Observer != nil {
		c.Observer.Contended()
	}
	c.Time = c.Group.Clock.Time(s.Cycles)
}

// HasDRAM reports whether the core's turns must begin with Settle.
func (c *Core) HasDRAM() bool { return c.dram != nil }

// PausedForDRAM reports whether that is all of its turn.
func (c *Core) PausedForDRAM() bool { return c.dram != nil && c.dram.pause != notPaused }

// pauseForDRAM stops the core if it has requests to settle. The turns that end a spin lie in the past, and make none.
func (c *Core) pauseForDRAM(why pause) (paused bool) {
	if c.dram.requests.Len() == 0 || c.Replaying() {
		return false
	}
	c.dram.pause = why
	return true
}

func (c *Core) beginEpoch() {
	c.epochEnd = (c.State.Cycles/c.dram.epoch + 1) * c.dram.epoch
}

// mayReadClock reports whether serving the core's exit privately may show its cycles.
func (r *Runner) mayReadClock(c *Core) bool {
	switch exit := &c.State.Exit; exit.Reason {
	case cpu.SystemCall, cpu.Marker, cpu.Hook, cpu.Unsettled, cpu.Atomic, cpu.LibraryEntry, cpu.LibraryReturn:
		return true
	case cpu.Access: // to a register of the core's own
		return c.Group.BankAt(exit.Address, uint64(exit.Size)) == nil && !r.bus.Maps(exit.Address, uint64(exit.Size))
	}
	return false
}

// endPause reports whether the core can run on.
func (r *Runner) endPause(c *Core) bool {
	why := c.dram.pause
	c.dram.pause = notPaused
	return why != beforeExit || r.servePrivately(c, c.State.Cycles)
}

// isolateLoop makes a spin's turns those of an idle memory, since that will not see them.
func (p *polling) isolateLoop() {
	events := p.loop.Events
	p.loop.Cycles -= events[cpu.DRAMStalls]
	events[cpu.DRAMStalls] = 0
	if events[cpu.LineReads]+events[cpu.LineWrites] > 0 && p.detector.Polls() < missingPolls {
		p.loop = nil
		p.detector.Dismiss()
	}
}
