package platform_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/platform"
)

const cortexM7 = "-mcpu=cortex-m7 -mfloat-abi=hard "

func buildForARM(t *testing.T, flags string, more ...string) platform.Job {
	t.Helper()
	path := filepath.Join(t.TempDir(), "firmware.elf")
	compiler := exec.Command("arm-none-eabi-gcc", append(strings.Fields(flags+" -O2 -g -o "+path), more...)...)
	compiler.Dir = "testdata/cortexm"
	if output, err := compiler.CombinedOutput(); err != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
	return platform.Job{Program: path}
}

func TestCortexMFirmware(t *testing.T) {
	for _, test := range []struct {
		scene    string
		exitCode int
		printed  string
		phrases  []string
	}{
		{"cycles()", 0, "", nil},
		{"priorities()", 0, "1(F)PF2P3FP()FP", nil},
		{"timer()", 0, "", nil},
		{"tasks()", 0, "served", nil},
		{"faults()", 0, "", nil},
		{"restarts()", 0, "start start start ", nil},
		{`ASM("wfi")`, 121, "", []string{"waits for an interrupt in reset at board.c:"}},
		{"vectors[HARD_FAULT] = stuck, REGISTER(0x40000000) = 1", 121, "", []string{"itself in stuck", "wrote to address 0x40000000"}},
		{"SET(control, 1); ICSR", 122, "", []string{"read address 0xe000ed04"}},
		{`ASM(".inst.w 0xe8d00faf")`, 122, "", []string{"load-acquire", "at 0x800", "-mcpu=cortex-m7"}},
		{`ASM(".inst.w 0xee700b00")`, 122, "", []string{"d16 to d31", "-mfpu=fpv5-d16"}},
	} {
		t.Run(test.scene, func(t *testing.T) {
			job := buildForARM(t, cortexM7+"-nostdlib -ffreestanding -T board.ld board.c", "-DSCENE="+test.scene)
			runEverywhere(t, platform.NewChip(1), job).expect(t, test.exitCode, test.printed, test.phrases...)
		})
	}
}

func TestCortexMWithPicolibc(t *testing.T) {
	const hosted = "--specs=picolibc.specs --oslib=semihost --crt0=semihost ../firmware/hosted.c"
	for _, processor := range []string{cortexM7, "-mcpu=cortex-m0 "} {
		job := buildForARM(t, processor+hosted)
		job.Args, job.IO.Root = []string{"word"}, t.TempDir()
		runEverywhere(t, platform.NewChip(1), job).expect(t, 7, "42 word two 0 1 i 1577836800\n")
	}
	run(t, platform.NewChip(1), buildForARM(t, "-mcpu=arm7tdmi "+hosted)).expect(t, 122, "", "ARM code", "-mthumb")
}
