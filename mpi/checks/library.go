package checks

import (
	"strings"
	"sync"
	"sync/atomic"

	"github.com/coremesh/coremesh/machine/debuginfo"
)

// These are the values of mpi.h.
const (
	commWorld, commSelf = 0x08000001, 0x08000002
	firstDatatype       = 0x18000001
	datatypeCount       = 64
	noOperation         = 0x2000000c
	procNull            = -1
	statusIgnore        = 1
	statusSize          = 20
	slotMask            = 1<<22 - 1
)

// libraryUnits is in the names of the guest library's sources.
const libraryUnits = debuginfo.RuntimeFolder + "/mpi/"

// field is a number within one of the library's structs. Its size is 0 if the program has no such struct.
type field struct{ offset, size uint64 }

// library finds the guest library's objects by its own debugging information, so it serves
// programs that were linked with another version.
type library struct {
	objects    func() objectLayout
	datatypes  func() datatypeLayout
	comms      func() commLayout
	requests   func() requestLayout
	predefined [datatypeCount]atomic.Pointer[datatype]
}

type objectLayout struct {
	table, slotSize      uint64
	slots, count, handle field
}

type datatypeLayout struct {
	process, size, blockSize                                uint64
	predefined                                              field
	name, family, bytes, packed, extent, trueStart, trueEnd field
	repeat, stride, blocks, blockCount                      field
	blockDisplacement, blockLength, blockType, basic        field
}

type commLayout struct {
	world                     uint64
	rank, size, local, remote field
}

type requestLayout struct {
	active, mode, peer, base, datatype, count field
	receive                                   uint64
}

func newLibrary(data func() *debuginfo.Data) *library {
	fields := func(name string) (func(path string) field, *debuginfo.Type) {
		t := data().Struct(libraryUnits, name)
		if t == nil {
			t = &debuginfo.Type{}
		}
		return func(path string) field { return fieldOf(t, path) }, t
	}
	return &library{
		objects: sync.OnceValue(func() objectLayout {
			table, t := data().Static(libraryUnits+"environment/object.c", "table")
			object, _ := fields("object")
			layout := objectLayout{table, 0, fieldOf(t, "slots"), fieldOf(t, "count"), object("handle")}
			if layout.slots.size != 0 {
				layout.slotSize = t.Member("slots").Target().Size
			}
			return layout
		}),
		datatypes: sync.OnceValue(func() datatypeLayout {
			process, t := data().Static(libraryUnits, "cmpi")
			f, whole := fields("datatype")
			block, blockType := fields("block")
			return datatypeLayout{
				process, whole.Size, blockType.Size, fieldOf(t, "types"),
				f("name"), f("family"), f("memory_size"), f("size"), f("extent"), f("true_lb"), f("true_ub"),
				f("repeat"), f("stride"), f("blocks"), f("block_count"),
				block("displacement"), block("length"), block("type"), f("basic_count"),
			}
		}),
		comms: sync.OnceValue(func() commLayout {
			world, t := data().Static(libraryUnits, "cmpi_world")
			return commLayout{world, fieldOf(t, "rank"), fieldOf(t, "peer_count"), fieldOf(t, "local"), fieldOf(t, "remote")}
		}),
		requests: sync.OnceValue(func() requestLayout {
			f, t := fields("request")
			layout := requestLayout{f("active"), f("mode"), f("envelope.core"), f("transfer.data.base"), f("transfer.data.type"), f("transfer.data.count"), 0}
			if mode := t.Member("mode"); mode.Type != nil {
				layout.receive = uint64(mode.Values["RECEIVE"])
			}
			return layout
		}),
	}
}

// fieldOf follows names that dots separate.
func fieldOf(t *debuginfo.Type, path string) (found field) {
	for name := range strings.SplitSeq(path, ".") {
		if t == nil {
			return field{}
		}
		member := t.Member(name)
		t, found.offset = member.Type, found.offset+member.Offset
	}
	if t == nil || t.Size > 8 {
		return field{}
	}
	return field{found.offset, t.Size}
}

// number reads 0 outside the rank's memory.
func (r *rank) number(address, size uint64) uint64 {
	if bytes := r.Memory(address); uint64(len(bytes)) >= size {
		return r.arch.Number(bytes[:size])
	}
	return 0
}

func (r *rank) intAt(address uint64) int64 { return int64(int32(r.number(address, 4))) }

func (r *rank) get(object uint64, f field) uint64 { return r.number(object+f.offset, f.size) }

func (r *rank) signed(object uint64, f field) int64 {
	unused := 64 - 8*f.size
	return int64(r.get(object, f)) << unused >> unused
}

// object returns the address of what a handle names, or 0. It is not for predefined handles.
func (r *rank) object(handle uint32) uint64 {
	l, slot := r.library.objects(), uint64(handle&slotMask)
	if slot >= r.get(l.table, l.count) {
		return 0
	}
	object := r.number(r.get(l.table, l.slots)+slot*l.slotSize, uint64(r.arch.WordSize()))
	if object == 0 || r.get(object, l.handle) != uint64(handle) {
		return 0
	}
	return object
}

// membership is a rank's place in a communicator. The size is 0 for a bad one, and for an intercommunicator.
type membership struct{ rank, size int64 }

func (r *rank) membership(handle uint32) membership {
	if handle == commSelf {
		return membership{0, 1}
	}
	l := r.library.comms()
	comm := l.world
	if handle != commWorld {
		comm = r.object(handle)
	}
	if comm == 0 || kindOf(handle) != kindOf(commWorld) || r.get(comm, l.local) != r.get(comm, l.remote) {
		return membership{}
	}
	return membership{r.signed(comm, l.rank), r.signed(comm, l.size)}
}

func kindOf(handle uint32) uint32 { return handle >> 27 }

func (r *rank) isActive(request uint32) bool {
	object := r.object(request)
	return object != 0 && r.get(object, r.library.requests().active) != 0
}
