// Package arena provides the cores' memory: one reservation of address space, of
// which the host commits a page when it is first touched. A slot's initial
// content is mapped copy-on-write from a template, so nothing is copied or
// cleared for each core.
package arena

import (
	"errors"
	"fmt"
	"os"

	"github.com/dustin/go-humanize"
	"golang.org/x/sys/unix"
)

// staggerPages keeps the slots' strides off a power of two, at which the cores'
// hot pages would all compete for the same sets of the host's TLB.
const staggerPages = 9

const largePage = 2 << 20

// maxSlotsWithLargePages holds because each then takes up to five of the host's mappings.
const maxSlotsWithLargePages = 10_000

// Arena is a row of equal slots.
type Arena struct {
	memory       []byte
	size, stride int
	chipSlots    int
	taken        int
	filled       int // the end of the content in a slot
	// template stays open if it can grow. Otherwise templateBytes is its size.
	template      *os.File
	templateBytes uint64
}

// New reserves count slots of size bytes, for a chip that has chipSlots in all its arenas.
func New(count, chipSlots, size int, content Content) (*Arena, error) {
	page := os.Getpagesize()
	a := &Arena{size: size, stride: ((size+page-1)/page + staggerPages | 1) * page, chipSlots: chipSlots, filled: content.Origin + content.length()}
	var err error
	a.memory, err = unix.Mmap(-1, 0, count*a.stride, unix.PROT_READ|unix.PROT_WRITE,
		unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
	if err != nil {
		return nil, fmt.Errorf("the host refuses %s of address space (%w): lower --mem, or raise `ulimit -v`",
			humanize.IBytes(uint64(count*a.stride)), err)
	}
	err = a.fill(content)
	if err != nil {
		a.Close()
		return nil, fmt.Errorf("cannot map the program into %d cores (%w): use fewer, or raise vm.max_map_count", count, err)
	}
	KeepPagesSmall(a.memory)
	return a, nil
}

// AllowLargePages lets the host use them for size bytes of each slot: half near the start, where the
// heap is, and half at the end, for mappings. They spare large arrays many faults and TLB
// misses, but a byte may then cost one.
func (a *Arena) AllowLargePages(size int) {
	if a.chipSlots > maxSlotsWithLargePages {
		return
	}
	half := (size/2/largePage + 1) * largePage
	for i := range a.slots() {
		slot := a.slot(i)
		zeroed := slot[min((a.filled/largePage+1)*largePage, len(slot)):]
		allowLargePages(zeroed[:min(half, len(zeroed))])
		allowLargePages(zeroed[max(len(zeroed)-half, 0)&^(largePage-1):])
	}
}

func (a *Arena) slots() int { return len(a.memory) / a.stride }

// Take returns the next slot.
func (a *Arena) Take() []byte {
	a.taken++
	return a.slot(a.taken - 1)
}

func (a *Arena) slot(i int) []byte { return a.memory[i*a.stride:][:a.size:a.size] }

// Close returns all slots to the host.
func (a *Arena) Close() error {
	err := unix.Munmap(a.memory)
	if a.template != nil {
		err = errors.Join(err, a.template.Close())
	}
	return err
}
