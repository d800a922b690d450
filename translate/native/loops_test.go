package native_test

import (
	"testing"

	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/native"
	"github.com/coremesh/coremesh/translate/native/host"
)

// scaling multiplies one array by a number into another.
func scaling() []uint32 {
	return []uint32{
		0x00d507b3, // add a5, a0, a3
		0x0007b787, // fld fa5, 0(a5)
		0x12a7f7d3, // fmul.d fa5, fa5, fa0
		0x00d587b3, // add a5, a1, a3
		0x00f7b027, // fsd fa5, 0(a5)
		0x00868693, // addi a3, a3, 8
		0xfec694e3, // bne a3, a2, .-24
		leave,
	}
}

const check = `^#\s+check `

func TestDriftingAddressesAreCheckedBeforeTheirLoop(t *testing.T) {
	f := taking(96)
	f.slice = 1000
	expect(t, inLoop(f.forms(t, scaling()...)["checks"]), map[string]int{check: 0})
	f.profile.Cramped = true
	expect(t, inLoop(f.forms(t, scaling()...)["checks"]), map[string]int{check: 2})
}

func TestACountedLoopTestsItsLimitOnceForAllCopies(t *testing.T) {
	// One branch leaves the loop, and the other finds that its end is near.
	expect(t, inLoop(passes(t, scaling()...)["schedule"]), map[string]int{`= float_mul `: 4, `branch `: 2})
}

func TestALoopOnWordsExtendsNoneToTestItsLimit(t *testing.T) {
	forms := passes(t,
		0x0015051b, // addiw a0, a0, 1
		0xfeb54ee3, // blt a0, a1, .-4
		leave)
	expect(t, inLoop(forms["schedule"]), map[string]int{`branch .*\[i32 `: 2, `branch .*\[i64 `: 0})
}

func TestALoadThatOnlyOneOpNeedsIsFused(t *testing.T) {
	if _, fuses := host.New(&ir.Target{}).(native.LoadFuser); !fuses {
		t.Skip("this host fuses no loads")
	}
	expect(t, inLoop(passes(t, scaling()...)["allocate"]), map[string]int{`= load `: 0, `= float_mul .*loads at`: 4})
}

func TestALoopOfThreeTurnsBecomesStraightCode(t *testing.T) {
	forms := taking(67).forms(t,
		0x00000693, // li a3, 0
		0x01800613, // li a2, 24
		0x00d507b3, // add a5, a0, a3
		0x0007b023, // sd zero, 0(a5)
		0x00868693, // addi a3, a3, 8
		0xfec69ae3, // bne a3, a2, .-12
		leave)
	expect(t, forms["schedule"], map[string]int{`store `: 3, `branch `: 0, `in loop`: 0, check: 1})
}

func TestAShortLoopHasAnEntryOnlyIfOneIsSought(t *testing.T) {
	f := taking(80)
	expect(t, f.forms(t, scaling()...)["build"], map[string]int{`entered at`: 1})
	f.profile.Sought = true
	expect(t, f.forms(t, scaling()...)["build"], map[string]int{`entered at`: 2})
}

func TestALoopWhoseUsualWayInIsNeverTakenStaysWhole(t *testing.T) {
	forms := passes(t,
		0x00000693, // li a3, 0
		0x00068463, // beqz a3, .+8
		0x00160613, // addi a2, a2, 1
		0x00150513, // addi a0, a0, 1
		0xfe051ce3, // bnez a0, .-8
		leave)
	expect(t, forms["build"], map[string]int{`leave for 10008`: 0, `entered at 10008`: 1})
}

func TestWaysThroughALoopCloseItApart(t *testing.T) {
	forms := taking(88).forms(t,
		0x00053783, // ld a5, 0(a0)
		0x0007dc63, // bgez a5, .+24
		0x00f5b023, // sd a5, 0(a1)
		0x00d637b3, // sltu a5, a2, a3
		0x00850513, // addi a0, a0, 8
		0xfec516e3, // bne a0, a2, .-20
		leave,
		0x00f5b423, // sd a5, 8(a1)
		0x00d627b3, // slt a5, a2, a3
		0xfedff06f) // j .-20
	expect(t, inLoop(forms["schedule"]), map[string]int{`test_counter`: 2})
}
