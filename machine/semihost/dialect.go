package semihost

import (
	"debug/elf"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/coremesh/coremesh/translate"
)

// A dialect is Linux's interface on one instruction set.
type dialect struct {
	services []*service // by number, with gaps
	unknown  *service
	// errors gives its own number for each generic error that differs.
	errors    map[int64]int64
	openFlags openFlags
	mapFlags  mapFlags
	signalDialect
	frame func() *signalFrame
	// machine is what uname calls it.
	machine string
	// evenPairs starts a 64-bit argument in an even register.
	evenPairs bool
	// o32 is MIPS's: it passes arguments past the fourth on the stack, reports a failure by a
	// flag in the fourth's register beside a positive number, and has structures of its own.
	o32 bool
}

// openFlags holds the bits of open's options.
type openFlags struct{ create, exclusive, truncate, append, nonBlocking, folderOnly, noFollow uint64 }

// mapFlags holds those of mmap's options that differ.
type mapFlags struct{ anonymous, noReserve, stack uint64 }

func (h *Host) dialectOf(arch *translate.Arch) *dialect {
	if h.dialects[arch] == nil {
		h.dialects[arch] = dialectOf(arch)
	}
	return h.dialects[arch]
}

func dialectOf(arch *translate.Arch) *dialect {
	d := &dialect{
		openFlags: openFlags{
			create: 0o100, exclusive: 0o200, truncate: 0o1000, append: 0o2000, nonBlocking: 0o4000, folderOnly: 0o200000, noFollow: 0o400000,
		},
		mapFlags: mapFlags{anonymous: 0x20, noReserve: 0x4000, stack: 0x2_0000}, machine: strings.Replace(arch.Name, "rv", "riscv", 1),
	}
	names := map[uint64]string{}
	switch {
	case arch.Machine == elf.EM_ARM:
		addCallNames(names, 0, armCalls, commonCalls)
		d.evenPairs = true
		d.openFlags.folderOnly, d.openFlags.noFollow = 0o40000, 0o100000
	case arch.Machine == elf.EM_MIPS:
		addCallNames(names, o32FirstCall, o32Calls, commonCalls)
		d.evenPairs, d.o32, d.mapFlags = true, true, mapFlags{anonymous: 0x800, noReserve: 0x400, stack: 0x4_0000}
		d.errors = map[int64]int64{
			errDeadlock: -45, errNoLocks: -46, errNameTooLong: -78, errOverflow: -79, errNoSystemCall: -89, errLoop: -90, errNotEmpty: -93, errUnsupported: -122, errTimedOut: -145,
		}
		d.openFlags.create, d.openFlags.exclusive, d.openFlags.append, d.openFlags.nonBlocking = 0x100, 0x400, 0x8, 0x80
	case arch.Class == elf.ELFCLASS64:
		addCallNames(names, 0, genericCalls, commonCalls)
	default:
		addCallNames(names, 0, genericCalls, generic32Calls, commonCalls)
	}
	d.signalDialect = signalDialectOf(d.o32)
	d.frame = sync.OnceValue(func() *signalFrame { return signalFrameOf(arch, d.o32) })
	if !d.o32 && arch.Machine != elf.EM_RISCV { // no frame is known, so no handler can run
		maps.DeleteFunc(names, func(_ uint64, name string) bool { return name == "rt_sigaction" || name == "rt_sigreturn" })
	}
	addCallNames(names, 0, ownCalls)
	d.addServices(names, arch.WordSize() == 8)
	return d
}

func (d *dialect) addServices(names map[uint64]string, allWide bool) {
	calls := allCalls()
	d.services, d.unknown = make([]*service, slices.Max(slices.Collect(maps.Keys(names)))+1), &service{callRow: callRow{pure, notImplemented}}
	for number, name := range names {
		stem, wide := strings.CutSuffix(strings.Replace(name, "_time64", "64", 1), "64")
		row, known := calls[name]
		if !known {
			row, known = calls[stem]
		}
		if !known {
			row = d.unknown.callRow
		}
		d.services[number] = &service{row, name, wide || allWide}
	}
}

func (d *dialect) service(number uint64) *service {
	if number < uint64(len(d.services)) && d.services[number] != nil {
		return d.services[number]
	}
	return d.unknown
}
