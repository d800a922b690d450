package decode

import "testing"

func TestFirstMatchingRowWins(t *testing.T) {
	table := NewTable[string](0)
	for _, row := range [][2]string{{"00000000 0000 0001", "special"}, {"........ .... 0001", "general"}} {
		table.Add(Parse(row[0]), &row[1])
	}
	for word, want := range map[uint32]string{0x0001: "special", 0x0071: "general", 0x8001: "general"} {
		if got := table.Find(word); got == nil || *got != want {
			t.Errorf("%#x matches %v, want %s", word, got, want)
		}
	}
	if got := table.Find(2); got != nil {
		t.Errorf("2 matches %s", *got)
	}
}

func TestFieldsGatherTheirBits(t *testing.T) {
	branch := Signed("31=12|10:5 11=4:1|11")
	for word, want := range map[uint32]int64{0x80000000: -4096, 0x00000080: 2048, 0x7e000f00: 2046, 0x01fff07f: 0} {
		if got := branch.In(word); got != want {
			t.Errorf("%#x holds %d, want %d", word, got, want)
		}
	}
	if register := Unsigned("4=2:0").Plus(8); register.In(0x1c) != 15 {
		t.Errorf("got register %d, want 15", register.In(0x1c))
	}
}
