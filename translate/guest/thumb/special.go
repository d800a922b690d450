package thumb

import (
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// The numbers of the special registers. Those below mainStack are views of xPSR.
const (
	withIPSR, withoutAPSR = 1, 4

	mainStack, processStack = 8, 9
	specialPrimask          = 16
	specialBasepri          = 17
	specialBasepriMax       = 18
	specialFaultmask        = 19
	specialControl          = 20
)

// The bits of CONTROL, and the places of Q and GE in APSR.
const (
	unprivileged, onProcessStack = 1, 2
	bitFPCA                      = 2
	bitQ, bitGE                  = 27, 16
)

func (b *builder) privileged() ir.Value {
	return b.Select(b.get(exceptionNumber), word(1), b.mask(b.not(b.get(control)), unprivileged))
}

// isCurrent is not 0 if MSP or PSP is the one in sp.
func (b *builder) isCurrent(stack uint32) ir.Value {
	return b.by(ir.Xor, b.mask(b.get(control), onProcessStack), (processStack-stack)*onProcessStack)
}

func readSpecial(b *builder) {
	guarded := func(value ir.Value) { b.setR('d', b.Select(b.privileged(), value, word(0))) }
	switch number := b.field('o'); number {
	case mainStack, processStack:
		guarded(b.Select(b.isCurrent(number), b.get(sp), b.get(otherStack)))
	case specialPrimask:
		guarded(b.get(primask))
	case specialBasepri, specialBasepriMax:
		guarded(b.get(basepri))
	case specialFaultmask:
		guarded(b.get(faultmask))
	case specialControl:
		b.setR('d', b.or(b.get(control), b.left(b.get(floatActive), bitFPCA)))
	default:
		b.illegalIf(number > mainStack, func() { b.setR('d', b.status(number)) })
	}
}

// A multiplication gathers one bit of each byte into four neighbours, or scatters them.
const (
	byteBits = 0x01010101
	gather   = 0x10204080 // into the top four bits
	scatter  = 0x00204081
)

func (b *builder) status(view uint32) ir.Value {
	value := word(0)
	if view&withoutAPSR == 0 {
		ge := b.right(b.by(ir.Mul, b.mask(b.get(greaterEqual), byteBits), gather), 28)
		value = b.or(b.flags(), b.or(b.left(b.get(saturated), bitQ), b.left(ge, bitGE)))
	}
	if view&withIPSR != 0 {
		value = b.or(value, b.get(exceptionNumber))
	}
	return value
}

// writeSpecial is msr. E selects APSR's flags, and F its GE bits.
func writeSpecial(b *builder) {
	number, value := b.field('o'), b.r('n')
	if number >= mainStack {
		b.illegalIf(number > processStack && number < specialPrimask || number > specialControl, func() {
			b.When(b.privileged(), func() { b.writePrivileged(number, value) })
		})
		return
	}
	if number&withoutAPSR == 0 && b.is('F') {
		b.Set(greaterEqual, b.by(ir.Mul, b.mask(b.by(ir.Mul, b.extract(value, bitGE, 4, unsigned), scatter), byteBits), 0xff))
	}
	if number&withoutAPSR == 0 && b.is('E') {
		b.Set(saturated, b.bit(value, bitQ))
		b.setFlags(b.mask(value, flagBits))
	}
}

func (b *builder) writePrivileged(number uint32, value ir.Value) {
	setIf := func(cond ir.Value, slot cpu.Reg, value ir.Value) { b.When(cond, func() { b.Set(slot, value) }) }
	switch number {
	case mainStack, processStack:
		value, current := b.mask(value, ^uint32(3)), b.isCurrent(number)
		setIf(current, sp, value)
		setIf(b.Compare(ir.Equal, current, word(0)), otherStack, value)
	case specialPrimask:
		b.Set(primask, b.mask(value, 1))
		b.unmask()
	case specialBasepri:
		b.Set(basepri, b.mask(value, priorityBits))
		b.unmask()
	case specialBasepriMax: // 0 masks nothing, so it counts as the greatest
		value = b.mask(value, priorityBits)
		setIf(b.Compare(ir.Below, b.sub(value, word(1)), b.sub(b.get(basepri), word(1))), basepri, value)
	case specialFaultmask:
		b.setFaultmask(b.mask(value, 1))
		b.unmask()
	case specialControl:
		old, current, other := b.get(control), b.get(sp), b.get(otherStack)
		now := b.mask(value, unprivileged|onProcessStack)
		now = b.Select(b.get(exceptionNumber), b.mask(value, unprivileged), now) // handlers stay on the main stack
		switches := b.mask(b.xor(old, now), onProcessStack)
		setIf(switches, sp, other)
		setIf(switches, otherStack, current)
		b.Set(control, now)
		b.Set(floatActive, b.bit(value, bitFPCA))
	}
}

// unmask lets the machine deliver what has waited.
func (b *builder) unmask() { b.When(b.get(anyPending), func() { b.Stop(cpu.Unmask) }) }

// setFaultmask cannot set the mask in the handlers of NMI and HardFault.
func (b *builder) setFaultmask(value ir.Value) {
	allowed := b.Compare(ir.Above, b.sub(b.get(exceptionNumber), word(uint32(nmi))), word(uint32(hardFault-nmi)))
	b.Set(faultmask, b.and(value, b.or(allowed, b.get(faultmask))))
}

// changeMasks is cps.
func changeMasks(to uint32) semantics {
	return func(b *builder) {
		const affectsF, affectsI = 1, 2
		b.When(b.privileged(), func() {
			if b.field('o')&affectsI != 0 {
				b.Set(primask, word(to))
			}
			if b.field('o')&affectsF != 0 {
				b.setFaultmask(word(to))
			}
			if to == 0 {
				b.unmask()
			}
		})
	}
}
