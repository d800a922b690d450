package instrument

import (
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

// The rights to a page.
const (
	MayLoad = 1 << iota
	MayStore
)

const pageShift = 12

// Protection gives cpu.Protected for an access to a page that lacks the right. It reads a table with a byte
// for each page of the RAM, and a last one for all other addresses.
type Protection struct {
	ir.NoPass
	// RAM starts with a page.
	RAM cpu.Range
	// Offset is the table's distance from a State.
	Offset int64
}

// Cells returns the length of the table.
func (p Protection) Cells() uint64 { return (p.RAM.Size()+1<<pageShift-1)>>pageShift + 1 }

func (p Protection) Access(b *ir.Builder, m ir.Memory, store bool) {
	right := word(b, MayLoad)
	if store {
		right = word(b, MayStore)
	}
	b.Scoped(func() { // a unit with many accesses would run out of temporaries
		address := b.Binary(ir.Add, m.Base, word(b, uint64(m.Offset)))
		granted := b.Binary(ir.And, p.rights(b, address), right)
		if m.Size > 1 { // it may reach into the next page
			last := b.Binary(ir.Add, address, word(b, uint64(m.Size)-1))
			address, granted = b.Select(granted, last, address), b.Binary(ir.And, p.rights(b, last), granted)
		}
		b.TrapIf(b.Compare(ir.Equal, granted, word(b, 0)), cpu.Protected, address)
	})
}

func (p Protection) rights(b *ir.Builder, address ir.Value) ir.Value {
	page, outside := b.Binary(ir.ShiftRight, b.Binary(ir.Sub, address, word(b, p.RAM.Start)), word(b, pageShift)), word(b, p.Cells()-1)
	return b.LoadTable(b.Word(), ir.Cell{Index: b.Select(b.Compare(ir.Below, page, outside), page, outside), Offset: p.Offset, Size: 1})
}
