// Package mpi is MPI for guests. The library is C, in guest/, and runs on the
// simulated cores over MPIP. The Go half is the Monitor, which checks what no one
// rank can see and puts deadlocks and misuse into words.
package mpi

import (
	"embed"
	"io/fs"
)

//go:embed guest
var guest embed.FS

// Guest returns the library's sources, with its public headers under include/.
func Guest() fs.FS {
	files, _ := fs.Sub(guest, "guest") // fails only for a malformed name
	return files
}
