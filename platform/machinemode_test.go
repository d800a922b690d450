package platform_test

import (
	"strings"
	"testing"

	"github.com/coremesh/coremesh/devices/timer"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/sim"
)

const (
	withPicolibc = " --specs=picolibc.specs --oslib=semihost --crt0=semihost ../firmware/machine.c"
	rv32Floats   = "-march=rv32imafdc -mabi=ilp32d"
	rv64Floats   = "-march=rv64imafdc -mabi=lp64d"
)

func buildMachineScene(t *testing.T, flags, scene string) platform.Job {
	t.Helper()
	return platform.Job{Program: buildFirmware(t, append(strings.Fields(flags+withPicolibc), "-DSCENE="+scene)...)}
}

// expectWarnings wants one warning for each phrase, and no other.
func (r record) expectWarnings(t *testing.T, phrases ...string) {
	t.Helper()
	if len(r.Warnings) != len(phrases) {
		t.Fatalf("got the warnings %q, want %q", r.Warnings, phrases)
	}
	for i, phrase := range phrases {
		if !strings.Contains(r.Warnings[i], phrase) {
			t.Errorf("the warning %q lacks %q", r.Warnings[i], phrase)
		}
	}
}

func chipWithCLINT() platform.Chip {
	chip := platform.NewChip(1)
	chip.CLINTs = []timer.CLINTConfig{{Address: 0x200_0000, Clock: 10 * sim.Megahertz}}
	return chip
}

func TestFloatStatusAndTime(t *testing.T) {
	for _, flags := range []string{rv32Floats, rv64Floats} {
		r := runEverywhere(t, chipWithCLINT(), buildMachineScene(t, flags, "float_status(), time_counter()"))
		r.expect(t, 0, "")
		r.expectWarnings(t)
	}
}

func TestSemihostingClocksAgree(t *testing.T) {
	chip := platform.NewChip(1)
	chip.Cores[0].Clock = sim.Megahertz
	for name, job := range map[string]platform.Job{
		"rv32":                                buildMachineScene(t, rv32Floats, "clocks()"),
		"rv64":                                buildMachineScene(t, rv64Floats, "clocks()"),
		"arm":                                 buildForARM(t, cortexM7+withPicolibc, "-DSCENE=clocks()"),
		"stripped rv32":                       buildMachineScene(t, rv32Floats+" -s", "clocks()"),
		"stripped arm":                        buildForARM(t, cortexM7+"-s"+withPicolibc, "-DSCENE=clocks()"),
		"rv32 without debugging information":  buildMachineScene(t, rv32Floats+" -Wl,--strip-debug", "clocks()"),
		"armv6 without debugging information": buildForARM(t, "-mcpu=cortex-m0 -Wl,--strip-debug"+withPicolibc, "-DSCENE=clocks()"),
	} {
		t.Run(name, func(t *testing.T) { runEverywhere(t, chip, job).expect(t, 0, "") })
	}
}

func TestReportsNameWhatFirmwareDiedOf(t *testing.T) {
	const lacked, call = `ASM(".word 0x0ab51533");`, `ASM("li a7, 214; ecall" : : : "a7");`
	for _, test := range []struct {
		scene    string
		exitCode int
		phrase   string
	}{
		{"HANDLE(stuck);" + lacked, 121, "clmul of Zbc"},
		{"HANDLE(busy);" + lacked, 124, "clmul of Zbc"},
		{"HANDLE(fail);" + lacked, 1, "clmul of Zbc"},
		{"HANDLE(crash);" + lacked, 122, "clmul of Zbc"},
		{"HANDLE(skip);" + lacked + "exit(3)", 3, "earlier, rank 0 met an illegal instruction (clmul of Zbc"},
		{"HANDLE(stuck);" + call, 121, "(ecall with a7 = 214) in main at machine.c:"},
		{"HANDLE(fail);" + call, 1, "(ecall with a7 = 214)"},
		{"exit(-sys_semihost(0x12, 0))", 1, "SYS_SYSTEM"},
	} {
		job := buildMachineScene(t, rv32Floats, test.scene)
		job.Limits.Instructions = 100_000
		runEverywhere(t, platform.NewChip(1), job).expect(t, test.exitCode, "", test.phrase)
	}
	run(t, platform.NewChip(1), buildMachineScene(t, rv32Floats, "HANDLE(succeed);"+lacked)).expectWarnings(t, "clmul of Zbc")
	if r := run(t, platform.NewChip(1), buildMachineScene(t, rv32Floats, "HANDLE(skip);"+call+"exit(3)")); strings.Contains(r.Report, "ecall") {
		t.Errorf("a call that the handler has served is in the report %q", r.Report)
	}
}

func TestRISCVWarnsOfWhatItLacks(t *testing.T) {
	const scene = `ASM("csrwi pmpcfg0, 0x1f; csrwi satp, 0; csrwi 0x7c1, 1; csrw pmpcfg0, %0; csrwi satp, 1" : : "r"(0x991f));` +
		"REGISTER(0x2000004) = 1; sys_semihost(4, 0x40000000); sys_semihost_read(0, (void *)0x10000000, 1); sys_semihost(0x99, 0);" +
		"for (int i = 0; i < 5000; i++) REGISTER(0x21000000) += 2; CHECK(REGISTER(0x21000000) == 10000)"
	r := runEverywhere(t, chipWithCLINT(), buildMachineScene(t, rv32Floats, scene))
	r.expect(t, 0, "")
	r.expectWarnings(t, "CSR 0x7c1", "PMP in main at machine.c:", "satp", "offset 0x4 of the CLINT", "address 0x40000000", "address 0x10000000", "call 0x99", "0x21000000, far past")
}
