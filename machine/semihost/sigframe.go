package semihost

import (
	"fmt"

	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/cpu"
)

const signalInfoSize = 128

// signalFrame is the layout of Linux's struct rt_sigframe, which unwinders and handlers know.
// As there is no vDSO, the frame also holds the two instructions to which a handler returns.
type signalFrame struct {
	size, info, stack, mask, code uint64
	instructions                  uint64
	registers                     []savedRegister
}

type savedRegister struct {
	translate.DebugRegister
	offset uint64
}

func signalFrameOf(arch *translate.Arch, o32 bool) *signalFrame {
	word := uint64(arch.WordSize())
	var f signalFrame
	var offsets map[string]uint64
	if o32 {
		const context = 24 + signalInfoSize + 24
		f = signalFrame{info: 24, code: 16, stack: context - 16, mask: context + 592, size: context + 608, instructions: 0xc_2402_1061}
		offsets = map[string]uint64{"pc": context + 8, "fcsr": context + 532, "hi": context + 552, "lo": context + 560}
		for i := range uint64(32) {
			offsets[fmt.Sprint("r", i)], offsets[fmt.Sprint("f", i&^1)] = context+16+8*i, context+272+8*(i&^1)
		}
	} else {
		context := (signalInfoSize + 5*word + 128 + 15) &^ 15
		floats := context + 32*word
		f = signalFrame{stack: signalInfoSize + 2*word, mask: signalInfoSize + 5*word, code: floats + 528, size: floats + 536, instructions: 0x73_08b0_0893}
		offsets = map[string]uint64{"pc": context, "fcsr": floats + 256}
		for i := range uint64(32) {
			offsets[arch.Registers[i]], offsets[arch.Registers[32+i]] = context+word*i, floats+8*i
		}
	}
	for _, r := range arch.DebugView().Registers() {
		if r.IsPC() {
			r.Get, r.Set = func(s *cpu.State) uint64 { return s.PC }, func(s *cpu.State, pc uint64) { s.PC = pc }
		}
		if offset, saved := offsets[r.Name]; saved && r.Set != nil {
			f.registers = append(f.registers, savedRegister{r, offset})
		}
	}
	return &f
}

// signalHeader returns what every siginfo_t starts with.
func (p *Process) signalHeader(signal uint64, cause int64) record {
	fields := []uint64{signal, 0, uint64(cause)}
	if p.dialect.o32 {
		fields[1], fields[2] = fields[2], 0
	}
	return p.record().u32(fields...).words()
}

func (p *Process) signalInfo(signal uint64, cause int64) record {
	return p.signalHeader(signal, cause).u32(uint64(p.pid()), userID).padTo(signalInfoSize)
}

// enterHandler reports whether the stack had room. The handler's return brings back a mask.
func (p *Process) enterHandler(s *cpu.State, info record, signal uint64, action signalAction, mask signalSet) bool {
	f, pointer := p.dialect.frame(), s.Reg[p.arch.Stack]
	top := pointer
	if stack := p.thread().signalStack; action.flags&actionOnStack != 0 && stack.Size() > 0 && !stack.Holds(pointer, 0) {
		top = stack.End
	}
	start := (top - f.size) &^ (stackAlignment - 1)
	frame, err := p.memory.Writable(start, f.size)
	if own, _ := p.ThreadStack(); err != nil || start < own.Start && own.Start <= top {
		return false
	}
	clear(frame)
	copy(frame[f.info:], info.bytes)
	copy(frame[f.stack:], p.stackRecord(p.record(), pointer).bytes)
	p.storeWide(start+f.mask, uint64(mask))
	p.storeWide(start+f.code, f.instructions)
	for _, r := range f.registers {
		p.arch.PutNumber(frame[r.offset:][:r.Size], r.Get(s))
	}
	args := p.arch.Syscall.Args
	s.Reg[args[0]], s.Reg[args[1]], s.Reg[args[2]] = signal, start+f.info, start+f.info+signalInfoSize
	s.PC, s.Reg[p.arch.Stack], s.Reg[p.arch.ReturnAddress] = action.handler, start, start+f.code
	if p.dialect.o32 {
		const t9 = 25 // a function finds its data by it
		s.Reg[t9] = action.handler
	}
	return true
}

// LeavesHandler reports whether a core that cannot fetch code has returned from a handler.
func (p *Process) LeavesHandler(s *cpu.State) bool {
	if p.signals.actions == nil {
		return false
	}
	f := p.dialect.frame()
	return s.PC == s.Reg[p.arch.Stack]+f.code && p.loadNumber(s.PC, 8) == f.instructions
}

// LeaveHandler does what the two instructions there would.
func (p *Process) LeaveHandler(c *Call, s *cpu.State) {
	*c = Call{state: s}
	p.leaveHandler(s)
	p.deliver(c)
}

func (p *Process) leaveHandler(s *cpu.State) {
	f, start := p.dialect.frame(), s.Reg[p.arch.Stack]
	p.thread().blocked = p.loadSet(start + f.mask)
	for _, r := range f.registers {
		r.Set(s, p.loadNumber(start+r.offset, uint64(r.Size)))
	}
}
