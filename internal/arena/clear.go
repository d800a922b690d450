package arena

import (
	"bytes"
	"os"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Clear zeroes some bytes of a slot, and gives the whole pages among them back to the host.
func Clear(memory []byte) { clearWith(remap, memory) }

// Discard is a quicker Clear for bytes that lie past the slot's Content.
func Discard(memory []byte) { clearWith(dropPages, memory) }

func clearWith(release func(pages []byte) error, memory []byte) {
	head, pages, tail := split(memory)
	Zero(head)
	Zero(tail)
	if len(pages) == 0 {
		return
	}
	err := release(pages)
	if err != nil { // as for pages that are locked
		Zero(pages)
	}
}

// split returns the host's whole pages among some bytes, and what lies before and after them.
func split(memory []byte) (head, pages, tail []byte) {
	page := os.Getpagesize()
	start := min(int(-uintptr(unsafe.Pointer(unsafe.SliceData(memory))))&(page-1), len(memory))
	end := start + (len(memory)-start)&^(page-1)
	return memory[:start], memory[start:end], memory[end:]
}

func remap(pages []byte) error {
	_, err := unix.MmapPtr(-1, 0, unsafe.Pointer(&pages[0]), uintptr(len(pages)),
		unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE|unix.MAP_FIXED)
	KeepPagesSmall(pages)
	return err
}

// IsZero reports whether all bytes are.
func IsZero(memory []byte) bool { return bytes.Count(memory, []byte{0}) == len(memory) }

// Zero is the built-in clear, but does not make the host commit the pages that are zero already.
func Zero(memory []byte) {
	for page := range slices.Chunk(memory, os.Getpagesize()) {
		if !IsZero(page) {
			clear(page)
		}
	}
}
