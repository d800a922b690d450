package platform_test

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/devices/shared"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/sim"
)

func readText(t *testing.T, text string) (platform.Chip, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "chip.toml")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return platform.ReadFile(path)
}

func sample(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func sampleChip() platform.Chip {
	chip := platform.NewChip(1)
	chip.Cores = []platform.CoreGroup{
		{Count: 1, Clock: 1500 * sim.Megahertz, RAM: 64 * sim.MiB},
		{Count: 8, ISA: "rv32", Clock: 100 * sim.Megahertz, Program: "hello",
			Args: []string{"two words", "3"}, Cycles: map[string]int{"load": 2, "taken_branch": 3}},
	}
	chip.NoC.Topology, chip.NoC.LinkWidth = "torus", 64
	chip.MPIP.InboxBytes, chip.MPIP.Unbuffered = 4*sim.KiB, true
	chip.Collectives = map[string]string{"allreduce": "ring"}
	chip.Shared = []shared.Config{{Address: 0xD000_0000, Size: sim.MiB, Home: 4}}
	return chip
}

func TestFilesAsPeopleWriteThem(t *testing.T) {
	text := sample(t, "testdata/chip.toml")
	for _, change := range [][]string{
		{}, {"# A host", "\ufeff# A host"}, {"\n", "\r\n"}, {"format = 1\n", ""}, {"count = 1\n", ""},
		{"64MiB", "64 MB"}, {"64MiB", "64M"}, {"64MiB", "64mib"}, {`"64MiB"`, "0x400_0000"}, {"1.5GHz", "1.5 GHz"},
		{`"1.5GHz"`, "1.5e9"}, {"100MHz", "100m"}, {"0xD0000000", `"0XD000_0000"`}, {"= 64", `= "64"`}, {"true", `"TRUE"`},
		{"[noc]", "[NoC]", "link_width", "Link_Width", "load", "LOAD"}, {`"3"`, "3"},
		{"[cores.cycles]\nload = 2\ntaken_branch = 3", "cycles = { load = 2, taken_branch = 3 }"},
	} {
		if chip, err := readText(t, strings.NewReplacer(change...).Replace(text)); err != nil || !reflect.DeepEqual(chip, sampleChip()) {
			t.Errorf("%q gives %+v, %v", change, chip, err)
		}
	}
}

func TestNamesMayHaveAnyLetterCase(t *testing.T) {
	text := sample(t, "testdata/chip.toml")
	text = strings.NewReplacer(`program = "hello"`, "", "rv32", "RV32", "torus", "Torus", `"ring"`, `"RING"`).Replace(text)
	chip, err := readText(t, text)
	if err != nil {
		t.Fatal(err)
	}
	if r, err := platform.Run(t.Context(), chip, newJob(new(strings.Builder))); err != nil || r.Network.Columns != 3 {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestOnlyProgramsAndArgumentsKeepTheirSpelling(t *testing.T) {
	chip, err := readText(t, "[[cores]]\nprogram = 'Solver'\nargs = ['A ']\nclock = '1\u00a0GHz'\n[noc]\ntopology = 'TORUS '\n[[shared]]\nhome = 0")
	want := platform.NewChip(1)
	want.Cores[0].Program, want.Cores[0].Args, want.NoC.Topology = "Solver", []string{"A "}, "torus"
	if err != nil || !reflect.DeepEqual(chip, want) {
		t.Errorf("got %+v, %v", chip, err)
	}
}

func TestAProgramsNeedsNameTheirKey(t *testing.T) {
	chip := platform.NewChip(1)
	for key, group := range map[string]platform.CoreGroup{
		"cores.0.ram: ":     {Count: 1, RAM: 16 * sim.KiB},
		"cores.0.stack: ":   {Count: 1, Stack: 64 * sim.MiB},
		"cores.0.program: ": {Count: 1, Program: "missing.elf"},
	} {
		chip.Cores[0] = group
		job := platform.Job{Program: build(t, "spins.c")}
		if _, err := platform.Run(t.Context(), chip, job); err == nil || !strings.HasPrefix(err.Error(), key) {
			t.Errorf("got %v, want %q", err, key)
		}
	}
}

func TestAPrintedFileReadsBack(t *testing.T) {
	board, err := platform.ReadFile("testdata/firmware/board.toml")
	if err != nil {
		t.Fatal(err)
	}
	bare := platform.NewChip(2)
	bare.Shared, bare.NoC.Tiles, bare.Cores[0].Args = []shared.Config{}, []int{1, 0}, []string{}
	for _, chip := range []platform.Chip{platform.NewChip(7), sampleChip(), board, bare} {
		var text strings.Builder
		if _, err := chip.WriteTo(&text); err != nil {
			t.Fatal(err)
		}
		if read, err := readText(t, text.String()); err != nil || !reflect.DeepEqual(read, chip) {
			t.Errorf("%+v reads back as %+v, %v", chip, read, err)
		}
	}
	var text strings.Builder
	if _, err := platform.NewChip(1).WriteTo(&text); err != nil {
		t.Fatal(err)
	}
	_, comments, _ := strings.Cut(text.String(), "# A group of cores can also have these.")
	uncommented := regexp.MustCompile(`(?m)^# (\[|\w+ = )`).ReplaceAllString(comments, "$1")
	if chip, err := readText(t, uncommented); err != nil || len(chip.Constants) != 1 || !filepath.IsAbs(chip.Cores[0].Program) {
		t.Errorf("the keys in comments give %+v, %v", chip, err)
	}
}

func TestMistakesNameTheLineAndTheCure(t *testing.T) {
	const ram = "[[cores.memory]]\nkind = 'ram'\n"
	for text, want := range map[string]string{
		"[noc]\n\nwidth = 3":                        ":3: noc.width: unknown key: use topology, model,",
		"[[core]]":                                  ":1: core: unknown key: use cores, noc,",
		"[[noc]]":                                   ":1: noc: is one table",
		"cores = 4":                                 ":1: cores: takes a list",
		"[noc]\nmodel = “flit”":                     ":2: this is not TOML (it has '“' where",
		"format = 2":                                ":1: format: this coremesh reads format 1",
		"[[cores]]\nram = 64MB":                     `:2: this is not TOML`,
		"[noc]\nrows = 1\nrows = 2":                 ":3: this is not TOML",
		"[[cores]]\r\n[[cores]]\r\nram = '2T'":      ":3: cores.1.ram: a core cannot have 2TiB of RAM: use 8KiB to 1TiB",
		"[[cores]]\nram = 0":                        ":2: cores.0.ram: a core cannot have 0B",
		"[[cores]]\nram = -1":                       ":2: cores.0.ram: \"-1\" is not a size",
		"[[cores]]\nclock = '1,5 GHz'":              ":2: cores.0.clock: \"1,5 GHz\" is not a frequency",
		"[[cores]]\ncount = 1.5":                    ":2: cores.0.count: \"1.5\" is not a whole number",
		"[[cores]]\ncount = 1_000_000":              ":2: cores.0.count: cannot run 1000000 cores: use 1 to 262144",
		"[[cores]]\ncount = [1]":                    ":2: cores.0.count: takes one value",
		"[[cores]]\n[cores.cycles]\nlode = 2":       ":3: cores.0.cycles.lode: unknown class of instruction: use alu,",
		"[[cores]]\nboot = 'dos'":                   ":2: cores.0.boot: unknown way to boot",
		"[noc]\nlink_width = 12":                    ":2: noc.link_width: the network's link_width is 12 bits: use a multiple of 8",
		"[mpip]\ninbox_bytes = '2G'":                ":2: mpip.inbox_bytes: an inbox cannot hold 2GiB: use at most 1GiB",
		"[collectives]\nBcast = 'shout'":            ":2: collectives.bcast: bcast has no algorithm",
		"[[shared]]\nsize = 0":                      ":2: shared.0.size: shared memory at 0xf8000000 cannot have 0B: use 1B to 128MiB",
		"[[shared]]\nsize = '1T'":                   ":2: shared.0.size: shared memory at 0xf8000000 cannot have 1TiB",
		"[[shared]]\nhome = 1":                      ":2: shared.0.home: there is no rank 1: use 0 to 0",
		"[[uart]]\nmodel = 'z80'":                   ":2: uart.0.model: unknown UART \"z80\": use cmsdk,",
		"[[uart]]\naddress = 0xF0000004":            ":2: uart.0.address: the UART at 0xf0000004 to 0xf000000b overlaps MPIP",
		"[[uart]]\naddress = 0x100000000":           ":2: uart.0.address: the UART cannot be at 0x100000000",
		"[[constant]]\nvalue = 0x100000000":         ":2: constant.0.value: \"0x100000000\" is not a whole number from 0, of at most 32 bits",
		strings.Repeat("[[exit]]\n", 65):            ":65: exit.64: 65 entries are too many: list at most 64",
		strings.Repeat("# comment\n", 500_000):      "give one of at most 4MiB",
		"[[cores]]\n" + ram + "size = '2G'":         ":4: cores.0.memory.0.size: a core cannot have 2GiB more",
		"[[cores]]\n[[cores.memory]]\nkind = 'rom'": ":3: cores.0.memory.0.kind: unknown kind of memory",

		"[[cores]]\n" + ram + "size = '4K'\n" + ram + "address = 0xfff\nsize = 1": ":7: cores.0.memory.1.address: " +
			"ram at 0xfff to 0xfff overlaps ram at 0x0 to 0xfff: move or shrink one of them",
	} {
		if _, err := readText(t, text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%.60q gives %v, want %q", text, err, want)
		}
	}
}
