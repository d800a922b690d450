package mpip

import (
	"embed"
	"io/fs"
)

//go:embed guest
var guest embed.FS

// Guest returns the device's C headers, under include/.
func Guest() fs.FS {
	files, _ := fs.Sub(guest, "guest") // fails only for a malformed name
	return files
}
