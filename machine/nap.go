package machine

import (
	"bytes"

	"github.com/coremesh/coremesh/translate/cpu"
)

// loop is one turn of a spin, from a poll back to it.
type loop struct {
	instructions, cycles uint64
	answers              []answer // to its polls
}

// answer is what a device has done for a poll.
type answer struct {
	value  uint64
	writes []ramWrite
}

type ramWrite struct{ ram, content []byte }

func newAnswer(value uint64, written [][]byte) answer {
	a := answer{value: value}
	for _, ram := range written {
		a.writes = append(a.writes, ramWrite{ram, bytes.Clone(ram)})
	}
	return a
}

func (a answer) repeat(s *cpu.State) {
	for _, w := range a.writes {
		copy(w.ram, w.content)
	}
	s.Answer(a.value)
}

// nap leaves a spinning core in its poll. It stays in the scheduler's order only if a
// limit or its own timer would end its spin.
func (c *Core) nap(turn *loop) {
	m, s, end := c.machine, c.state, Never
	limits := m.config.Limits
	if limits.Time < Horizon {
		end = limits.Time + 1
	}
	turns := (limits.Instructions - s.Instructions) / turn.instructions
	if limits.Instructions != noInstructionLimit && turns < (c.group.cycleLimit-s.Cycles)/turn.cycles {
		end = c.Clock().Time(s.Cycles + turns*turn.cycles)
	}
	c.phase = napping
	m.order.set(c.ID(), min(end, c.alarmTime()))
}

// endNap brings a core to where it would be had it spun: stopped at its first
// interaction that is not in the past. It skips whole turns, and runs the rest.
func (m *Machine) endNap(c *Core) {
	s, turn := c.state, c.spin.trial.loop
	*c.spin = spin{}
	if now := c.Clock().Cycles(m.now); now > s.Cycles {
		c.skipTurns(turn, (now-1-s.Cycles)/turn.cycles)
	}
	m.probe.setCatchingUp(true)
	for polls := 0; ; {
		c.commitCounts()
		if s.Exit.Reason == cpu.Access { // else a sampling point
			turn.answers[polls%len(turn.answers)].repeat(s)
			polls++
		}
		for c.reopen(); c.phase == open; {
			if m.runner.advance(c, maxSlice); c.phase == spilling {
				c.recordJournal()
				c.phase = open
			}
		}
		if c.time >= m.now || s.Instructions > c.instructionLimit {
			break
		}
	}
	m.probe.setCatchingUp(false)
	m.file(c)
}

func (c *Core) skipTurns(turn loop, turns uint64) {
	s := c.state
	if c.traced != nil {
		c.recordWait(s.Cycles + turns*turn.cycles)
	}
	s.Instructions += turns * turn.instructions
	s.Cycles += turns * turn.cycles
	c.waited += turns * turn.cycles
	c.machine.skipped += turns * turn.instructions
}

// endNaps gives the napping cores the counts that they would have by now.
func (m *Machine) endNaps() {
	for id := range m.cores {
		if c := &m.cores[id]; c.phase == napping {
			m.endNap(c)
		}
	}
}
