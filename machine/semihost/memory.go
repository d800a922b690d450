package semihost

import (
	"cmp"
	"math"
	"slices"

	"github.com/coremesh/coremesh/machine/semihost/addrspace"
	"github.com/coremesh/coremesh/machine/semihost/filetree"
	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/cpu"
)

const (
	pageSize = addrspace.PageSize

	mapShared    = 1
	mapPrivate   = 2
	mapKind      = 0xf
	mapFixed     = 0x10
	mapNoReplace = 0x100000

	remapMayMove = 1
	remapFixed   = 2

	adviseDontNeed = 4
)

func memoryCalls() callTable {
	return callTable{
		"brk":      {private, func(p *Process, c *Call) int64 { return int64(p.space.SetBreak(c.args[0])) }},
		"mmap":     {private, func(p *Process, c *Call) int64 { return p.mapMemory(c, int64(c.args[5])) }},
		"mmap2":    {private, func(p *Process, c *Call) int64 { return p.mapMemory(c, int64(c.args[5]*pageSize)) }},
		"munmap":   {private, (*Process).unmap},
		"mremap":   {private, (*Process).remap},
		"mprotect": {private, onMapped((*Process).protect)},
		"madvise":  {private, onMapped((*Process).advise)},
		"msync":    {private, onMapped(func(p *Process, _ *Call, r cpu.Range) int64 { return guestError(p.space.Sync(r)) })},
		// Nothing is ever swapped out, and code that a guest writes is checked before each run.
		"mlock": succeeds(), "munlock": succeeds(), "mlockall": succeeds(), "munlockall": succeeds(),
		"riscv_flush_icache": succeeds(), "cacheflush": succeeds(),
	}
}

// pages returns the whole pages that a call's address and length stand for.
func pages(address, length uint64) (r cpu.Range, ok bool) {
	r = cpu.Range{Start: address, End: address + addrspace.RoundUp(length)}
	return r, address%pageSize == 0 && r.End >= r.Start && r.Size() >= length
}

// showsFile reports whether a change of r is for other cores to see.
func (p *Process) showsFile(r cpu.Range) bool {
	return slices.ContainsFunc(p.space.Within(r), func(m addrspace.Mapping) bool { return m.View != nil })
}

// onMapped serves a call whose first arguments are memory that must be in use.
func onMapped(serve func(p *Process, c *Call, r cpu.Range) int64) handler {
	return func(p *Process, c *Call) int64 {
		r, ok := pages(c.args[0], c.args[1])
		r = p.space.Meant(r)
		if !ok {
			return errInvalid
		} else if !p.layout.RAM.Holds(r.Start, r.Size()) || p.space.HasHole(r) {
			return errNoMemory
		} else if !c.committed && p.showsFile(r) {
			return needsCommit
		}
		return serve(p, c, r)
	}
}

func (p *Process) mapMemory(c *Call, offset int64) int64 {
	length, protection, flags := c.args[1], protectionOf(c), c.args[3]
	if length == 0 || offset%pageSize != 0 || flags&(mapShared|mapPrivate) == 0 {
		return errInvalid
	}
	size := addrspace.RoundUp(min(length, math.MaxInt64))
	m := addrspace.Mapping{Protection: protection, Offset: offset}
	if flags&p.dialect.mapFlags.anonymous == 0 {
		if !c.committed {
			return needsCommit
		} else if offset < 0 || uint64(offset)+size > math.MaxInt64 {
			return errOverflow
		}
		var failure int64
		m.View, failure = p.view(c.args[4], flags&mapKind != mapPrivate, protection&addrspace.Write != 0)
		if failure != 0 {
			return failure
		}
		p.warnOfSharing(c, m.View, protection&addrspace.Write != 0)
	} else if flags&p.dialect.mapFlags.stack != 0 && c.args[0] == 0 {
		return p.mapStack(c, size, protection)
	}
	var failure int64
	m.Range, failure = p.place(c, size)
	if failure != 0 {
		return failure
	}
	p.followMapping(m, flags&p.dialect.mapFlags.noReserve != 0)
	return orError(int64(m.Start), p.space.Map(m))
}

// place returns where mmap puts some whole pages. Its failure may be needsCommit.
func (p *Process) place(c *Call, size uint64) (r cpu.Range, failure int64) {
	r, aligned := pages(c.args[0], size)
	switch flags := c.args[3]; {
	case aligned && p.space.Vacant(r):
	case flags&(mapFixed|mapNoReplace) == 0:
		r, err := p.space.Find(size)
		return r, guestError(err)
	case !aligned:
		return r, errInvalid
	case flags&mapNoReplace != 0 && p.layout.RAM.Holds(r.Start, size):
		return r, errExists
	case !c.committed && p.showsFile(r):
		return r, needsCommit
	}
	return r, 0
}

