package closure

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"syscall"
	"testing"

	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/guest/riscv"
	"github.com/coremesh/coremesh/translate/ir"
)

// keepsTables uses every kind of op that a timing model does.
type keepsTables struct {
	ir.NoPass
	routine *ir.Routine
}

func newKeepsTables() keepsTables {
	return keepsTables{routine: ir.NewRoutine("sum", []ir.Type{ir.I32, ir.I32, ir.I32}, func(b *ir.Builder, x []ir.Value) {
		b.CountEvent(cpu.Mispredictions, b.Binary(ir.Sub, x[0], b.Binary(ir.Mul, x[1], x[2])))
	})}
}

func (p keepsTables) After(b *ir.Builder) {
	if end, _ := b.End(); end.Kind == ir.Fault {
		return
	}
	b.Charge(ir.Next, 2, &cpu.Tally{cpu.FetchStalls: 1})
	for way, size := range []uint8{1 << (b.Units() % 3), 4} {
		b.OnWay(ir.Way(way), func() {
			cell := ir.Cell{Offset: cpu.TablesOffset, Size: size}
			old := b.LoadTable(ir.I32, cell)
			cell.Index, cell.Scale = b.Binary(ir.And, old, ir.Const(ir.I32, 7)), 2
			b.StoreTable(cell, b.Binary(ir.Add, old, ir.Const(ir.I32, 1)))
			b.AddCycles(cell.Index, 7)
			b.CallIf(cell.Index, p.routine, old, cell.Index, ir.Const(ir.I32, uint64(3+way)))
		})
	}
}

func TestChainsAndTapesDoWhatExecuteDoes(t *testing.T) {
	const ramSize, blocks = 4096, 2000
	memory, err := syscall.Mmap(-1, 0, cpu.HeaderSize+ramSize, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	defer syscall.Munmap(memory)
	arch, rows, random := riscv.RV64(), riscv.Encodings(ir.I64), rand.New(rand.NewPCG(1, 2))
	ram := cpu.Range{End: ramSize}
	target := &ir.Target{Layout: cpu.Layout{Readable: ram, Writable: ram}, Float: arch.Float}
	builders := []*ir.Builder{ir.NewBuilder(ir.I64, cpu.UnitCosts()), ir.NewBuilder(ir.I64, cpu.UnitCosts())}
	builders[1].Passes = []ir.Pass{newKeepsTables()}
	s, tapes, taped := cpu.At(memory), NewTapes(target), [2]int{}
	for i := range blocks {
		var code []byte
		for range 1 + random.IntN(4) {
			row := rows[random.IntN(len(rows))]
			code = append(code, binary.LittleEndian.AppendUint32(nil, random.Uint32()&^row.Mask|row.Bits)[:row.Size]...)
		}
		const jumpToItself = 0x6f
		block := arch.Block(builders[i%2], binary.LittleEndian.AppendUint32(code, jumpToItself), 0, translate.ToTransfer)
		outcome := func(run Chain) (ir.Way, []byte) {
			clear(memory)
			values := rand.New(rand.NewPCG(uint64(i), 3))
			for r := 1; r < 32; r++ {
				s.Reg[r] = []uint64{values.Uint64(), values.Uint64N(ramSize)}[values.IntN(2)]
			}
			s.Header(uint64(cpu.TablesOffset), 1)[0] = byte(values.Uint32())
			way := run(s)
			clear(s.Reg[cpu.FirstTemp:])
			return way, bytes.Clone(memory)
		}
		wantWay, want := outcome(func(s *cpu.State) ir.Way { return Finish(s, block, target, 0) })
		check := func(name string, run Chain) {
			if way, got := outcome(run); way != wantWay || !bytes.Equal(got, want) {
				t.Fatalf("the %s of % x leaves by way %d, not %d, or leaves another state", name, code, way, wantWay)
			}
		}
		check("chain", Compile(block, target))
		tape, ok := tapes.Record(block)
		if !ok {
			continue
		}
		taped[i%2]++
		check("tape", func(s *cpu.State) ir.Way {
			way, index := tapes.Run(tape, s)
			if way == Missed {
				return Finish(s, block, target, index)
			}
			return way
		})
	}
	if min(taped[0], taped[1]) < blocks/20 {
		t.Errorf("only %d plain and %d timed blocks have had tapes", taped[0], taped[1])
	}
}
