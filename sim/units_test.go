package sim

import (
	"fmt"
	"strings"
	"testing"
)

func TestBandwidth(t *testing.T) {
	for text, want := range map[string]Bandwidth{"12.8GB/s": 12_800_000_000, "1 mib/s": 1 << 20, "4e9": 4 * GBPerSecond, "8 Gbit/s": GBPerSecond, "8Gb/s": 0, "4GB": 0, "-1GB/s": 0} {
		var got Bandwidth
		err := got.UnmarshalText([]byte(text))
		if got != want || (err != nil) != (want == 0) {
			t.Errorf("%q gives %v and %v, want %v", text, got, err, want)
		}
	}
	if got := (3 * GBPerSecond).Time(1); got != 334 {
		t.Errorf("a byte at 3GB/s takes %v, want it rounded up", got)
	}
}

func TestClockRoundsOnceAndInverts(t *testing.T) {
	if got := NewClock(3 * Gigahertz).Time(3_000_000_000_001); got != 1000*Second+333 {
		t.Errorf("1000 s and one cycle at 3 GHz are %v", got)
	}
	for _, f := range []Frequency{1, 7, 100 * Megahertz, 333 * Megahertz, MaxFrequency - 1, MaxFrequency} {
		clock := NewClock(f)
		for _, at := range []Time{1, 999, 10_000, 10_001, Second, Horizon + 1} {
			if cycles := clock.Cycles(at); clock.Time(cycles) < at || clock.Time(cycles-1) >= at {
				t.Errorf("at %v, cycle %d is not the first from %v", f, cycles, at)
			}
		}
	}
}

func TestQuantitiesPrintExactly(t *testing.T) {
	for want, value := range map[string]fmt.Stringer{
		"0ps": Time(0), "100ns": 100 * Nanosecond, "1.05ms": 1050 * Microsecond, "2000s": 2000 * Second,
		"1.001GHz": 1001 * Megahertz, "256MiB": 256 * MiB, "1025B": KiB + 1, "0B": Size(0),
	} {
		if got := value.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestQuantitiesParse(t *testing.T) {
	for text, want := range map[string]Size{"64 MB": 64 * MiB, "64m": 64 * MiB, "1.5GiB": 1536 * MiB, "4096": 4 * KiB} {
		var got Size
		if err := got.UnmarshalText([]byte(text)); err != nil || got != want {
			t.Errorf("%q is %v (%v), want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "-1M", "1X", "M", "1.2.3", "99999999999T"} {
		if err := new(Size).UnmarshalText([]byte(text)); err == nil {
			t.Errorf("%q passes for a size", text)
		}
	}
	var f Frequency
	if err := f.UnmarshalText([]byte("1.1 ghz")); err != nil || f != 1100*Megahertz {
		t.Errorf("1.1 ghz is %v (%v)", f, err)
	}
	if got, err := ParseTime("0.3ms"); err != nil || got != 300*Microsecond {
		t.Errorf("0.3ms is %v (%v)", got, err)
	}
	if _, err := ParseTime("5"); err == nil {
		t.Error("a time needs a unit")
	}
}

func TestTypedValuesMeanWhatTheySay(t *testing.T) {
	var address Address
	if err := address.UnmarshalText([]byte("016")); err != nil || address != 16 {
		t.Errorf("016 is %v (%v)", address, err)
	}
	for _, text := range []string{"1.5", "2", "2400", "0.5", "1.5Hz"} {
		if err := new(Frequency).UnmarshalText([]byte(text)); err == nil || !strings.Contains(err.Error(), "unit") {
			t.Errorf("the frequency %s: %v", text, err)
		}
	}
	for text, want := range map[string]Frequency{"32768": 32768, "1.5e9": 1500 * Megahertz, "2Hz": 2, "1e3 MHz": Gigahertz} {
		var got Frequency
		if err := got.UnmarshalText([]byte(text)); err != nil || got != want {
			t.Errorf("%q is %v (%v), want %v", text, got, err, want)
		}
	}
	if err := new(Size).UnmarshalText([]byte("1.5")); err == nil {
		t.Error("1.5 passes for a size")
	}
	if got, err := ParseTime("0.0001ns"); err == nil {
		t.Errorf("a tenth of a picosecond is %v, which sets no limit", got)
	}
	for _, text := range []string{"1.5", "1.00000000000000000000001", "inf", "1e999999999", ""} {
		if got, ok := ParseWhole(text); ok {
			t.Errorf("%q passes for %d", text, got)
		}
	}
}
