package image

import (
	"debug/elf"
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/coremesh/coremesh/blockcache"
	"github.com/coremesh/coremesh/translate/cpu"
)

// DeviceBase is where RAM must end: the addresses from here up belong to devices.
const DeviceBase = 0xC000_0000

const (
	guestPage = 4 << 10
	// topStack is kept from the heap when the stack lies at the top of RAM.
	topStack = 8 << 20
)

// Plan places an Image in a RAM of some size.
type Plan struct {
	// Layout holds all that the guest may read and write.
	cpu.Layout
	Stack, Heap cpu.Range
	// Code is the executable bytes, as loaded.
	Code []blockcache.Segment
	// Trusted is Layout without the right to write to Code. The two differ only
	// in a program whose code is writable, which may execute all that it may write.
	Trusted cpu.Layout
}

// Plan lays the image out in ram bytes from its lowest address.
func (im *Image) Plan(ram uint64) (Plan, error) {
	var p Plan
	start, end := im.Segments[0].Start&^(guestPage-1), im.Segments[len(im.Segments)-1].End
	if end > DeviceBase {
		return p, fmt.Errorf("%s reaches past %#x, where devices begin: make it smaller, or link it lower", im.Name, uint64(DeviceBase))
	}
	if ram > DeviceBase-start {
		return p, fmt.Errorf("%s of RAM from %#x would reach the devices at %#x: lower --mem to %d bytes or less",
			humanize.IBytes(ram), start, uint64(DeviceBase), DeviceBase-start)
	}
	heapStart := (end + guestPage - 1) &^ (guestPage - 1)
	if need := heapStart + guestPage - start; need > ram {
		return p, fmt.Errorf("%s does not fit in %s of RAM: raise --mem to %dMiB or more",
			im.Name, humanize.IBytes(ram), (need+humanize.MiByte-1)/humanize.MiByte)
	}
	p.Readable = cpu.Range{Start: start, End: start + ram}
	p.Writable = cpu.Range{Start: end, End: p.Readable.End}
	p.Heap = cpu.Range{Start: heapStart, End: p.Readable.End}
	for _, segment := range im.Segments {
		if segment.Writable {
			p.Writable.Start = min(p.Writable.Start, segment.Start)
		}
	}
	p.placeStack(im.StackTop)
	p.Code, p.Trusted = im.code(), p.Layout
	for _, code := range p.Code {
		p.Trusted.Writable.Start = max(p.Trusted.Writable.Start, code.Address+uint64(len(code.Bytes)))
	}
	return p, nil
}

// placeStack ends the stack at top if that lies in writable RAM, else at the end of RAM.
func (p *Plan) placeStack(top uint64) {
	if top <= p.Writable.Start || top > p.Writable.End {
		top = p.Writable.End
	}
	p.Stack = cpu.Range{Start: p.Writable.Start, End: top}
	if top > p.Heap.Start {
		p.Heap.End = top - min(topStack, (top-p.Heap.Start)/2)
	}
}

// code returns the executable segments. Of a writable one, which holds data too,
// it takes only the executable sections, if the file lists any.
func (im *Image) code() []blockcache.Segment {
	var code []blockcache.Segment
	for _, segment := range im.Segments {
		if !segment.Executable || len(segment.Bytes) == 0 {
			continue
		}
		span := cpu.Range{Start: segment.Start, End: segment.Start + uint64(len(segment.Bytes))}
		if segment.Writable {
			span = im.executableSections(span)
		}
		code = append(code, blockcache.Segment{
			Address: span.Start,
			Bytes:   segment.Bytes[span.Start-segment.Start:][:span.Size()],
		})
	}
	return code
}

// executableSections narrows span to the executable sections in it.
func (im *Image) executableSections(span cpu.Range) cpu.Range {
	found := cpu.Range{Start: span.End, End: span.Start}
	for _, section := range im.File.Sections {
		if section.Flags&elf.SHF_EXECINSTR != 0 && span.Holds(section.Addr, section.Size) {
			found.Start = min(found.Start, section.Addr)
			found.End = max(found.End, section.Addr+section.Size)
		}
	}
	if found.Start >= found.End {
		return span
	}
	return found
}

// WritableCode reports whether the program may change its own code.
func (p *Plan) WritableCode() bool { return p.Trusted != p.Layout }