// mapStack may cut one that glibc maps for a thread with no size of its own. That is as large as the
// first thread's, plus a guard page, and has the thread's variables at its top.
func (p *Process) mapStack(c *Call, size uint64, protection addrspace.Protection) int64 {
	kept := addrspace.RoundUp(p.space.StackShare() + p.layout.threadLocals)
	if kept >= size || size != p.layout.stackLimit()+pageSize || !p.layout.hidesStack().Holds(c.state.Reg[p.arch.ReturnAddress], 1) {
		kept = size
	}
	address, err := p.space.MapStack(size, kept, protection)
	return orError(int64(address), err)
}

// sharing is how a file has been mapped with MAP_SHARED.
type sharing struct {
	first            *Process
	several, written bool
}

func (p *Process) warnOfSharing(c *Call, view *addrspace.View, writes bool) {
	if view == nil || !view.Shared {
		return
	}
	node, ok := view.File.(*filetree.Inode)
	if !ok {
		return
	}
	s := p.host.sharing[node.Number()]
	s.first = cmp.Or(s.first, p)
	s.several, s.written = s.several || s.first != p, s.written || writes
	p.host.sharing[node.Number()] = s
	if s.several && s.written {
		c.Omitted = translate.Omission{
			Request: "mapped the same file as another rank",
			Effect:  "each has a copy, and they exchange changes only at msync, munmap or a lock on the file",
		}
	}
}

// view returns nil for /dev/zero, which maps as anonymous memory.
func (p *Process) view(number uint64, shared, writes bool) (_ *addrspace.View, failure int64) {
	d := p.descriptor(number)
	if d == nil {
		return nil, errBadFile
	} else if d.access&filetree.MayRead == 0 || shared && writes && d.access&filetree.MayWrite == 0 {
		return nil, errAccess
	}
	status, err := d.file.Status()
	file, mappable := d.file.(addrspace.File)
	if err != nil || status.Inode == inodeZero {
		return nil, guestError(err)
	} else if !mappable || status.Mode&filetree.ModeKind != filetree.KindFile {
		return nil, errNoDevice
	}
	return &addrspace.View{File: file, Shared: shared, Writable: d.access&filetree.MayWrite != 0}, 0
}

func (p *Process) unmap(c *Call) int64 {
	r, ok := pages(c.args[0], c.args[1])
	r = p.space.Meant(r)
	if !ok || r.Size() == 0 {
		return errInvalid
	} else if !c.committed && p.showsFile(r) {
		return needsCommit
	}
	p.followUnmapping(r)
	return guestError(p.space.Unmap(r))
}

func (p *Process) remap(c *Call) int64 {
	old, ok := pages(c.args[0], c.args[1])
	size, flags := addrspace.RoundUp(min(c.args[2], math.MaxInt64)), c.args[3]
	if !ok || old.Size() == 0 || size == 0 || flags&^(remapMayMove|remapFixed) != 0 || flags == remapFixed {
		return errInvalid
	} else if within := p.space.Within(old); len(within) != 1 || !within[0].Holds(old.Start, old.Size()) {
		return errFault
	}
	r := cpu.Range{Start: old.Start, End: old.Start + size}
	switch {
	case flags&remapFixed != 0:
		r, ok = pages(c.args[4], size)
		if !ok || r.Overlaps(old) {
			return errInvalid
		}
	case r.End <= old.End || p.space.Vacant(cpu.Range{Start: old.End, End: r.End}):
	case flags&remapMayMove == 0:
		return errNoMemory
	default:
		var err error
		r, err = p.space.Find(size)
		if err != nil {
			return guestError(err)
		}
	}
	if !c.committed && (p.showsFile(old) || p.showsFile(r)) {
		return needsCommit
	}
	return orError(int64(r.Start), p.space.Move(old, r))
}

func (p *Process) advise(c *Call, r cpu.Range) int64 {
	if c.args[2] != adviseDontNeed {
		return 0
	}
	return guestError(p.space.Reset(r))
}

// Space returns the heap and the mappings, for reading.
func (p *Process) Space() *addrspace.Space { return &p.space }

// memoryInUse leaves out the stack, of which most is never touched.
func (p *Process) memoryInUse() uint64 {
	return p.layout.RAM.Size() - p.layout.Stack.Size() - p.space.Available()
}

func (p *Process) peakMemory() uint64 {
	return p.layout.RAM.Size() - p.layout.Stack.Size() - p.layout.Heap.Size() + p.space.Peak()
}
