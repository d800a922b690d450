package machine

import (
	"hash/maphash"
	"math/bits"

	"github.com/coremesh/coremesh/translate/cpu"
)

// A core spins if it comes back to a poll with the same registers and RAM, having
// done nothing else that shows. Until a device nudges it, it can only repeat that
// loop, so it naps through it instead.
const (
	firstTrial   = 16   // polls before the first look at a core's state; each later look waits twice as long
	longestLoop  = 64   // polls in one turn of a loop
	bytesPerPoll = 1024 // of RAM that a look may read, for each poll so far
)

// spin follows a core's run of polls.
type spin struct {
	polls   uint64
	effects uint32 // the core's, at the last poll
	trial   *trial
}

// trial is a poll that the core may come back to.
type trial struct {
	registers [cpu.FirstTemp]uint64
	pc        uint64
	access    cpu.Exit
	seed      maphash.Seed
	ram       uint64 // a hash
	loop
}

// Poll answers an access that has found nothing new, and changed nothing, as Done
// does. The device must call Nudge when the answer might change. A core that spins on
// such accesses then costs no host time, and its counts are as if it had spun.
//
// If the device has put a part of its answer into the core's RAM, it passes that too.
func (c *Core) Poll(value uint64, written ...[]byte) Reply {
	if c.spin == nil {
		c.spin = &spin{}
	}
	if c.traced != nil {
		c.traced.polled = true
	}
	s := c.spin
	if s.effects++; s.effects != c.effects {
		*s = spin{effects: c.effects}
	}
	if s.polls++; !s.repeats(c, value, written) {
		return Done(value)
	}
	c.nap(&s.trial.loop)
	return Park()
}

// Nudge says that the core's polls may now be answered differently.
func (c *Core) Nudge() {
	if c.phase == napping {
		c.machine.endNap(c)
		c.takeLag()
	} else if c.traced != nil {
		c.noteNudge()
	}
	c.effects++
}

// repeats reports whether the core is back in the state of its trial.
func (s *spin) repeats(c *Core, value uint64, written [][]byte) bool {
	state, t := c.state, s.trial
	switch {
	case t == nil:
		if s.polls >= firstTrial && bits.OnesCount64(s.polls) == 1 {
			s.beginTrial(c)
		}
	case state.PC == t.pc && state.Exit == t.access && [cpu.FirstTemp]uint64(state.Reg[:]) == t.registers:
		if c.hashRAM(t.seed) == t.ram {
			t.instructions, t.cycles = state.Instructions-t.instructions, state.Cycles-t.cycles
			return true
		}
		s.trial = nil
	case len(t.answers) == longestLoop:
		s.trial = nil
	}
	if t = s.trial; t != nil {
		t.answers = append(t.answers, newAnswer(value, written))
	}
	return false
}

func (s *spin) beginTrial(c *Core) {
	size := 0
	for _, part := range c.ramInUse() {
		size += len(part)
	}
	if state := c.state; uint64(size) <= s.polls*bytesPerPoll {
		seed := maphash.MakeSeed()
		s.trial = &trial{
			registers: [cpu.FirstTemp]uint64(state.Reg[:]), pc: state.PC, access: state.Exit, seed: seed, ram: c.hashRAM(seed),
			loop: loop{instructions: state.Instructions, cycles: state.Cycles},
		}
	}
}

func (c *Core) hashRAM(seed maphash.Seed) (hash uint64) {
	for _, part := range c.ramInUse() {
		hash = bits.RotateLeft64(hash, 1) ^ maphash.Bytes(seed, part)
	}
	return hash
}

// ramInUse returns the writable RAM up to the end of the heap, with only the live
// part of the stack. Firmware may use all of its memory.
func (c *Core) ramInUse() [3][]byte {
	g, end := c.group, c.process.HeapEnd()
	if g.Firmware {
		return [3][]byte{c.ram}
	}
	part := func(start, end uint64) []byte { return c.ram[start-g.Readable.Start:][:max(start, end)-start] }
	stack := g.Stack
	if pointer := c.state.Reg[g.image.Arch.Stack]; stack.Holds(pointer, 0) {
		stack.Start = pointer
	}
	return [3][]byte{part(g.Writable.Start, min(end, g.Stack.Start)), part(stack.Start, stack.End), part(stack.End, end)}
}
