package bus

import (
	"testing"

	"github.com/coremesh/coremesh/translate/cpu"
)

func TestAWindowHoldsPlainAndSignExtendedAddresses(t *testing.T) {
	var b Bus[int, int]
	err := b.Add("a device", cpu.Range{Start: 0xf000_0000, End: 0xf000_0010}, 1, 0)
	if err != nil {
		t.Fatal(err)
	}
	for address, held := range map[uint64]bool{0xf000_0008: true, 0xffff_ffff_f000_0008: true, 0xf000_0009: false, 0x1_f000_0008: false} {
		if w := b.Find(address, 8); (w != nil) != held || held && w.Offset(address) != 8 {
			t.Errorf("%#x is in %v", address, w)
		}
	}
}
