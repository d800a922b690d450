package platform_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/coremesh/coremesh/devices"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/translate/custom"
	"github.com/coremesh/coremesh/translate/ir"
)

// gadget has keys of many types.
type gadget struct {
	Address sim.Address `toml:"address" json:"address"`
	Width   int8        `toml:"width" json:"width,omitempty" comment:"in bytes"`
	Share   float64     `toml:"share" json:"share"`
	Mask    uint64      `toml:"mask" json:"mask"`
	Steps   []int       `toml:"steps" json:"steps"`
}

func (gadget) Kind() devices.Kind {
	return devices.Kind{Default: gadget{Address: 0xd000_0000, Width: 4, Steps: []int{1}}}
}

func (g gadget) Plan(int) (devices.Plan, *devices.KeyError) {
	if g.Width < 0 {
		return devices.Plan{}, devices.BadKey("width", "use 0 or more")
	}
	return devices.Plan{Windows: []devices.Window{{Name: "the gadget", Address: g.Address, Size: 4}}}, nil
}

// holder is a device with one key of any type.
type holder[T any] struct {
	Key T `toml:"key" json:"key"`
}

func (holder[T]) Kind() devices.Kind                         { return devices.Kind{} }
func (holder[T]) Plan(int) (devices.Plan, *devices.KeyError) { return devices.Plan{}, nil }

func incrementBy(step int64) custom.Instruction {
	return custom.Instruction{
		Name: "my.inc", Patterns: map[string]string{"rv32": "0000000 00000 sssss 000 ddddd 0001011"}, Cost: custom.Cost{Cycles: 1},
		Meaning: func(b *custom.Builder) { b.Write('d', b.Binary(ir.Add, b.Read('s'), b.Const(step))) },
	}
}

// largest adds 16 words to d, and is as long as a meaning may be.
func largest() custom.Instruction {
	return custom.Instruction{
		Name: "largest", Patterns: map[string]string{"rv32": "0000000 00000 sssss 001 ddddd 0001011"}, Cost: custom.Cost{Cycles: 255},
		Meaning: func(b *custom.Builder) {
			sum := b.Read('d')
			for i := range int64(16) {
				sum = b.Binary(ir.Add, sum, b.Load(ir.I32, ir.Memory{Base: b.Binary(ir.Add, b.Read('s'), b.Const(4*i+4)), Offset: -4, Size: 4}))
			}
			for range 14 {
				sum = b.Apply(ir.ByteSwap, ir.I32, sum)
			}
			b.Write('d', sum)
		},
	}
}

func extended(t *testing.T, parts ...platform.Extension) platform.Extensions {
	t.Helper()
	extensions, err := platform.Extend(parts...)
	if err != nil {
		t.Fatal(err)
	}
	return extensions
}

func TestAnExtensionsKeysAreCheckedAsAnyOthers(t *testing.T) {
	extensions := extended(t, platform.DeviceList[gadget]("gadget"), platform.Instruction(incrementBy(1)))
	for setting, want := range map[string]string{
		"gadget.width=-1":                  "--set: gadget.0.width: use 0 or more",
		"gadget.width=200":                 "at most 8 bits",
		"gadget.mask=-1":                   "not a whole number from 0",
		"gadget.share=nan":                 "is not a number",
		"gadget.depth=1":                   "gadget.0.depth: unknown key: use address, width,",
		"gadget.1.width=1":                 "gadget.1.address: the gadget",
		"gadget.address=0xf0000000":        "--set: gadget.0.address: the gadget",
		"digest=1":                         ", gadget, instructions",
		"instructions.my_inc.cycles=0":     "--set: instructions.my_inc.cycles: an instruction cannot take 0",
		"instructions.my_inc.latency=1000": "use 0 to 255",
	} {
		if _, err := describe(extensions, 1, setting); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got the error %v, want %q", setting, err, want)
		}
	}
	if !slices.ContainsFunc(extensions.Keys(), func(k platform.Key) bool { return k.Name == "gadget.width" && k.Comment == "in bytes" }) {
		t.Error("the catalogue lacks gadget.width")
	}
}

