package semihost

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/coremesh/coremesh/machine/image"
	"github.com/coremesh/coremesh/machine/internal/memory"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/closure"
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/guest/mips"
	"github.com/coremesh/coremesh/translate/guest/or1k"
	"github.com/coremesh/coremesh/translate/guest/riscv"
	"github.com/coremesh/coremesh/translate/guest/thumb"
	"github.com/coremesh/coremesh/translate/ir"
)

func TestClocksInTranslatedCodeAnswerAsTheCallsDo(t *testing.T) {
	ram := cpu.Range{Start: 0x10000, End: 0x10040}
	layout := cpu.Layout{Readable: ram, Writable: ram}
	for arch, systemCall := range map[*translate.Arch]uint32{
		riscv.RV64(): 0x73, riscv.RV32(): 0x73, thumb.ARMv7EM(): 0xdf00, mips.MIPS32(): 0xc, or1k.OR1K(): 0x20000001,
	} {
		host, err := New(Config{}, t.Logf)
		if err != nil {
			t.Fatal(err)
		}
		clocks, builder := host.NewClocks(arch, ram, nil), ir.NewBuilder(arch.Word(), cpu.UnitCosts())
		builder.Passes = []ir.Pass{clocks}
		code, _ := binary.Append(nil, arch.ByteOrder(), systemCall)
		block := arch.Block(builder, code, 0, translate.OneUnit)
		if err := block.Verify(); err != nil {
			t.Errorf("%s: %v", arch.Name, err)
		}
		chain := closure.Compile(block, &ir.Target{Layout: layout, BigEndian: arch.BigEndian})

		random, served := rand.New(rand.NewPCG(3, 0)), 0
		translated, called := make([]byte, cpu.HeaderSize+ram.Size()), make([]byte, ram.Size())
		guestMemory := memory.New(called, &memory.Map{Plan: image.Plan{Layout: layout, Trusted: layout}})
		process := host.NewProcess(arch, &guestMemory, nil, &Layout{})
		for range 2000 {
			s, abi := cpu.At(translated), &arch.Syscall
			*s = cpu.State{Hertz: []uint64{1e9, 48e6, 32768, 3_333_333_333, 50e9}[random.IntN(5)], Instructions: random.Uint64() >> 8}
			s.Cycles = random.Uint64N(s.Hertz * 100_000)
			s.Reg[abi.Args[0]], s.Reg[abi.Args[1]], s.Reg[abi.Args[3]] = random.Uint64N(10), ram.Start-4+random.Uint64N(ram.Size()), 1
			s.Reg[abi.Number] = []uint64{clocks.clock, clocks.counter, 1}[random.IntN(3)]
			want := *s
			want.Instructions, want.Cycles = s.Instructions+1, s.Cycles+1
			if chain(s) != closure.Stopped {
				served++
				now := time.Duration(sim.NewClock(sim.Frequency(s.Hertz)).Time(want.Cycles) / sim.Nanosecond)
				process.ServePrivate(new(Call), &want, now)
				want.Reg[cpu.LastCount] = want.Cycles
			}
			if [cpu.FirstTemp]uint64(s.Reg[:]) != [cpu.FirstTemp]uint64(want.Reg[:]) || !bytes.Equal(translated[cpu.HeaderSize:], called) {
				t.Fatalf("%s at cycle %d of %d Hz: got %x and %x\nwant %x and %x", arch.Name, want.Cycles, s.Hertz, s.Reg[:32], translated[cpu.HeaderSize:], want.Reg[:32], called)
			}
		}
		if served < 200 {
			t.Errorf("%s: only %d calls have needed no exit", arch.Name, served)
		}
	}
}
