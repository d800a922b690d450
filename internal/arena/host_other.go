//go:build !linux

package arena

import "os"

// newTemplate returns an empty file without a name.
func newTemplate() (*os.File, error) {
	file, err := os.CreateTemp("", "coremesh-program-")
	if err != nil {
		return nil, err
	}
	return file, os.Remove(file.Name())
}

// dropPages maps new pages over the old, since only Linux's madvise leaves zeros.
func dropPages(pages []byte) error { return remap(pages) }

// KeepPagesSmall has nothing to do: only Linux makes pages huge unasked.
func KeepPagesSmall([]byte) {}

func allowLargePages([]byte) {}
