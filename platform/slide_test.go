package platform_test

import (
	"testing"
	"time"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/tools/cc"
)

// On ARM a zero is an instruction, so such a core makes no jump until the end of its RAM.
func TestTheHostEndsASlideThroughEmptyMemory(t *testing.T) {
	const source = "volatile long long tohost; int main(void) { return ((int (*)(void))0x1000001)(); }"
	toolchain, err := cc.New("arm")
	if err != nil {
		t.Fatal(err)
	}
	job := platform.Job{Limits: machine.Limits{Timeout: 50 * time.Millisecond}}
	if job.Program, err = toolchain.BuildSource("slide.c", []byte(source), "-nostdlib", "-Wl,-e,main"); err != nil {
		t.Fatal(err)
	}
	r := run(t, platform.NewChip(1), job)
	if r.expect(t, machine.ExitLimit, "", "--timeout", "rank 0 runs in "); r.Instructions > 100e6 {
		t.Errorf("the core has slid on for %d instructions", r.Instructions)
	}
}
