package cpu

// replay lets an instruction that stopped at an Access start over: on the next
// try, the accesses that were already served take their answers from the State.
type replay struct{ served, taken uint8 }

// maxAccesses bounds the accesses of one instruction.
const maxAccesses = 32

// Answer serves the access in s.Exit. Value is what a load reads, zero-extended;
// a plain store ignores it.
func (s *State) Answer(value uint64) {
	s.answers[s.replay.served] = value
	s.replay.served++
}

// Replaying reports whether the instruction at PC has answers waiting.
func (s *State) Replaying() bool { return s.replay.served != 0 }

// TakeAnswer returns the answer to the running instruction's next access. If
// there is none yet, the instruction must stop, and will take them all again.
func (s *State) TakeAnswer() (value uint64, ok bool) {
	r := &s.replay
	if r.taken == r.served {
		r.taken = 0
		return 0, false
	}
	r.taken++
	return s.answers[r.taken-1], true
}

// DropAnswers forgets the answers once their instruction is over.
func (s *State) DropAnswers() { s.replay.served, s.replay.taken = 0, 0 }

// Answers returns the number of answers that wait.
func (s *State) Answers() uint8 { return s.replay.served }

// KeepAnswers undoes DropAnswers, for an instruction that a debugger has only put off.
func (s *State) KeepAnswers(count uint8) { s.replay.served = count }
