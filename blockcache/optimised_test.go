package blockcache

import (
	"bytes"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/guest/riscv"
	"github.com/coremesh/coremesh/translate/ir"
)

// These hold native code against closures on shapes that the oracles' random programs seldom have.

const sp, f0 = 2, 32

// compareEngines runs an RV64 function many times on both, after prepare has given it operands. It returns the listing, or
// skips the test if there is no native code.
func compareEngines(t *testing.T, prepare func(s *cpu.State, run int, random *rand.Rand), words ...uint32) string {
	t.Helper()
	const runs, stackBytes = 2000, 64
	var listing strings.Builder
	want := newTestCore(t, Config{Arch: riscv.RV64()}, words...)
	got := newTestCore(t, Config{Arch: riscv.RV64(), Native: true, HotAfter: 8, Listing: &listing}, words...)
	if !got.cache.Native() {
		t.Skip("this host has no back end")
	}
	for run := range runs {
		for _, c := range []testCore{want, got} {
			random := rand.New(rand.NewPCG(uint64(run), 1))
			c.PC, c.Reg[ra], c.Reg[sp], c.FloatFlags = codeStart, dataStart, dataStart, 0
			prepare(c.State, run, random)
			for deadline := c.Cycles + 100 + random.Uint64N(1000); c.run(deadline) == cpu.SystemCall; {
			}
		}
		if got.PC != want.PC || got.Cycles != want.Cycles || got.FloatFlags != want.FloatFlags || !slices.Equal(got.Reg[:cpu.FirstTemp], want.Reg[:cpu.FirstTemp]) {
			t.Fatalf("run %d ends at %#x in cycle %d with flags %#x and\n%x, want %#x, %d, %#x and\n%x",
				run, got.PC, got.Cycles, got.FloatFlags, got.Reg[:2*f0], want.PC, want.Cycles, want.FloatFlags, want.Reg[:2*f0])
		}
		if a, b := got.Bytes(dataStart-codeStart, stackBytes), want.Bytes(dataStart-codeStart, stackBytes); !bytes.Equal(a, b) {
			t.Fatalf("run %d leaves %x on the stack, want %x", run, a, b)
		}
	}
	return listing.String()
}

func expectNoExit(t *testing.T, listing, op string) {
	t.Helper()
	if !strings.Contains(listing, op) || regexp.MustCompile(op+` .*or exit`).MatchString(listing) {
		t.Errorf("%s does not stay native in\n%s", op, listing)
	}
}

// oddFloats gives three float registers and a1 zeros, infinities, NaNs and numbers, as doubles and as singles.
func oddFloats(s *cpu.State, _ int, random *rand.Rand) {
	patterns := []uint64{0, 0x7ff0 << 48, 0xfff8<<48 | 5, 0x7ff0<<48 | 1, math.Float64bits(1.5), ir.Box | 0xffc00001, ir.Box | 0xbfc00000, random.Uint64()}
	for _, reg := range []cpu.Reg{f0, f0 + 1, f0 + 2, a1} {
		s.Reg[reg] = patterns[random.IntN(len(patterns))]
	}
}

func TestALoopsLimitMayTurnOutToBeNoWord(t *testing.T) {
	listing := compareEngines(t, func(s *cpu.State, run int, random *rand.Rand) {
		s.Reg[a1] = 50 + random.Uint64N(50)
		if run > 100 {
			s.Reg[a1] += []uint64{0, 1 << 31, 1 << 32, 1 << 63}[random.IntN(4)]
		}
	},
		0x00000513, // li a0, 0
		0x00a60633, // add a2, a2, a0
		0x0015051b, // addiw a0, a0, 1
		0xfeb54ce3, // blt a0, a1, .-8
		leave)
	if !strings.Contains(listing, "[-0x80000000..0x7fffffff]") {
		t.Errorf("the limit was never taken for a word in\n%s", listing)
	}
}

