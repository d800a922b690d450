package semihost

import (
	"math"
	"slices"
	"time"

	"github.com/coremesh/coremesh/blockcache"
	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// Clocks is a pass that serves the usual forms of the calls clock_gettime and counter in translated code, as
// Linux's vDSO spares a program the kernel. A guest cannot tell.
// It is not for a timing model, which finds a call's cost only later, nor for threads, which have clocks of their own.
type Clocks struct {
	ir.NoPass
	arch *translate.Arch
	o32  bool
	// clock and counter are the numbers of the calls, whose results must lie in data.
	clock, counter uint64
	data           cpu.Range
	code           []blockcache.Segment
}

// NewClocks returns the pass for programs that may store into some data without further effect.
func (h *Host) NewClocks(arch *translate.Arch, data cpu.Range, code []blockcache.Segment) *Clocks {
	d := h.dialectOf(arch)
	pass := &Clocks{arch: arch, o32: d.o32, data: data, code: code}
	for number, s := range d.services {
		switch {
		case s == nil:
		case s.name == "counter":
			pass.counter = uint64(number)
		case s.name == "clock_gettime64" && arch.WordSize() == 4, s.name == "clock_gettime" && s.wide:
			pass.clock = uint64(number)
		}
	}
	return pass
}

const timespecSize = 16

func (p *Clocks) After(b *ir.Builder) {
	if !b.Ended() || p.data.Size() < timespecSize {
		return
	}
	abi, word := &p.arch.Syscall, b.Word()
	number := b.Get(word, abi.Number)
	end, _ := b.End()
	if end.Kind != ir.Stop || end.Reason != cpu.SystemCall || end.Guard.InReg || number.IsConst() && p.isOther(number.Const) || b.Units() == 1 && p.followsOtherNumber(b.PC()) {
		return
	}
	both := func(x, y ir.Value) ir.Value { return b.Binary(ir.And, x, y) }
	atMost := func(v ir.Value, most uint64) ir.Value { return b.Compare(ir.BelowEqual, v, ir.Const(v.Type, most)) }
	which, result := b.Get(word, abi.Args[0]), b.Get(word, abi.Args[1])
	hertz := b.LoadTable(ir.I64, ir.Cell{Offset: cpu.HertzOffset, Size: 8})
	fits := both(atMost(b.Binary(ir.Sub, result, ir.Const(word, p.data.Start)), p.data.Size()-timespecSize),
		atMost(b.Binary(ir.Sub, hertz, wide(1)), math.MaxUint64/uint64(time.Second)-1))
	isClock := both(fits, both(b.Compare(ir.Equal, number, ir.Const(word, p.clock)), atMost(which, lastClock)))
	isCounter := both(fits, both(b.Compare(ir.Equal, number, ir.Const(word, p.counter)), atMost(which, 1)))

	instructions, cycles := b.CountsAfterUnit()
	b.When(isCounter, func() { p.store(b, result, 0, b.Select(which, cycles, instructions)) })
	b.When(isClock, func() { p.storeClock(b, result, which, cycles, hertz) })

	served := b.Binary(ir.Or, isClock, isCounter)
	b.When(b.Compare(ir.Equal, served, ir.Const(word, 0)), func() { b.Stop(cpu.SystemCall) })
	b.When(served, func() {
		b.Set(cpu.LastCount, cycles)
		b.Set(abi.Result, ir.Const(word, 0))
		if p.o32 {
			b.Set(abi.Args[o32RegisterArgs-1], ir.Const(word, 0))
		}
	})
}

func (p *Clocks) isOther(number uint64) bool { return number != p.clock && number != p.counter }

// followsOtherNumber guesses whether the four bytes before a call choose one that is not served here. Native code leaves each
// such call to a block that starts with it, where the tests for a clock would cost as much as the call. A wrong guess costs only time.
func (p *Clocks) followsOtherNumber(pc uint64) bool {
	const size = 4
	for _, segment := range p.code {
		if at := pc - size - segment.Address; at < uint64(len(segment.Bytes)) {
			unit := p.arch.Block(ir.NewBuilder(p.arch.Word(), cpu.UnitCosts()), segment.Bytes[at:], pc-size, translate.OneUnit)
			return slices.ContainsFunc(constantsIn(unit, p.arch.Syscall.Number), p.isOther)
		}
	}
	return false
}

// constantsIn returns those that a block gives a register.
func constantsIn(block *ir.Block, register cpu.Reg) (values []uint64) {
	for _, in := range block.Insts {
		if in.Op == ir.Move && in.Writes(register) && in.Args[0].IsConst() {
			values = append(values, in.Args[0].Const)
		}
	}
	return values
}

func wide(value uint64) ir.Value { return ir.Const(ir.I64, value) }

func (p *Clocks) storeClock(b *ir.Builder, timespec, clock, cycles, hertz ir.Value) {
	var calendars uint64
	for id := range uint64(lastClock + 1) {
		calendars |= ir.Bit(clockOrigin(id) != 0) << id
	}
	isCalendar := b.Binary(ir.And, b.Binary(ir.ShiftRight, ir.Const(clock.Type, calendars), clock), ir.Const(clock.Type, 1))
	seconds := b.Binary(ir.DivUnsigned, cycles, hertz)
	rest := b.Binary(ir.Sub, cycles, b.Binary(ir.Mul, seconds, hertz))
	p.store(b, timespec, 0, b.Binary(ir.Add, seconds, b.Select(isCalendar, wide(uint64(epoch/time.Second)), wide(0))))
	p.store(b, timespec, 8, b.Binary(ir.DivUnsigned, b.Binary(ir.Mul, rest, wide(uint64(time.Second))), hertz))
}

// store stores 64 bits by words, as the guest will load them.
func (p *Clocks) store(b *ir.Builder, base ir.Value, offset int64, value ir.Value) {
	size := p.arch.WordSize()
	for at := 0; at < 8; at += size {
		shift := at
		if p.arch.BigEndian {
			shift = 8 - size - at
		}
		part := b.ZeroExtend(b.Word(), uint8(size), b.Binary(ir.ShiftRight, value, wide(uint64(8*shift))))
		b.Store(ir.Memory{Base: base, Offset: offset + int64(at), Size: uint8(size)}, part)
	}
}
