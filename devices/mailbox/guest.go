package mailbox

import (
	"embed"
	"io/fs"
)

//go:embed guest
var guest embed.FS

// Guest returns the device's part of coremesh.h, and its sources.
func Guest() fs.FS {
	files, _ := fs.Sub(guest, "guest") // fails only for a malformed name
	return files
}
