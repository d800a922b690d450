package thumb

import (
	"encoding/binary"

	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// The layout of an exception's frame. The registers of stacked come first.
const (
	framePC, frameXPSR, frameFloats, frameFPSCR = 24, 28, 32, 96
	basicFrame, extendedFrame                   = 32, 104
	stackedDoubles                              = 8
	// bitRealigned in the stacked xPSR says that a word of padding lies above the frame.
	bitRealigned = 9
)

func stacked() [6]cpu.Reg { return [...]cpu.Reg{0, 1, 2, 3, 12, lr} }

// The parts of EXC_RETURN.
const (
	exceptionReturn                         = 0xffffffe1
	toProcessStack, toThread, withoutFloats = 4, 8, 16
)

// floatModes are the bits of FPSCR that a new context takes from FPDSCR.
const floatModes = 0x1f << bitRMode

func (c core) startFloatContext() {
	c.Reg[floatActive] = 0
	if now := FPSCR(c.State); now&floatModes != c.plain(fpdscr) {
		SetFPSCR(c.State, now&^floatModes|c.plain(fpdscr))
	}
}

func (c core) nested() bool {
	others := c.active
	others.put(c.handling(), false)
	return others != exceptions{}
}

func (c core) useProcessStack(process bool) {
	if process != (c.Reg[control]&onProcessStack != 0) {
		c.Reg[sp], c.Reg[otherStack] = c.Reg[otherStack], c.Reg[sp]
		c.Reg[control] ^= onProcessStack
	}
}

func badAccess(kind cpu.AccessKind, address uint32) cpu.Exit {
	return cpu.Exit{Reason: cpu.Access, Kind: kind, Size: 4, Address: uint64(address)}
}

func readWord(memory translate.Memory, address uint32) (value uint32, ok bool) {
	bytes, err := memory.Readable(uint64(address), 4)
	if err != nil {
		return 0, false
	}
	return binary.LittleEndian.Uint32(bytes), true
}

func (c core) vector(e exception) uint32 { return c.plain(vtor) + 4*uint32(e) }

// enter stacks a frame and starts a handler. If it returns a fault, nothing has changed.
// The floating-point registers are stacked at once, which no program can tell from lazily.
func (c core) enter(e exception, memory translate.Memory) cpu.Exit {
	const preservesFloats = 1 << 31
	handler, ok := readWord(memory, c.vector(e))
	if !ok {
		return badAccess(cpu.Load, c.vector(e))
	}
	size, link := uint32(extendedFrame), uint64(exceptionReturn)
	if c.Reg[floatActive] == 0 || c.plain(fpccr)&preservesFloats == 0 {
		size, link = basicFrame, link|withoutFloats
	}
	top := uint32(c.Reg[sp])
	bottom := (top - size) &^ 7
	frame, err := memory.Writable(uint64(bottom), uint64(size))
	if err != nil {
		return badAccess(cpu.Store, bottom)
	}
	put := func(offset int, value uint32) { binary.LittleEndian.PutUint32(frame[offset:], value) }
	for i, r := range stacked() {
		put(4*i, uint32(c.Reg[r]))
	}
	put(framePC, uint32(c.PC)&^thumbBit)
	put(frameXPSR, XPSR(c.State)|top>>2&1<<bitRealigned)
	if size == extendedFrame {
		for i := range cpu.Reg(stackedDoubles) {
			binary.LittleEndian.PutUint64(frame[frameFloats+8*i:], c.Reg[D0+i])
		}
		put(frameFPSCR, FPSCR(c.State))
	}
	c.Reg[sp], c.Reg[lr] = uint64(bottom), link|toThread*ir.Bit(c.handling() == 0)|toProcessStack*ir.Bit(c.Reg[control]&onProcessStack != 0)
	c.useProcessStack(false)
	c.startFloatContext()
	c.pending.put(e, false)
	c.active.put(e, true)
	c.PC, c.Reg[exceptionNumber], c.Reg[cpu.Mode], c.Reg[reservation] = uint64(handler^thumbBit), uint64(e), 0, 0
	return cpu.Exit{}
}

func take(s *cpu.State, memory translate.Memory) {
	c := coreOf(s)
	if e := c.mostUrgent(); e == reset {
		c.restart(memory)
	} else {
		s.Exit = c.enter(e, memory)
	}
}

func isExceptionReturn(address uint64) bool { return address|thumbBit >= exceptionReturn }

// returnsWell reports whether EXC_RETURN fits the exceptions that are active.
func (c core) returnsWell(link uint64) bool {
	const threadMayNest = 1
	switch link & 0xf &^ thumbBit {
	case 0:
		return c.nested()
	case toThread, toThread | toProcessStack:
		return !c.nested() || c.plain(ccr)&threadMayNest != 0
	}
	return false
}

func returnFromException(s *cpu.State, memory translate.Memory) bool {
	const sleepsOnExit = 2
	c, link := coreOf(s), s.PC
	if c.handling() == 0 || !isExceptionReturn(link) {
		return false
	}
	if !c.returnsWell(link) {
		s.Exit = cpu.Exit{Reason: cpu.BadFetch, Address: link}
		return true
	}
	bottom, size := c.Reg[sp], uint64(basicFrame)
	if link&toProcessStack != 0 {
		bottom = c.Reg[otherStack]
	}
	if link&withoutFloats == 0 {
		size = extendedFrame
	}
	frame, err := memory.Readable(bottom, size)
	if err != nil {
		s.Exit = badAccess(cpu.Load, uint32(bottom))
		return true
	}
	c.active.put(c.handling(), false)
	if c.handling() != nmi {
		c.Reg[faultmask] = 0
	}
	c.useProcessStack(link&toProcessStack != 0)
	c.unstack(frame)
	s.Exit = cpu.Exit{}
	if link&toThread != 0 {
		c.Reg[exceptionNumber] = 0
		if c.plain(scr)&sleepsOnExit != 0 {
			s.Exit = cpu.Exit{Reason: cpu.Sleep, Address: s.PC}
		}
	}
	return true
}

func (c core) unstack(frame []byte) {
	get := func(offset int) uint32 { return binary.LittleEndian.Uint32(frame[offset:]) }
	for i, r := range stacked() {
		c.Reg[r] = uint64(get(4 * i))
	}
	xpsr := get(frameXPSR)
	SetXPSR(c.State, xpsr)
	c.PC = uint64(get(framePC)&^thumbBit | ^xpsr>>bitThumb&1)
	c.Reg[sp], c.Reg[reservation] = uint64(uint32(c.Reg[sp])+uint32(len(frame))|xpsr>>bitRealigned&1<<2), 0
	if len(frame) == basicFrame {
		c.startFloatContext()
		return
	}
	for i := range cpu.Reg(stackedDoubles) {
		c.Reg[D0+i] = binary.LittleEndian.Uint64(frame[frameFloats+8*i:])
	}
	SetFPSCR(c.State, get(frameFPSCR))
	c.Reg[floatActive] = 1
}

// The bits of CFSR and HFSR.
const (
	fetchError, dataError, addressValid     = 1 << 8, 1 << 9, 1 << 15
	undefinedInstruction, notThumb, badLink = 1 << 16, 1 << 17, 1 << 18
	unaligned, dividedByZero                = 1 << 24, 1 << 25
	forced, debugEvent                      = 1 << 30, 1 << 31
)

// cause returns the exception for an exit, and its bits in CFSR.
func (c core) cause(memory translate.Memory) (e exception, status uint32) {
	switch c.Exit.Reason {
	case cpu.SystemCall:
		return svCall, 0
	case cpu.Access:
		return busFault, dataError | addressValid
	case cpu.BadFetch:
		if c.handling() != 0 && isExceptionReturn(c.PC) {
			return usageFault, badLink
		}
		return busFault, fetchError
	case cpu.Misaligned:
		return usageFault, unaligned
	case cpu.Arithmetic:
		return usageFault, dividedByZero
	}
	if c.PC&thumbBit != 0 {
		return usageFault, notThumb
	}
	if code, err := memory.Readable(c.PC, 2); err == nil && code[1] == semihostingCall[1] {
		return hardFault, 0
	}
	return usageFault, undefinedInstruction
}

// trap takes a fault or a supervisor call. One that cannot pre-empt becomes a HardFault.
func trap(s *cpu.State, memory translate.Memory) bool {
	c, address := coreOf(s), uint32(s.Exit.Address)
	e, status := c.cause(memory)
	var hardStatus uint32
	if e == hardFault {
		hardStatus = debugEvent
	} else if !c.preempts(e) {
		e, hardStatus = hardFault, forced
	}
	if handler, _ := readWord(memory, c.vector(e)); !c.preempts(e) || !leadsToCode(memory, handler) {
		return false
	}
	failure := c.enter(e, memory)
	if failure.Reason != cpu.Running {
		return false
	}
	c.setPlain(cfsr, c.plain(cfsr)|status)
	c.setPlain(hfsr, c.plain(hfsr)|hardStatus)
	if status&addressValid != 0 {
		c.setPlain(bfar, address)
	}
	return true
}
