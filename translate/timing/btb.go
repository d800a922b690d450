package timing

import (
	"math/bits"

	"github.com/coremesh/coremesh/translate/ir"
)

// btb is a fully associative buffer of transfers, which replaces one at random.
type btb struct {
	entries int
	// sources holds the inverse of each entry's address, so that 0 is none.
	sources, targets table
	// places says, by the low bits of an address, which entry to look at. It spares a search, at the
	// price that two transfers with the same bits displace each other.
	places table
	random table
}

const btbPlaces = 8192

func newBTB(entries int, t *tables) btb {
	if entries == 0 {
		return btb{}
	}
	return btb{entries, t.add(entries, 4), t.add(entries, 4), t.add(btbPlaces, 1), t.add(1, 2)}
}

func (t btb) place(b *ir.Builder, pc ir.Value) ir.Cell {
	return t.places.at(with(b, ir.And, with(b, ir.ShiftRight, pc, 1), btbPlaces-1))
}

// entry returns the only one that may hold a transfer.
func (t btb) entry(b *ir.Builder, pc ir.Value) ir.Value { return b.LoadTable(ir.I32, t.place(b, pc)) }

// holds returns 1 or 0. A core without the buffer knows every transfer.
func (t btb) holds(b *ir.Builder, pc ir.Value) ir.Value {
	if t.entries == 0 {
		return word(1)
	}
	return flag(b, ir.Equal, b.LoadTable(ir.I32, t.sources.at(t.entry(b, pc))), with(b, ir.Xor, pc, -1))
}

// insert adds a transfer, and tells of the one that it displaces. A rival for its place gives up its own entry,
// so that a polling loop which has both draws no numbers, and can repeat itself.
func (t btb) insert(b *ir.Builder, pc ir.Value, displaced func(pc ir.Value)) {
	occupant := func() ir.Value { return with(b, ir.Xor, b.LoadTable(ir.I32, t.sources.at(t.entry(b, pc))), -1) }
	b.Scoped(func() {
		noRival := with(b, ir.And, b.Binary(ir.Xor, occupant(), pc), (btbPlaces-1)<<1)
		b.If(noRival, func() { b.StoreTable(t.place(b, pc), t.draw(b)) })
	})
	b.Scoped(func() { displaced(occupant()) })
	b.StoreTable(t.sources.at(t.entry(b, pc)), with(b, ir.Xor, pc, -1))
}

// draw steps a shift register with the polynomial x^16 + x^14 + x^13 + x^11 + 1, which starts at 1.
func (t btb) draw(b *ir.Builder) (entry ir.Value) {
	const taps, start = 0xb400, 1
	state := with(b, ir.Xor, b.LoadTable(ir.I32, t.random.only()), start)
	next := b.Binary(ir.Xor, with(b, ir.ShiftRight, state, 1), with(b, ir.Mul, with(b, ir.And, state, 1), taps))
	b.StoreTable(t.random.only(), with(b, ir.Xor, next, start))
	width := bits.Len(uint(t.entries - 1))
	return with(b, ir.ShiftRight, with(b, ir.Mul, with(b, ir.And, state, 1<<width-1), t.entries), width)
}
