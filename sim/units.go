package sim

import (
	"fmt"
	"math/big"
	"regexp"
	"strings"

	"github.com/dustin/go-humanize"
)

// Size is a number of bytes.
type Size uint64

const (
	KiB Size = 1 << (10 * (iota + 1))
	MiB
	GiB
	TiB
)

// String gives s exactly, in the largest unit that divides it, as in "256MiB".
func (s Size) String() string {
	units := []string{"B", "KiB", "MiB", "GiB", "TiB"}
	for s != 0 && s%KiB == 0 && len(units) > 1 {
		s, units = s/KiB, units[1:]
	}
	return fmt.Sprint(uint64(s), units[0])
}

// Rounded gives s roughly, as in "1.5 GiB".
func (s Size) Rounded() string { return humanize.IBytes(uint64(s)) }

// MarshalText implements encoding.TextMarshaler.
func (s Size) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads "64MiB", "64 MB", "64m" or a number of bytes. As is usual
// for memory, every unit is a power of 1024.
func (s *Size) UnmarshalText(text []byte) error {
	units := map[string]Size{"": 1, "b": 1}
	for prefix, size := range map[string]Size{"k": KiB, "m": MiB, "g": GiB, "t": TiB} {
		units[prefix], units[prefix+"b"], units[prefix+"ib"] = size, size, size
	}
	return parseQuantity(s, string(text), units, "a size, such as 64MiB")
}

// MarshalText implements encoding.TextMarshaler.
func (f Frequency) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText reads "1.5 GHz", "100mhz" or a large number of hertz.
func (f *Frequency) UnmarshalText(text []byte) error {
	units := map[string]Frequency{"": Hertz, "hz": Hertz}
	for prefix, rate := range map[string]Frequency{"k": Kilohertz, "m": Megahertz, "g": Gigahertz} {
		units[prefix], units[prefix+"hz"] = rate, rate
	}
	const leastBare = 10 * Kilohertz // below a watch crystal, above a clock in MHz
	err := parseQuantity(f, string(text), units, "a frequency, such as 100MHz")
	if parts := quantityPattern.FindSubmatch(text); parts != nil && len(parts[2]) == 0 && (err != nil || *f != 0 && *f < leastBare) {
		return fmt.Errorf(`%s needs a unit: write "%[1]sGHz", "%[1]sMHz" or "%[1]sHz"`, parts[1])
	}
	return err
}

// Address is a place on the bus.
type Address uint64

func (a Address) String() string { return fmt.Sprintf("%#x", uint64(a)) }

// MarshalText implements encoding.TextMarshaler.
func (a Address) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText reads "0x8000_0000" or a decimal number.
func (a *Address) UnmarshalText(text []byte) error {
	number, ok := ParseUnsigned(string(text))
	if !ok {
		return fmt.Errorf("%q is not an address, such as 0x80000000", text)
	}
	*a = Address(number)
	return nil
}

// ParseTime reads "2ms" or "1.5 s". It is no UnmarshalText, because files hold
// a Time as a plain number.
func ParseTime(text string) (Time, error) {
	units := map[string]Time{
		"ps": Picosecond, "ns": Nanosecond, "us": Microsecond, "µs": Microsecond,
		"ms": Millisecond, "s": Second, "m": 60 * Second, "h": 3600 * Second,
	}
	var t Time
	if text == "0" {
		return 0, nil
	}
	err := parseQuantity(&t, text, units, "a time, such as 2ms")
	return t, err
}

// Duration is a span of Time as a setting, which files hold with its unit.
type Duration Time

func (d Duration) String() string { return Time(d).String() }

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText is ParseTime.
func (d *Duration) UnmarshalText(text []byte) error {
	t, err := ParseTime(string(text))
	*d = Duration(t)
	return err
}

// quantityPattern bounds the digits, since big.Rat takes quadratic time for them.
var quantityPattern = regexp.MustCompile(`^\s*((?:\d{1,40}(?:\.\d{0,40})?|\.\d{1,40})(?:[eE][-+]?\d{1,2})?)\s*(\S*)\s*$`)

// parseQuantity reads a decimal number and a unit, in any letter case, and rounds down.
// It refuses a fraction of the smallest unit, which is more likely a slip than meant.
func parseQuantity[T ~int64 | ~uint64](result *T, text string, units map[string]T, wanted string) error {
	parts := quantityPattern.FindStringSubmatch(strings.Join(strings.Fields(text), " "))
	var unit T
	if parts != nil { // A text may have the Greek letter for the micro sign, which looks the same.
		unit = units[strings.ReplaceAll(strings.ToLower(parts[2]), "\u03bc", "µ")]
	}
	if unit == 0 {
		return fmt.Errorf("%.100q is not %s", text, wanted)
	}
	number, _ := new(big.Rat).SetString(parts[1])
	number.Mul(number, big.NewRat(int64(unit), 1))
	whole := new(big.Int).Quo(number.Num(), number.Denom())
	if !whole.IsInt64() {
		return fmt.Errorf("%q is too large for %s", text, wanted)
	}
	if !number.IsInt() && (whole.Sign() == 0 || unit == 1) {
		return fmt.Errorf("%q is not %s: give it a larger unit", text, wanted)
	}
	*result = T(whole.Int64())
	return nil
}

// ParseWhole reads 4096, 4_096, 0x1000 or 4.096e3. A leading zero means nothing.
func ParseWhole(text string) (number int64, ok bool) {
	value := parseNumber(text)
	number, accuracy := value.Int64()
	return number, accuracy == big.Exact && value.IsInt()
}

// ParseUnsigned is ParseWhole for a number from 0 that may have all of 64 bits.
func ParseUnsigned(text string) (number uint64, ok bool) {
	value := parseNumber(text)
	number, accuracy := value.Uint64()
	return number, accuracy == big.Exact && value.IsInt()
}

// parseNumber returns infinity for what is no number.
func parseNumber(text string) *big.Float {
	const longest = 100 // parsing takes quadratic time
	if len(text) <= longest {
		// At this precision no digit is rounded away.
		if value, _, err := big.ParseFloat(text, 0, 4*longest, big.ToNearestEven); err == nil {
			return value
		}
	}
	return new(big.Float).SetInf(false)
}
