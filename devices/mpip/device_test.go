package mpip_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/devices/mpip"
	"github.com/coremesh/coremesh/machine/semihost"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/tools/cc"
)

// runner returns a function that runs a case of the test program.
func runner(t *testing.T) func(name string, cores int, config mpip.Config) *platform.Result {
	toolchain, err := cc.New(cc.DefaultISA)
	if err != nil {
		t.Fatal(err)
	}
	elf, err := toolchain.Build("testdata/registers.c")
	if err != nil {
		t.Fatal(err)
	}
	return func(name string, cores int, config mpip.Config) *platform.Result {
		chip := platform.NewChip(cores)
		chip.MPIP = config
		result, err := platform.Run(t.Context(), chip, platform.Job{
			Program: elf, Args: []string{name}, IO: semihost.Config{Stdout: t.Output(), Stderr: t.Output()},
		})
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
}

func TestThePapersRegisters(t *testing.T) {
	run := runner(t)
	for _, c := range []struct {
		name            string
		cores           int
		config          mpip.Config
		messages, bytes uint64
	}{
		{"pressure", 3, mpip.Config{InboxBytes: 1000, InboxSlots: 3}, 10, 40},
		{"pressure", 3, mpip.Config{InboxBytes: 15, InboxSlots: 100}, 10, 40},
		{"large", 2, mpip.Config{InboxBytes: 64, InboxSlots: 1}, 1, 99999},
		{"large", 2, mpip.DefaultConfig(), 1, 99999},
		{"barriers", 1, mpip.Config{}, 0, 0},
		{"barriers", 11, mpip.Config{}, 0, 0},
	} {
		if r := run(c.name, c.cores, c.config); r.ExitCode != 0 || r.Messages != c.messages || r.Bytes != c.bytes {
			t.Errorf("%+v: exit %d, %d messages of %d bytes: %s", c, r.ExitCode, r.Messages, r.Bytes, r.Report)
		}
	}
}

func TestMisuseIsReported(t *testing.T) {
	run := runner(t)
	for exitCode, cases := range map[int]map[string]string{
		121: {
			"no sender":    "rank 0 waits for a message from rank 1 in",
			"no receiver":  "rank 0 waits for room in the inbox of rank 1 in",
			"lone barrier": "rank 0 waits at MPIP's barrier in",
		},
		122: {
			"busy":             "channel was busy",
			"no such core":     "named core 2 to MPIP, on a chip of 2 cores",
			"null source":      "DMA buffer of 4 bytes at 0x0, which is a null pointer",
			"write to code":    "read-only",
			"no such register": "no register for, at 0xf0000018",
			"no such command":  "unknown command 0",
			"null descriptor":  "descriptor at 0x8",
			"endless chain":    "64 descriptors in a chain",
		},
	} {
		for name, want := range cases {
			r := run(name, 2, mpip.DefaultConfig())
			if r.ExitCode != exitCode || !strings.Contains(r.Report, want) || !strings.Contains(r.Report, "registers.c:") {
				t.Errorf("%s: got exit %d and %q, want exit %d and %q", name, r.ExitCode, r.Report, exitCode, want)
			}
		}
	}
}

func TestRandomDescriptorsNeverCrashTheSimulator(t *testing.T) {
	run, survived := runner(t), 0
	for seed := 1; seed <= 150; seed++ {
		if run(fmt.Sprint(seed), 3, mpip.Config{InboxBytes: 128, InboxSlots: 2}).ExitCode == 0 {
			survived++
		}
	}
	if survived < 30 {
		t.Errorf("only %d runs got to their end, so the descriptors reach little", survived)
	}
}
