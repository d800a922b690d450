package native_test

import (
	"encoding/binary"
	"io"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/guest/riscv"
	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/native"
	"github.com/coremesh/coremesh/translate/native/host"
	"github.com/coremesh/coremesh/translate/region"
	"github.com/coremesh/coremesh/translate/region/ssa"
)

// The tests here guard the quality of the code. The oracles test that it is right.

const codeStart, dataStart, ramEnd = 0x10000, 0x20000, 0x100000

// function is RV64 code whose blocks all have one profile.
type function struct {
	profile region.Profile
	slice   int64 // 0 for the usual one, which is too long for a loop to be checked as a whole in this RAM
	added   []ir.Pass

	arch *translate.Arch
	code []byte
}

// taking returns a function whose branches are taken so often in a hundred times.
func taking(times uint32) function {
	return function{profile: region.Profile{Runs: 100, Ways: [2]uint32{ir.Next: 100 - times, ir.Taken: times}}}
}

func (f function) Block(pc uint64) *ir.Block { return f.Prefix(pc, codeStart+uint64(len(f.code))) }

func (f function) Prefix(pc, end uint64) *ir.Block {
	if pc < codeStart || pc >= end {
		return nil
	}
	b := ir.NewBuilder(ir.I64, cpu.UnitCosts())
	b.Passes = f.added
	return f.arch.Block(b, f.code[pc-codeStart:end-codeStart], pc, translate.ToTransfer)
}

func (f function) Profile(uint64) region.Profile { return f.profile }

// passes is forms for code in which every branch is nearly always taken.
func passes(t *testing.T, words ...uint32) map[string]string { return taking(96).forms(t, words...) }

// newCode gives the function some instructions, and returns room for their code.
func (f *function) newCode(t *testing.T, listing io.Writer, words ...uint32) *native.Code {
	f.arch = riscv.RV64()
	f.code, _ = binary.Append(nil, binary.LittleEndian, words)
	target := ir.Target{Layout: cpu.Layout{Readable: cpu.Range{Start: codeStart, End: ramEnd}, Writable: cpu.Range{Start: dataStart, End: ramEnd}}}
	backEnd := host.New(&target)
	if backEnd == nil {
		t.Skip("this host has no back end")
	}
	code, err := native.NewCode(backEnd, native.Config{Span: cpu.Range{Start: codeStart, End: dataStart}, Listing: listing, Config: ssa.Config{
		Target: target, Word: ir.I64, Slice: f.slice, Pinned: f.arch.Busiest, Unchanging: func(uint64) []byte { return nil },
		Invariants: []ssa.Fact{
			{Slot: f.arch.Stack, Interval: ssa.Interval{Low: dataStart, High: ramEnd - 4096}},
			{Slot: f.arch.Constant[0], Interval: ssa.Exactly(dataStart + 2048)},
		},
	}})
	if err != nil {
		t.Skip(err)
	}
	t.Cleanup(code.Close)
	return code
}

// forms compiles some instructions, and returns their form after each pass.
func (f function) forms(t *testing.T, words ...uint32) map[string]string {
	var listing strings.Builder
	code := f.newCode(t, &listing, words...)
	if _, err := code.Compile(region.Build(f, codeStart), true); err != nil {
		t.Fatal(err)
	}
	forms := map[string]string{}
	for _, part := range strings.Split(listing.String(), `after the pass "`)[1:] {
		name, form, _ := strings.Cut(part, `"`)
		forms[name] = form
	}
	return forms
}

// inLoop returns the blocks of a form that lie in a loop.
func inLoop(form string) (blocks string) {
	for _, block := range regexp.MustCompile(`(?m)^#   b\d`).Split(form, -1) {
		if heading, _, _ := strings.Cut(block, "\n"); strings.Contains(heading, "in loop") {
			blocks += block
		}
	}
	return blocks
}

