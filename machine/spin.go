package machine

import (
	"hash/maphash"
	"math/bits"

	"github.com/coremesh/coremesh/translate/cpu"
)

// A core spins if it comes back to a poll with the same registers and RAM, having
// done nothing else that shows. Until a device nudges it, it can only repeat that
// loop, so it naps through it instead.
//
// A loop that reads the cycle counter may leave no trace of that. So naps end, each
// after a part of the time spun so far, and only a very long spin counts as endless.
const (
	firstTrial   = 64   // polls before the first look at a core's state; each later look waits twice as long
	longestLoop  = 32   // polls in one turn of a loop
	bytesPerPoll = 1024 // of RAM that a look may read, for each poll so far
	napFraction  = 8
	endlessSpin  = 60 * Second
)

// spin follows a core's run of polls.
type spin struct {
	core    *Core
	polls   uint64
	effects uint32 // the core's, at the last poll
	since   Time

	trial *trial
	// While the core naps, value is the answer that its poll will get.
	napping bool
	napEnd  Time
	value   uint64
}

// trial is a state that the core may come back to.
type trial struct {
	registers [cpu.FirstTemp]uint64
	pc        uint64
	poll      uint64
	seed      maphash.Seed
	ram       uint64 // a hash
	proven    bool
}

// Poll answers an access that has found nothing new, and changed nothing, as Done
// does. The device must call Nudge when the answer might change, and when it writes
// the core's RAM. A core that spins on such accesses then costs no host time.
func (c *Core) Poll(value uint64) Reply {
	if c.spin == nil {
		c.spin = &spin{core: c}
	}
	s := c.spin
	if s.effects++; s.effects != c.effects {
		s.polls, s.effects, s.since, s.trial = 0, c.effects, c.time, nil
	}
	if s.polls++; !s.repeats() {
		return Done(value)
	}
	s.napping, s.napEnd, s.value = true, Never, value
	if spun := c.time - s.since; spun < endlessSpin {
		s.napEnd = c.time + spun/napFraction
		c.machine.Post(s.napEnd, s)
	}
	return Park()
}

// Nudge says that the core's polls may now be answered differently.
func (c *Core) Nudge() {
	c.effects++
	if c.spin != nil && c.spin.napping {
		c.spin.wake()
	}
}

// Fire ends a nap, unless a nudge has.
func (s *spin) Fire(now Time) {
	if s.napping && now == s.napEnd {
		s.wake()
	}
}

func (s *spin) wake() {
	c := s.core
	s.napping = false
	before := c.waited
	c.Wake(c.machine.now, s.value)
	// The nap counts towards the limit, at the core's rate of instructions so far.
	high, low := bits.Mul64(c.waited-before, c.state.Instructions)
	skipped, _ := bits.Div64(high, low, c.state.Cycles-c.waited)
	c.instructionLimit -= min(skipped, c.instructionLimit)
}

// repeats reports whether the core is back in the state of its trial.
func (s *spin) repeats() bool {
	state, t := s.core.state, s.trial
	switch {
	case t == nil:
		if s.polls >= firstTrial && bits.OnesCount64(s.polls) == 1 {
			s.beginTrial()
		}
	case state.PC == t.pc && [cpu.FirstTemp]uint64(state.Reg[:]) == t.registers:
		if t.proven = t.proven || s.hashRAM(t.seed) == t.ram; t.proven {
			t.poll = s.polls
			return true
		}
		s.trial = nil
	case s.polls-t.poll > longestLoop:
		s.trial = nil
	}
	return false
}

func (s *spin) beginTrial() {
	size := uint64(0)
	for _, part := range s.core.ramInUse() {
		size += part.Size()
	}
	if state := s.core.state; size <= s.polls*bytesPerPoll {
		s.trial = &trial{registers: [cpu.FirstTemp]uint64(state.Reg[:]), pc: state.PC, poll: s.polls, seed: maphash.MakeSeed()}
		s.trial.ram = s.hashRAM(s.trial.seed)
	}
}

func (s *spin) hashRAM(seed maphash.Seed) (hash uint64) {
	c := s.core
	for _, part := range c.ramInUse() {
		hash = bits.RotateLeft64(hash, 1) ^ maphash.Bytes(seed, c.ram[part.Start-c.group.Readable.Start:][:part.Size()])
	}
	return hash
}

// ramInUse returns the writable RAM up to the end of the heap, with only the live
// part of the stack.
func (c *Core) ramInUse() [3]cpu.Range {
	g, end := c.group, c.process.HeapEnd()
	stack := g.Stack
	if pointer := c.state.Reg[g.image.Arch.Stack]; stack.Holds(pointer, 0) {
		stack.Start = pointer
	}
	return [3]cpu.Range{
		{Start: g.Writable.Start, End: max(g.Writable.Start, min(end, g.Stack.Start))},
		stack,
		{Start: stack.End, End: max(stack.End, end)},
	}
}
