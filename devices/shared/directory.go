package shared

//go:generate go run ../../tools/cheader SHARED guest/shared_map.h registers.go

import (
	"embed"
	"io/fs"

	"github.com/coremesh/coremesh/machine"
)

// DirectorySize is the size of a Directory's window.
const DirectorySize = MaxRegions * EntrySize

// Directory is the device through which guests find the regions.
type Directory []Config

// Access implements machine.Device.
func (d Directory) Access(a *machine.Access) machine.Reply {
	index := a.Offset / EntrySize
	switch {
	case a.Kind.Writes():
		a.Core.Fault(0, "wrote to the list of shared regions, which is read-only,")
	case index < uint64(len(d)) && a.Offset%EntrySize == EntryAddress:
		return a.Core.Poll(uint64(d[index].Address))
	case index < uint64(len(d)) && a.Offset%EntrySize == EntryBytes:
		return a.Core.Poll(uint64(d[index].Size))
	}
	return machine.Done(0)
}

//go:embed guest
var guest embed.FS

// Guest returns the C that reads the directory.
func Guest() fs.FS {
	files, _ := fs.Sub(guest, "guest") // fails only for a malformed name
	return files
}