func TestAnExtensionsKeysSurviveFilesAndJSON(t *testing.T) {
	extensions := extended(t, platform.Device[holder[bool]]("one"), platform.DeviceList[gadget]("gadget"), platform.Instruction(incrementBy(1)))
	for _, settings := range [][]string{
		{"gadget=[]", "one.key=true"},
		{"gadget.1.address=0xd1000000", "gadget.width=0", "gadget.0.share=0.25", "gadget.steps=[2,3]", "instructions.my_inc.cycles=9"},
	} {
		chip, err := describe(extensions, 1, settings...)
		if err != nil {
			t.Fatal(err)
		}
		var printed strings.Builder
		chip.WriteTo(&printed)
		path, d := filepath.Join(t.TempDir(), "chip.toml"), extensions.NewDescription(1)
		os.WriteFile(path, []byte(printed.String()), 0o666)
		if err := d.ReadFile(path); err != nil {
			t.Fatal(err)
		}
		fromFile, _ := d.Chip()
		text, _ := json.Marshal(chip)
		decoded, err := extensions.DecodeChip(text)
		var stored platform.Chip
		json.Unmarshal(text, &stored)
		for _, other := range []platform.Chip{fromFile, decoded, stored} {
			if err != nil || !reflect.DeepEqual(other.Own.Settings(), chip.Own.Settings()) || len(other.Own.Settings()) == 0 {
				t.Errorf("%v became %v (%v)", chip.Own.Settings(), other.Own.Settings(), err)
			}
		}
		if _, err := platform.Run(t.Context(), stored, platform.Job{}); err == nil || !strings.Contains(err.Error(), "DecodeChip") {
			t.Errorf("a stored chip ran, with the error %v", err)
		}
	}
}

func header(text string) fs.FS { return fstest.MapFS{"guest/include/mine.h": {Data: []byte(text)}} }

func TestAChipTellsChangedExtensionsApart(t *testing.T) {
	first := extended(t, platform.Instruction(incrementBy(1)), platform.GuestCode(header("a")))
	text, _ := json.Marshal(first.NewChip(1))
	for i, other := range []platform.Extensions{
		extended(t, platform.Instruction(incrementBy(1)), platform.GuestCode(header("a"))),
		extended(t, platform.Instruction(incrementBy(2)), platform.GuestCode(header("a"))),
		extended(t, platform.Instruction(incrementBy(1)), platform.GuestCode(header("b"))),
		{},
	} {
		if _, err := other.DecodeChip(text); (err == nil) != (i == 0) {
			t.Errorf("extensions %d: got the error %v", i, err)
		}
	}
}

func TestABadExtensionIsRefused(t *testing.T) {
	type untagged struct {
		Lanes int `toml:"lanes"`
	}
	changed := func(change func(*custom.Instruction)) platform.Extension {
		in := incrementBy(1)
		change(&in)
		return platform.Instruction(in)
	}
	for want, parts := range map[string][]platform.Extension{
		"key noc, which is taken":     {platform.Device[gadget]("noc")},
		"key a, which is taken":       {platform.Device[gadget]("a"), platform.DeviceList[gadget]("a")},
		`the key "My-Gadget"`:         {platform.Device[gadget]("My-Gadget")},
		"make them a struct":          {platform.Device[*gadget]("a")},
		"field Lanes of a.key is no":  {platform.Device[holder[untagged]]("a")},
		"a.key cannot have the type":  {platform.Device[holder[func()]]("a")},
		"no folder named guest":       {platform.GuestCode(fstest.MapFS{})},
		"a guest/include/mine.h too":  {platform.GuestCode(header("a")), platform.GuestCode(header("b"))},
		"my.inc and my_inc":           {platform.Instruction(incrementBy(1)), changed(func(in *custom.Instruction) { in.Name = "my_inc" })},
		"my.inc has no meaning":       {changed(func(in *custom.Instruction) { in.Meaning = nil })},
		"cannot take 0 cycles":        {changed(func(in *custom.Instruction) { in.Cost.Cycles = 0 })},
		`instruction set "x86": use `: {changed(func(in *custom.Instruction) { in.Patterns["x86"] = "" })},
	} {
		if _, err := platform.Extend(parts...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want %q", err, want)
		}
	}
}

func TestACustomInstructionTakesItsCostUnderEveryModel(t *testing.T) {
	extensions := extended(t, platform.Instruction(incrementBy(3)), platform.Instruction(largest()))
	job := platform.Job{Program: build(t, "custom.c")}
	for _, model := range platform.Models() {
		chip, err := describe(extensions, 1, "cores.model="+model, "instructions.my_inc.cycles=4", "instructions.my_inc.latency=20")
		if err != nil {
			t.Fatal(err)
		}
		r := runEverywhere(t, chip, job)
		r.expect(t, 0, "3000 9000\n")
		want := map[string]sim.Time{"independent": 4, "chain": 20, "largest": 255}
		if model == platform.IdealModel {
			want["chain"] = 4
		}
		for _, region := range r.Regions {
			// The loop adds less than a cycle to each of the thousand.
			if cycles := region.Time / 1000 / sim.Nanosecond; cycles != want[region.Name] {
				t.Errorf("%s, %s: %v, or %d cycles each", model, region.Name, region.Time, cycles)
			}
			delete(want, region.Name)
		}
		if len(want) > 0 {
			t.Errorf("%s: no regions %v", model, want)
		}
	}
}