func TestBitsPassBetweenFloatsAndIntegersWithTheirBoxes(t *testing.T) {
	compareEngines(t, oddFloats,
		0xe2000553, // fmv.x.d a0, f0
		0xf20501d3, // fmv.d.x f3, a0
		0xe0008653, // fmv.x.w a2, f1
		0xf0060253, // fmv.w.x f4, a2
		0xf00582d3, // fmv.w.x f5, a1
		0xe00286d3, // fmv.x.w a3, f5
		0xe2028753, // fmv.x.d a4, f5
		0xf2058353, // fmv.d.x f6, a1
		0xe00307d3, // fmv.x.w a5, f6
		0xe2030853, // fmv.x.d a6, f6
		0x0020f3d3, // fadd.s f7, f1, f2
		0xe00388d3, // fmv.x.w a7, f7
		0xf00883d3, // fmv.w.x f7, a7
		leave)
}

func TestNaNsAreMendedWhateverIsStoredBeforeTheirTest(t *testing.T) {
	compareEngines(t, oddFloats,
		0x00113027, // fsd f1, 0(sp)
		0x00013187, // fld f3, 0(sp)
		0x123071c3, // fmadd.d f3, f0, f3, f2
		0x00b13023, // sd a1, 0(sp), over the factor
		0x02207253, // fadd.d f4, f0, f2
		0x0a1072d3, // fsub.d f5, f0, f1
		0x00b13423, // sd a1, 8(sp)
		0x12127353, // fmul.d f6, f4, f1
		0x00413827, // fsd f4, 16(sp)
		0x00513c27, // fsd f5, 24(sp)
		0x02613027, // fsd f6, 32(sp)
		leave)
}

func TestACoreMayLeaveCalleesThatAreInlinedInPart(t *testing.T) {
	listing := compareEngines(t, func(s *cpu.State, run int, random *rand.Rand) {
		oddFloats(s, run, random)
		s.Reg[a1], s.Reg[a2] = 20, 0
		if run > 100 {
			s.Reg[a2] = random.Uint64N(40)
		}
	},
		0x00008413, // mv s0, ra
		0x0201f1d3, // fadd.d f3, f3, f0
		0x014000ef, // jal outer
		0xfff58593, // addi a1, a1, -1
		0xfe059ae3, // bnez a1, .-12
		0x00040093, // mv ra, s0
		leave,
		0x00008493, // outer: mv s1, ra
		0x1211f253, // fmul.d f4, f3, f1
		0x00c000ef, // jal inner
		0x00048093, // mv ra, s1
		leave,
		0x022272d3, // inner: fadd.d f5, f4, f2
		0x00c58463, // beq a1, a2, .+8
		leave,
		systemCall,
		leave)
	_, caller, _ := strings.Cut(listing, `10000 after the pass "shape"`)
	caller, _, _ = strings.Cut(caller, "after the pass")
	if !strings.Contains(caller, "10030") {
		t.Errorf("the inner callee is no part of\n%s", caller)
	}
}

func TestANaNIsFoundByComparingItWithItself(t *testing.T) {
	listing := compareEngines(t, oddFloats,
		0xa2002553, // feq.d a0, f0, f0
		0x0220f1d3, // fadd.d f3, f1, f2
		0xa231a653, // feq.d a2, f3, f3
		0x00060463, // beqz a2, .+8
		increment,
		leave)
	expectNoExit(t, listing, "ordered")
}

func TestUnsignedIntegersOfAnySizeAreRoundedOnce(t *testing.T) {
	listing := compareEngines(t, func(s *cpu.State, _ int, random *rand.Rand) {
		// With few bits set, many lie on a tie or next to one.
		s.Reg[a1] = random.Uint64()&(3<<62|3<<39|3<<10) | random.Uint64N(2)
		s.Rounding = uint8(random.IntN(4))
	},
		0xd235f053, // fcvt.d.lu f0, a1
		0xd035f0d3, // fcvt.s.lu f1, a1
		leave)
	expectNoExit(t, listing, "float_from_int")
}
