package image_test

import (
	"encoding/binary"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/machine/debuginfo"
	"github.com/coremesh/coremesh/machine/image"
	"github.com/coremesh/coremesh/tools/cc"
	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/guest/riscv"
)

func sample(t *testing.T) []byte {
	t.Helper()
	toolchain, err := cc.New("rv32")
	if err != nil {
		t.Fatal(err)
	}
	path, err := toolchain.BuildSource("empty.c", []byte("int main(void) { return 0; }\n"))
	if err != nil {
		t.Fatal(err)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func parse(content []byte) (*image.Image, error) {
	return image.Parse("sample", content, slices.Values([]*translate.Arch{riscv.RV32()}))
}

func TestAFileWithoutPermissionsHasThemAll(t *testing.T) {
	const headersField, countField, headerSize, flagsField = 28, 44, 32, 24
	content := sample(t)
	headers := content[binary.LittleEndian.Uint32(content[headersField:]):]
	for i := range int(content[countField]) {
		headers[i*headerSize+flagsField] = 0
	}
	program, err := parse(content)
	if err != nil || !program.Segments[0].Executable || !program.Segments[0].Writable {
		t.Errorf("the code is not executable and writable: %v", err)
	}
}

func TestPlan(t *testing.T) {
	program, err := parse(sample(t))
	if err != nil {
		t.Fatal(err)
	}
	plan, err := program.Plan(image.Room{RAM: 16 << 20})
	if err != nil {
		t.Fatal(err)
	}
	if plan.Readable.Start != 0x10000 || plan.Readable.Size() != 16<<20 || plan.WritableCode() ||
		plan.Stack.Start != plan.Writable.Start || plan.Stack.Size()>>20 != 8 ||
		plan.Heap.Start <= plan.Stack.End || plan.Heap.End != plan.Readable.End {
		t.Errorf("got RAM %x, stack %x, heap %x", plan.Layout, plan.Stack, plan.Heap)
	}
	for ram, want := range map[uint64]string{2 << 10: "raise --mem to", 3 << 30: "lower --mem"} {
		if _, err := program.Plan(image.Room{RAM: ram}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("in %d bytes: got %v, want %q", ram, err, want)
		}
	}
}

func TestEveryTruncationIsCalledOne(t *testing.T) {
	content := sample(t)
	for size := 4; size < len(content); size += 1 + size/50 {
		if _, err := parse(content[:size]); err == nil || !strings.Contains(err.Error(), "is truncated") {
			t.Fatalf("cut to %d bytes: %v", size, err)
		}
	}
}

func TestWrongFilesNameTheCause(t *testing.T) {
	const typeField, machineField, entryField = 16, 18, 24
	for _, wrong := range []struct {
		offset int
		value  uint16
		want   string
	}{
		{0, 0, "not an ELF file"},
		{typeField, 1, "is an object file"},
		{typeField, 4, "not a statically linked executable"},
		{machineField, 62, "is an executable for x86-64, not for rv32"},
		{entryField + 2, 0x7000, "no code at its entry point"},
	} {
		content := sample(t)
		binary.LittleEndian.PutUint16(content[wrong.offset:], wrong.value)
		if _, err := parse(content); err == nil || !strings.Contains(err.Error(), wrong.want) {
			t.Errorf("got %v, want %q", err, wrong.want)
		}
	}
}

// Whatever the damage, a file is refused or lies inside its RAM, and can be asked for a source line.
func TestDamagedFiles(t *testing.T) {
	intact := sample(t)
	for offset := 0; offset < len(intact); offset += 1 + min(offset/256, 1)*6 {
		content := slices.Clone(intact)
		content[offset] ^= 0xff
		program, err := parse(content)
		if err != nil {
			continue
		}
		debuginfo.New(program).Here(program.Entry)
		plan, err := program.Plan(image.Room{RAM: 16 << 20})
		for _, segment := range program.Segments {
			if err == nil && !plan.Readable.Holds(segment.Start, segment.Size()) {
				t.Errorf("with byte %d flipped, segment %x lies outside RAM", offset, segment.Range)
			}
		}
	}
}
