package semihost

import (
	"io/fs"
	"time"

	"github.com/coremesh/coremesh/machine/semihost/addrspace"
	"github.com/coremesh/coremesh/machine/semihost/console"
	"github.com/coremesh/coremesh/machine/semihost/filetree"
	"github.com/coremesh/coremesh/translate"
)

// Process is what the host keeps for one rank.
type Process struct {
	guest
	host    *Host
	dialect *dialect
	layout  *Layout
	rank    int
	// hosted says that the C library is one for Linux, which knows none of coremesh's own calls.
	hosted bool
	draws  uint64           // of random bytes
	limits map[uint64]limit // those that it has set, by generic number

	space      addrspace.Space
	protection protection

	signals signalState
	first   thread
	group   *threadGroup // nil until it needs a scheduler

	terminal console.Terminal
	files    descriptorTable // nil until the first call that needs one
	folder   *filetree.Inode // the working folder; nil for the root
	umask    fs.FileMode
	lockWait time.Duration // between its tries for a lock
}

// NewProcess adds the next rank. Rights is the table that its translated code reads if it ChecksRights.
func (h *Host) NewProcess(arch *translate.Arch, memory Memory, rights []byte, layout *Layout) *Process {
	p := &Process{
		guest: guest{arch, memory}, host: h, dialect: h.dialectOf(arch), layout: layout, rank: len(h.processes), umask: filetree.GuestUmask,
		space: addrspace.New(memory, layout.Heap, h.stopped), protection: protection{cells: rights},
	}
	if layout.Folder != "" {
		p.folder = h.tree.InodeAt(layout.Folder)
	}
	h.console.Connect(&p.terminal)
	h.processes = append(h.processes, p)
	return p
}

// end gives up all that the process shares with others. Only exit writes mapped files back
// first: when a run is cut short, how far a core has run ahead depends on the host.
func (p *Process) end() {
	p.space.Close()
	p.closeFiles()
}
