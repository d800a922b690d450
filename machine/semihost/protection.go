package semihost

import (
	"errors"
	"slices"

	"github.com/coremesh/coremesh/machine/semihost/addrspace"
	"github.com/coremesh/coremesh/translate/cpu"
)

// protection says whether a process's accesses are held against the rights of its pages. That slows all
// of them, so it waits for a sign that the program, and not only its C library, relies on those rights.
type protection struct {
	// cells are lent to the address space, for its table of rights.
	cells []byte
	// guards says that the program has taken rights from memory.
	guards bool
	// catches says that it may expect to survive a fault, and provokes that it has made pages for one. Many only report a crash.
	catches, provokes bool
	// runsData says that it has made some of its data or heap executable.
	runsData bool
}

// glibc's malloc maps no block below mallocThreshold. It reserves mallocArena bytes for a thread, or twice that to align them.
const mallocThreshold, mallocArena = 128 << 10, 64 << 20

// ChecksRights reports whether translated code must check them. Only a system call changes that.
func (p *Process) ChecksRights() bool {
	return p.protection.guards || p.protection.catches && p.protection.provokes
}

// followFaultHandler follows a change of a handler. One that takes abort too only reports a crash, as Fortran's does.
func (p *Process) followFaultHandler() {
	handler := p.signals.actions[signalSegment].handler
	p.protection.catches = handler > ignoreHandler && handler != p.signals.actions[signalAbort].handler
	p.trackRights()
}

// followMapping hears of a new one that is no stack.
func (p *Process) followMapping(m addrspace.Mapping, noReserve bool) {
	switch {
	case m.Protection == 0 && !noReserve:
		p.protection.guards = true
	case m.Protection == 0 && (m.Size() == mallocArena || m.Size() == 2*mallocArena):
	case m.Protection&addrspace.Write == 0 && m.View == nil:
		p.protection.provokes = true
	}
	p.trackRights()
}

// followUnmapping hears of pages that are about to go.
func (p *Process) followUnmapping(r cpu.Range) {
	if m, _ := p.space.At(r.Start); r.Size() < mallocThreshold && m.Protection != 0 && m.View == nil && m.Stack == nil {
		p.protection.provokes = true
		p.trackRights()
	}
}

// trackRights starts the table once the checks need it.
func (p *Process) trackRights() {
	if p.ChecksRights() && !p.space.TracksRights() {
		p.space.TrackRights(p.layout.RAM, p.protection.cells)
		p.memory = checkedMemory{p.memory, &p.space}
	}
}

// protectionOf reads the third argument of mmap or mprotect.
func protectionOf(c *Call) addrspace.Protection {
	return addrspace.Protection(c.args[2]) & (addrspace.ReadWrite | addrspace.Execute)
}

func (p *Process) protect(c *Call, r cpu.Range) int64 {
	protection, mappings := protectionOf(c), p.space.Within(r)
	readOnly := func(m addrspace.Mapping) bool { return m.View != nil && m.View.Shared && !m.View.Writable }
	switch writes := protection&addrspace.Write != 0; {
	case writes && slices.ContainsFunc(mappings, readOnly):
		return errAccess
	case r.Size() == 0:
		return 0
	case !writes && !r.Overlaps(p.layout.relocated):
		p.protection.guards = true
		p.trackRights()
	}
	if len(mappings) == 0 && protection&addrspace.Execute != 0 {
		p.protection.runsData = true
	}
	return guestError(p.space.Protect(r, protection))
}

// MayExecute reports whether the program has asked for the right to run the data at an address.
func (p *Process) MayExecute(address uint64) bool {
	if m, mapped := p.space.At(address); mapped {
		return m.Protection&addrspace.Execute != 0
	}
	return p.protection.runsData || p.layout.ExecutableStack && p.layout.Stack.Holds(address, 1)
}

// CatchFault is for a core that has stopped with cpu.Protected. It enters the handler of SIGSEGV, and reports whether it could.
func (p *Process) CatchFault(c *Call, s *cpu.State) (caught bool) {
	const notMapped, notAllowed = 1, 2
	if p.signals.actions[signalSegment].handler <= ignoreHandler || p.thread().blocked&setOf(signalSegment) != 0 {
		return false
	}
	address, cause := s.Exit.Address, int64(notAllowed)
	if p.space.HasHole(cpu.Range{Start: address, End: address + 1}) {
		cause = notMapped
	}
	*c = Call{state: s}
	return p.handle(s, signalSegment, p.signalHeader(signalSegment, cause).words(address).padTo(signalInfoSize))
}

// checkedMemory is Memory as system calls see it once rights are tracked.
type checkedMemory struct {
	Memory
	space *addrspace.Space
}

func (m checkedMemory) Readable(address, size uint64) ([]byte, error) {
	return m.reach(m.Memory.Readable, address, size, addrspace.Read)
}

func (m checkedMemory) Writable(address, size uint64) ([]byte, error) {
	return m.reach(m.Memory.Writable, address, size, addrspace.Write)
}

func (m checkedMemory) reach(unchecked func(address, size uint64) ([]byte, error), address, size uint64, wanted addrspace.Protection) ([]byte, error) {
	bytes, err := unchecked(address, size)
	if err == nil && !m.space.Allows(cpu.Range{Start: address, End: address + size}, wanted) {
		return nil, errors.New("is protected, or not mapped")
	}
	return bytes, err
}