func expect(t *testing.T, form string, counts map[string]int) {
	t.Helper()
	for pattern, want := range counts {
		if got := len(regexp.MustCompile(`(?m)`+pattern).FindAllString(form, -1)); got != want {
			t.Errorf("%q occurs %d times, want %d, in\n%s", pattern, got, want, form)
		}
	}
}

const leave = 0x00008067 // ret

func TestAHashingLoopIsOnlyItsArithmetic(t *testing.T) {
	forms := passes(t,
		0x0005a783, // lw a5, 0(a1)
		0x0075571b, // srliw a4, a0, 7
		0x0195169b, // slliw a3, a0, 25
		0x00d76733, // or a4, a4, a3
		0x00f7053b, // addw a0, a4, a5
		0x00458593, // addi a1, a1, 4
		0xfec594e3, // bne a1, a2, .-24
		leave)
	// The first turn runs alone near the end, so the loop closes in two places.
	const turns, closings = 4, 2
	expect(t, inLoop(forms["checks"]), map[string]int{`= load `: turns, `^#\s+check v\d+ \[\.\.`: closings, `^#\s+check `: closings, `test_counter`: closings})
	expect(t, inLoop(forms["schedule"]), map[string]int{`= rotate_right `: turns, `= extend `: 0, `= shift_`: 0, `= or `: 0})
	expect(t, inLoop(forms["allocate"]), map[string]int{`\[\d+\] <-|<- \[\d+\]`: 0})
}

func TestACallLeavesTheStackAndGlobalPointersKnown(t *testing.T) {
	forms := passes(t,
		0xff010113, // addi sp, sp, -16
		0x00113423, // sd ra, 8(sp)
		0x000010ef, // jal ra, .+4096
		0x00a1a023, // sw a0, 0(gp)
		0x00813083, // ld ra, 8(sp)
		0x01010113, // addi sp, sp, 16
		leave)
	expect(t, forms["prune"], map[string]int{`check v\d+ \[0x\w+\.\.0x`: 0, `home r3`: 0, `store v\d+ \[`: 1})
}

// ifAnyNaN returns a count of operations, or 0 on a host that gives only the default NaN.
func ifAnyNaN(count int) int {
	if runtime.GOARCH == "arm64" {
		return 0
	}
	return count
}

func TestOnlyAStoredFloatIsMadeCanonical(t *testing.T) {
	forms := passes(t,
		0x02b57653, // fadd.d fa2, fa0, fa1
		0x12c67653, // fmul.d fa2, fa2, fa2
		0x00c13027, // fsd fa2, 0(sp)
		0x0aa67653, // fsub.d fa2, fa2, fa0
		0x00013607, // fld fa2, 0(sp)
		leave)
	expect(t, forms["build"], map[string]int{`= canonical `: ifAnyNaN(3)})
	expect(t, forms["schedule"], map[string]int{`= canonical `: ifAnyNaN(1), `= float_`: 3})
}

func TestResultsThatAreStoredTogetherAreMadeCanonicalTogether(t *testing.T) {
	forms := passes(t,
		0x02207253, // fadd.d f4, f0, f2
		0x0a1072d3, // fsub.d f5, f0, f1
		0x00413827, // fsd f4, 16(sp)
		0x00513c27, // fsd f5, 24(sp)
		leave)
	expect(t, forms["schedule"], map[string]int{`= canonical `: ifAnyNaN(2), `store .*\n.*= canonical `: 0})
}

func TestBitsThatComeBackAsTheyWentStayAFloat(t *testing.T) {
	const toBits, back, forget = 0xe2000553, 0xf20501d3, 0x00000513 // fmv.x.d a0, f0; fmv.d.x f3, a0; li a0, 0
	expect(t, passes(t, toBits, back, forget, leave)["schedule"], map[string]int{`_bits`: 0})
}

