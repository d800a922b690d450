package semihost

import (
	"cmp"
	"time"

	"github.com/coremesh/coremesh/translate/cpu"
)

const (
	o32RegisterArgs = 4
	o32WordSize     = 4
)

// Describe fills call with the system call at which a core has stopped.
func (p *Process) Describe(call *Call, s *cpu.State, now time.Duration) {
	abi := &p.arch.Syscall
	*call = Call{Number: s.Reg[abi.Number], Now: now, counters: [...]uint64{s.Instructions, s.Cycles}}
	if p.dialect.calls != nil {
		call.Number = p.dialect.calls[call.Number] // 0, which is not served, if unknown
	}
	for i, register := range abi.Args {
		if !p.dialect.o32 || i < o32RegisterArgs {
			call.Args[i] = s.Reg[register]
		} else if word, err := p.memory.Readable(s.Reg[p.arch.Stack]+uint64(i)*o32WordSize, o32WordSize); err == nil {
			call.Args[i] = uint64(p.memory.ByteOrder().Uint32(word))
		}
	}
}

// Answer gives a core the value of its call, which is negative for an error.
func (p *Process) Answer(s *cpu.State, value int64) {
	abi := &p.arch.Syscall
	if value < 0 {
		value = cmp.Or(p.dialect.errors[value], value)
	}
	if p.dialect.o32 {
		failed := &s.Reg[abi.Args[o32RegisterArgs-1]]
		if *failed = 0; value < 0 {
			*failed, value = 1, -value
		}
	}
	s.Reg[abi.Result] = uint64(value) & p.arch.Word().Mask()
}

// wideArgument returns the 64-bit argument that follows a call's first.
func (p *Process) wideArgument(call *Call) int64 {
	pair := call.Args[1:]
	if p.dialect.evenPairs {
		pair = pair[1:]
	}
	switch {
	case p.arch.WordSize() == 8:
		return int64(pair[0])
	case p.arch.BigEndian:
		return int64(pair[0]<<32 | pair[1])
	}
	return int64(pair[1]<<32 | pair[0])
}
