package semihost

import (
	"io/fs"
	"time"

	"github.com/coremesh/coremesh/machine/semihost/addrspace"
	"github.com/coremesh/coremesh/machine/semihost/console"
	"github.com/coremesh/coremesh/machine/semihost/filetree"
	"github.com/coremesh/coremesh/translate"
)

// Memory is a guest's RAM.
type Memory interface {
	Readable(address, size uint64) ([]byte, error)
	Writable(address, size uint64) ([]byte, error)
	// Text returns the bytes from address up to a NUL, if there is one within limit.
	Text(address uint64, limit int) ([]byte, bool)
}

// Process is what the host keeps for one rank.
type Process struct {
	host       *Host
	arch       *translate.Arch
	dialect    *dialect
	memory     Memory
	layout     *Layout
	rank       int
	space      addrspace.Space
	protection protection
	// hosted says that the C library is one for Linux, which knows none of coremesh's own calls.
	hosted       bool
	signals      signalState
	first        thread
	group        *threadGroup    // nil until it needs a scheduler
	folder       *filetree.Inode // the working folder; nil for the root
	umask        fs.FileMode
	closesOnExec map[uint64]bool
	lockWait     time.Duration // between its tries for a lock
	output       [2]console.Writer
	files        []*description   // by descriptor; nil until the first call that needs one
	draws        uint64           // of random bytes
	limits       map[uint64]limit // those that it has set, by generic number
	printedOnce  uint64           // its calls of printOnce
	copiesInput  bool             // it reads all of standard input, whatever its rank
	inputCopied  int              // bytes
	lastError    int64            // of standard semihosting
}

// NewProcess adds the next rank. Rights is the table that its translated code reads if it ChecksRights.
func (h *Host) NewProcess(arch *translate.Arch, memory Memory, rights []byte, layout *Layout) *Process {
	p := &Process{
		host: h, arch: arch, dialect: h.dialectOf(arch), memory: memory, layout: layout, rank: len(h.processes), umask: filetree.GuestUmask,
		space: addrspace.New(memory, layout.Heap, h.stopped), protection: protection{cells: rights},
	}
	if layout.Folder != "" {
		p.folder = h.tree.InodeAt(layout.Folder)
	}
	for stream := range p.output {
		p.output[stream] = h.console.NewWriter(p.rank, stream)
	}
	h.processes = append(h.processes, p)
	return p
}

// end gives up all that the process shares with others. Only exit writes mapped files back
// first: when a run is cut short, how far a core has run ahead depends on the host.
func (p *Process) end() {
	p.space.Close()
	p.closeFiles()
}