func TestFlagsThatAreOnlyPutBackAreNeverRead(t *testing.T) {
	const save, restore, forget = 0x00102773, 0x00171073, 0x00000713 // frflags a4; fsflags a4; li a4, 0
	const quiet, root = 0xa2b517d3, 0x5a057553                       // flt.d a5, fa0, fa1; fsqrt.d fa0, fa0
	const floor, back = 0xc22527d3, 0xd227a553                       // fcvt.l.d a5, fa0, rdn; fcvt.d.l fa0, a5, rdn
	const reads, writes = `= get_float_flags`, `set_float_flags`
	expect(t, passes(t, save, quiet, restore, root, forget, leave)["schedule"], map[string]int{reads: 0, writes: 0})
	expect(t, passes(t, save, floor, back, restore, forget, leave)["schedule"], map[string]int{reads: 0, writes: 0})
	expect(t, passes(t, save, root, restore, forget, leave)["schedule"], map[string]int{reads: 1, writes: 1})
}

func TestNaNsCostNoExitAndASquareNoTest(t *testing.T) {
	forms := passes(t,
		0xa2b517d3, // flt.d a5, fa0, fa1
		0x62a57643, // fmadd.d fa2, fa0, fa0, fa2
		0x6ab576c3, // fmadd.d fa3, fa0, fa1, fa3
		leave)
	expect(t, forms["schedule"], map[string]int{`ordered `: 1, `or exit`: 0, `= float_mul_add`: 2, `seeks NaN`: ifAnyNaN(1)})
}

func TestACallThatRepeatsTheLastIsDropped(t *testing.T) {
	const increment = 0x00150513 // addi a0, a0, 1
	for sets, calls := range map[int]int{0: 5, 1: 2} {
		f := taking(96)
		r := ir.NewRoutine("note", []ir.Type{ir.I32}, func(b *ir.Builder, arguments []ir.Value) { b.CountEvent(cpu.Loads, arguments[0]) })
		r.Sets, f.added = sets, []ir.Pass{caller{routine: r}}
		expect(t, f.forms(t, increment, increment, increment, increment, leave)["schedule"], map[string]int{`^#\s+call `: calls})
	}
}

func TestALoopFetchesAgainOnlyLinesThatShareASet(t *testing.T) {
	const increment, again = 0x00150513, 0xfeb518e3 // addi a0, a0, 1; bne a0, a1, .-16
	for sets, fetches := range map[int]bool{1: true, 2: false} {
		f := taking(96)
		r := ir.NewRoutine("note", []ir.Type{ir.I32}, func(b *ir.Builder, arguments []ir.Value) { b.CountEvent(cpu.Loads, arguments[0]) })
		r.Sets, f.added = sets, []ir.Pass{caller{routine: r}}
		loop := inLoop(f.forms(t, increment, increment, increment, increment, again, leave)["schedule"])
		if loop == "" || strings.Contains(loop, " call ") != fetches {
			t.Errorf("a loop of two lines, with %d sets, is\n%s", sets, loop)
		}
	}
}

func TestAShortRoutineIsInlined(t *testing.T) {
	f := taking(96)
	r := ir.NewRoutine("note", []ir.Type{ir.I32}, func(b *ir.Builder, arguments []ir.Value) {
		b.If(b.Compare(ir.NotEqual, arguments[0], ir.Const(ir.I32, 0)), func() { b.CountEvent(cpu.Loads, arguments[0]) })
	})
	r.Idles, f.added = true, []ir.Pass{caller{routine: r}}
	expect(t, f.forms(t, leave)["schedule"], map[string]int{`^#\s+call `: 0, `branch`: 0, `add_to_table`: 1})
}

// caller has each unit call a routine with the number of its line of 16 bytes.
type caller struct {
	ir.NoPass
	routine *ir.Routine
}

func (c caller) After(b *ir.Builder) {
	b.CallIf(ir.Const(ir.I32, 1), c.routine, ir.Const(ir.I32, b.PC()/16))
}
