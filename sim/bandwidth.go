package sim

import (
	"fmt"
	"math/bits"
	"regexp"
)

// Bandwidth is a rate in bytes a second.
type Bandwidth uint64

const (
	MBPerSecond Bandwidth = 1e6
	GBPerSecond           = 1000 * MBPerSecond
	TBPerSecond           = 1000 * GBPerSecond
)

// String gives b exactly, as in "12.8GB/s".
func (b Bandwidth) String() string { return scaled(uint64(b), "B/s", "kB/s", "MB/s", "GB/s", "TB/s") }

// MarshalText implements encoding.TextMarshaler.
func (b Bandwidth) MarshalText() ([]byte, error) { return []byte(b.String()), nil }

// UnmarshalText reads "12.8GB/s", "4 GiB/s", "100 Gbit/s" or a number of bytes a second. As is usual for rates, a GB is 10⁹ bytes.
func (b *Bandwidth) UnmarshalText(text []byte) error {
	if parts := regexp.MustCompile(`([KMGT]i?)b(/s|ps)\s*$`).FindSubmatch(text); parts != nil {
		return fmt.Errorf("%.100q may be bits or bytes: write %sbit/s or %[2]sB/s", text, parts[1])
	}
	units := map[string]Bandwidth{"": 1, "b/s": 1}
	decimal, binary := Bandwidth(1), Bandwidth(1)
	for _, prefix := range []string{"k", "m", "g", "t"} {
		decimal, binary = 1000*decimal, 1024*binary
		units[prefix+"b/s"], units[prefix+"ib/s"] = decimal, binary
		units[prefix+"bit/s"], units[prefix+"ibit/s"] = decimal/8, binary/8
	}
	return parseQuantity(b, string(text), units, "a bandwidth, such as 12.8GB/s")
}

// Time returns how long some bytes take, rounded up. It must not be far past Horizon.
func (b Bandwidth) Time(bytes uint64) Time {
	high, low := bits.Mul64(bytes, uint64(Second))
	picoseconds, rest := bits.Div64(high, low, uint64(b))
	return Time(picoseconds + min(rest, 1))
}
