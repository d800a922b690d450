package region

import (
	"math/rand/v2"
	"testing"

	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// edgy returns a value of type t, often near a power of two.
func edgy(r *rand.Rand, t ir.Type) uint64 {
	if r.IntN(4) == 0 {
		return r.Uint64() & t.Mask()
	}
	return (1<<r.IntN(int(t.Bits())+1) + r.Uint64N(9) - 4) & t.Mask()
}

// A wrong interval would let generated code reach outside RAM.
func TestFactsHoldOfEveryResult(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 300_000 {
		typ := []ir.Type{ir.I32, ir.I64}[r.IntN(2)]
		in := ir.Inst{Op: ir.Op(r.IntN(int(ir.Select) + 1)), Type: typ, Dst: 9, Scale: uint8(r.IntN(4)), Size: 1 << r.IntN(3), Signed: r.IntN(2) == 0}
		var facts Facts
		var values [3]uint64
		for i := range values {
			values[i] = edgy(r, typ)
			known := Exactly(values[i])
			for range r.IntN(3) {
				known = known.Or(Exactly(edgy(r, typ)))
			}
			in.Args[i] = ir.Slot(typ, cpu.Reg(i))
			facts.Set(in.Args[i], known)
		}
		facts.Apply(&in)
		if got, known := in.Eval(values[0], values[1], values[2]), facts.Of(ir.Slot(typ, in.Dst)); !known.Holds(Exactly(got)) {
			t.Fatalf("%v of %#x gives %#x, outside %#x", &in, values, got, known)
		}
	}
}

func TestSafeBasesHitRAM(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	safeSeen := 0
	for range 300_000 {
		typ := []ir.Type{ir.I32, ir.I64}[r.IntN(2)]
		x, y := edgy(r, typ), edgy(r, typ)
		ram := cpu.Range{Start: min(x, y), End: max(x, y)}
		in := ir.Inst{Op: ir.Load, Type: typ, Size: 1 << r.IntN(4), Offset: r.Int64N(17) - 8}
		in.Args[0] = ir.Slot(typ, 1)
		safe := Bounds{Layout: cpu.Layout{Readable: ram}}.Safe(&in)
		for _, base := range []uint64{safe.Low, safe.High} {
			if safe.Empty() {
				continue
			}
			safeSeen++
			if address := base + uint64(in.Offset); !ram.Holds(address, uint64(in.Size)) {
				t.Fatalf("%v with base %#x counts as safe in %#x", &in, base, ram)
			}
		}
	}
	if safeSeen == 0 {
		t.Error("no base was ever safe")
	}
}
