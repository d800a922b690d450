package thumb

import (
	"math/rand/v2"
	"testing"

	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/closure"
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// compile returns what runs one wide instruction that touches no memory.
func compile(word uint32) closure.Chain {
	arch, code := ARMv7EM(), []byte{byte(word >> 16), byte(word >> 24), byte(word), byte(word >> 8)}
	block := arch.Block(ir.NewBuilder(ir.I32, cpu.UnitCosts()), code, 0, translate.OneUnit)
	return closure.Compile(block, &ir.Target{Float: arch.Float})
}

// QEMU checks what translated code makes of the status registers. Exceptions and debuggers must see the same.
func TestStatusRegistersMatchTranslatedCode(t *testing.T) {
	const apsrBits, fpscrBits = 0xf80f0000, 0xf7c0009f
	readAPSR, writeAPSR := compile(0xf3ef8000), compile(0xf3808c00)
	readFPSCR, writeFPSCR, compare := compile(0xeef10a10), compile(0xeee10a10), compile(0xeeb40b41)
	random := rand.New(rand.NewPCG(1, 2))
	operand := func() uint64 {
		return uint64([]uint32{0, 1, 1 << 31, 1<<31 - 1, 1<<32 - 1, random.Uint32()}[random.IntN(6)])
	}
	for range 5000 {
		var s cpu.State
		check := func(name string, read closure.Chain, get func(*cpu.State) uint32, bits uint32) uint32 {
			read(&s)
			if uint32(s.Reg[0]) != get(&s)&bits {
				t.Fatalf("%s is %#x, to the guest %#x; the lazy slots are %#x", name, get(&s), s.Reg[0], s.Reg[cpu.FirstLazy:][:cpu.LazyCount])
			}
			return uint32(s.Reg[0])
		}
		s.Reg[flagRecipe], s.Reg[D0], s.Reg[D0+1] = random.Uint64N(2*ownCarry), operand()<<32, operand()<<32
		for _, slot := range []cpu.Reg{flagLeft, flagRight, flagResult, flagCarry} {
			s.Reg[slot] = operand()
		}
		check("APSR", readAPSR, XPSR, apsrBits)
		compare(&s)
		check("FPSCR", readFPSCR, FPSCR, fpscrBits)

		value := random.Uint32()
		for _, write := range []func(){
			func() { s.Reg[0] = uint64(value); writeAPSR(&s); writeFPSCR(&s) },
			func() { SetXPSR(&s, value); SetFPSCR(&s, value) },
		} {
			s = cpu.State{}
			write()
			if check("APSR", readAPSR, XPSR, apsrBits) != value&apsrBits || check("FPSCR", readFPSCR, FPSCR, fpscrBits) != value&fpscrBits {
				t.Fatalf("%#x comes back as %#x and %#x", value, XPSR(&s), FPSCR(&s))
			}
		}
	}
}

func TestSysTickSkipsAsItWouldCount(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		timer := sysTickTimer{enabled: true, since: 100, value: random.Uint32N(9), reload: random.Uint32N(6)}
		start, value, now, zero := timer, timer.value, timer.since+random.Uint64N(20), uint64(0)
		for cycle := timer.since + 1; cycle <= now; cycle++ {
			if value == 0 {
				value = timer.reload
				continue
			}
			value--
			if value == 0 && zero == 0 {
				zero = cycle
			}
		}
		expired := timer.advance(now)
		if timer.value != value || expired != (zero != 0) || expired && start.nextZero() != zero {
			t.Fatalf("%+v at cycle %d is %+v; want the value %d, and the first zero at %d", start, now, timer, value, zero)
		}
	}
}

// A handler can spoil the xPSR in its frame, and a debugger can write any.
func TestAnyExceptionNumberIsSafeToReturnFrom(t *testing.T) {
	for number := range uint32(ipsrBits + 1) {
		var s cpu.State
		SetXPSR(&s, number)
		s.PC = exceptionReturn &^ thumbBit // to a handler, though none is active
		handled := returnFromException(&s, nil)
		if handled != (XPSR(&s)&ipsrBits != 0) || handled && s.Exit.Reason != cpu.BadFetch {
			t.Fatalf("with the number %d, a return to no handler gives %v and %+v", number, handled, s.Exit)
		}
	}
}
