package blockcache

import (
	"cmp"
	"encoding/binary"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/guest/riscv"
	"github.com/coremesh/coremesh/translate/softfloat"
)

const (
	codeStart, dataStart, ramEnd = 0x10000, 0x11000, 0x20000
	ra, a0, a1, a2               = 1, 10, 11, 12

	increment  = 0x00150513 // addi a0, a0, 1
	loadDevice = 0x0005a603 // lw a2, 0(a1)
	back4      = 0xffdff06f // j .-4
	back8      = 0xff9ff06f // j .-8
	systemCall = 0x00000073
	leave      = 0x00008067 // ret
)

type testCore struct {
	*cpu.State
	cache  *Cache
	worker *Worker
}

func newTestCore(t *testing.T, config Config, words ...uint32) testCore {
	memory, err := unix.Mmap(-1, 0, ramEnd, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		t.Fatal(err)
	}
	code, _ := binary.Append(nil, binary.LittleEndian, words)
	config.Arch, config.Costs, config.Code = cmp.Or(config.Arch, riscv.RV32()), cpu.UnitCosts(), []Segment{{Address: codeStart, Bytes: code}}
	config.Layout = cpu.Layout{Readable: cpu.Range{Start: codeStart, End: ramEnd}, Writable: cpu.Range{Start: dataStart, End: ramEnd}}
	c := testCore{cpu.At(memory), New(config), NewWorker()}
	c.PC = codeStart
	t.Cleanup(func() {
		c.worker.Close()
		c.cache.Close()
		unix.Munmap(memory)
	})
	return c
}

func (c testCore) run(deadline uint64) cpu.Reason {
	c.worker.Run(c.cache, c.State, deadline)
	return c.Exit.Reason
}

func TestADeadlineActsAtTheNextBackwardTransfer(t *testing.T) {
	for _, native := range []bool{false, true} {
		c := newTestCore(t, Config{Native: native}, increment, back4)
		for _, deadline := range []uint64{1, 1001, 1002 + 3<<20} {
			if reason, want := c.run(deadline), deadline+deadline%2; reason != cpu.Deadline || c.Cycles != want || c.Reg[a0] != want/2 {
				t.Errorf("native %v: stopped with reason %d at cycle %d with a0 = %d, want cycle %d", native, reason, c.Cycles, c.Reg[a0], want)
			}
		}
	}
}

func TestEveryDeviceAccessIsAskedOnce(t *testing.T) {
	for _, native := range []bool{false, true} {
		c := newTestCore(t, Config{Native: native, HotAfter: 2}, increment, loadDevice, back8)
		c.Reg[a1] = 0xf0000000
		for i := range uint64(50) {
			if reason := c.run(1 << 20); reason != cpu.Access || c.Exit.Address != 0xf0000000 || c.Instructions != 3*i+1 || c.Reg[a2] != 7*i {
				t.Fatalf("native %v, access %d: exit %+v after %d instructions with a2 = %d", native, i, c.Exit, c.Instructions, c.Reg[a2])
			}
			c.Answer(7 * (i + 1))
		}
	}
}

func TestAReturnWithoutACallMayLeadOutOfTheCode(t *testing.T) {
	c := newTestCore(t, Config{Native: true, HotAfter: 2}, increment, leave)
	for i := range uint64(10) {
		c.PC, c.Reg[ra] = codeStart, dataStart
		if reason := c.run(1 << 20); reason != cpu.BadFetch || c.PC != dataStart || c.Reg[a0] != i+1 {
			t.Fatalf("return %d: reason %d at %#x with a0 = %d", i, reason, c.PC, c.Reg[a0])
		}
	}
}

func TestAChainOfInvalidArithmeticGivesTheDefaultNaN(t *testing.T) {
	const (
		f1, f2               = f0 + 1, f0 + 2
		subtract             = 0x0a007153 // fsub.d f2, f0, f0
		multiply             = 0x12117153 // fmul.d f2, f2, f1
		defaultNaN, infinity = 0x7ff8 << 48, 0x7ff0 << 48
	)
	c := newTestCore(t, Config{Native: true, HotAfter: 2}, subtract, multiply, leave)
	for i := range 10 {
		c.PC, c.Reg[ra], c.Reg[f0], c.Reg[f1], c.FloatFlags = codeStart, dataStart, infinity, defaultNaN|5, 0
		c.run(1 << 20)
		if c.Reg[f2] != defaultNaN || c.FloatFlags != uint8(softfloat.Invalid) {
			t.Fatalf("run %d: got %#x with flags %#x", i, c.Reg[f2], c.FloatFlags)
		}
	}
}

func TestClassifyingASignallingNaNRaisesNothing(t *testing.T) {
	const classify, signalling = 0xe2001553, 0x7ff0<<48 | 1 // fclass.d a0, f0
	c := newTestCore(t, Config{Native: true, HotAfter: 2}, classify, leave)
	for i := range 10 {
		c.PC, c.Reg[ra], c.Reg[f0] = codeStart, dataStart, signalling
		c.run(1 << 20)
		if c.Reg[a0] != 1<<8 || c.FloatFlags != 0 {
			t.Fatalf("run %d: class %#x with flags %#x", i, c.Reg[a0], c.FloatFlags)
		}
	}
}

func TestEverNewCodeKeepsTheCacheBounded(t *testing.T) {
	c := newTestCore(t, Config{Mutable: []cpu.Bank{{Range: cpu.Range{Start: dataStart, End: ramEnd}, Offset: dataStart - codeStart}}}, systemCall)
	for i := range uint64(3 * maxCheckedBlocks / 2) {
		c.PC = dataStart + i%7000*8
		code := c.Bytes(c.PC-codeStart, 8)
		binary.LittleEndian.PutUint32(code, uint32(i<<12|a0<<7|0x37)) // lui a0, i
		binary.LittleEndian.PutUint32(code[4:], systemCall)
		if reason := c.run(1 << 40); reason != cpu.SystemCall || c.Reg[a0] != i<<12 {
			t.Fatalf("version %d: reason %d, a0 = %#x", i, reason, c.Reg[a0])
		}
	}
	kept := 0
	for _, versions := range c.cache.mutable.byAddress {
		kept += len(versions)
	}
	if kept > maxCheckedBlocks {
		t.Errorf("%d blocks are kept", kept)
	}
}

func TestTheListingShowsIRBesideCode(t *testing.T) {
	var listing strings.Builder
	c := newTestCore(t, Config{Native: true, Listing: &listing}, increment, back4)
	c.run(10_000)
	if got := strings.Contains(listing.String(), ":i32 = add v") && strings.Contains(listing.String(), "\tadd "); got != c.cache.Native() {
		t.Errorf("with native code %v the listing is:\n%s", c.cache.Native(), &listing)
	}
}
