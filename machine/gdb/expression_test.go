package gdb

import (
	"math/rand/v2"
	"testing"
)

type countingCore struct{}

func (countingCore) register(number uint64) (uint64, bool) { return 10 * number, number < 32 }

func (countingCore) load(address uint64, size int) (uint64, bool) {
	return address + uint64(size), address != 0
}

func TestExpressions(t *testing.T) {
	const fails = 999
	for code, want := range map[string]int64{
		"\x22\x07\x22\x09\x03\x27":                         -2, // 7 - 9
		"\x22\xf9\x16\x08\x22\x02\x05\x27":                 -3, // -7 / 2
		"\x22\xf9\x16\x08\x22\x02\x07\x27":                 -1, // -7 % 2
		"\x22\xf8\x16\x08\x22\x01\x0a\x27":                 -4, // -8 >> 1
		"\x22\xff\x16\x08\x22\x01\x14\x27":                 1,  // -1 < 1
		"\x22\xff\x16\x08\x22\x01\x15\x27":                 0,  // the same, unsigned
		"\x23\x12\x34\x2a\x08\x27":                         0x34,
		"\x26\x00\x03\x18\x27":                             32, // 2 bytes at register 3
		"\x22\x01\x22\x05\x2b\x03\x27":                     4,  // swap
		"\x22\x01\x22\x02\x22\x04\x33\x03\x03\x27":         5,  // 4 - (1 - 2)
		"\x22\x09\x22\x02\x32\x01\x27":                     9,  // pick
		"\x22\x01\x20\x00\x08\x22\x05\x27\x22\x06\x27":     6,
		"\x22\x01\x0e\x20\x00\x09\x22\x05\x27\x22\x06\x27": 5,
		"\x22\x01\x22\x00\x06\x27":                         fails, "\x22\x00\x17\x27": fails, "\x26\x01\x00\x27": fails,
		"\x21\x00\x00": fails, "\x27": fails, "\x22\x01": fails, "\x22\x01\x32\x01\x27": fails, "\x22\x01\x28\x01\x27": fails,
	} {
		if got, ok := expression(code).evaluate(countingCore{}); ok != (want != fails) || ok && int64(got) != want {
			t.Errorf("%x gives %d, %v; want %d", code, int64(got), ok, want)
		}
	}
}

func TestRandomExpressionsEnd(t *testing.T) {
	random, valid := rand.New(rand.NewPCG(3, 4)), 0
	for range 50_000 {
		code := expression{0x22, 1, 0x22, 0, 0x22, 0xff}
		for range random.IntN(6) {
			code = append(code, byte(random.IntN(0x35)))
		}
		if _, ok := append(code, 0x27).evaluate(countingCore{}); ok {
			valid++
		}
	}
	if valid < 10_000 {
		t.Errorf("only %d are valid", valid)
	}
}
