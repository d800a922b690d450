package semihost

import (
	"cmp"
	"time"

	"github.com/coremesh/coremesh/translate/cpu"
)

const o32RegisterArgs = 4

// describe fills c with the system call at which a core has stopped.
func (p *Process) describe(c *Call, s *cpu.State, now time.Duration) {
	abi := &p.arch.Syscall
	number := s.Reg[abi.Number]
	*c = Call{service: p.dialect.service(number), number: number, state: s, now: now, began: now}
	if w := p.thread().wait; w != nil {
		c.began = w.began
	}
	for i, register := range abi.Args {
		if p.dialect.o32 && i >= o32RegisterArgs {
			c.args[i] = p.loadWord(s.Reg[p.arch.Stack], i)
		} else {
			c.args[i] = s.Reg[register]
		}
	}
}

// answer gives a core the value of its call, which is negative for an error.
func (p *Process) answer(s *cpu.State, value int64) {
	if value == noAnswer {
		return
	}
	abi := &p.arch.Syscall
	if value < 0 && p.dialect.errors != nil {
		value = cmp.Or(p.dialect.errors[value], value)
	}
	if p.dialect.o32 {
		failed := &s.Reg[abi.Args[o32RegisterArgs-1]]
		*failed = 0
		if value < 0 {
			*failed, value = 1, -value
		}
	}
	s.Reg[abi.Result] = uint64(value) & p.arch.Word().Mask()
}

// offsetArgument returns the size or position that starts at an argument, or at the next even one.
func (p *Process) offsetArgument(c *Call, index int) int64 {
	if p.arch.WordSize() == 8 || !c.wide {
		return p.signed(c.args[index])
	}
	if p.dialect.evenPairs {
		index += index % 2
	}
	low, high := c.args[index], c.args[index+1]
	if p.arch.BigEndian {
		low, high = high, low
	}
	return int64(high<<32 | low)
}
