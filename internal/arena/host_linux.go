package arena

import (
	"os"

	"golang.org/x/sys/unix"
)

// newTemplate returns an empty file without a name.
func newTemplate() (*os.File, error) {
	const name = "coremesh-program"
	descriptor, err := unix.MemfdCreate(name, unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(descriptor), name), nil
}

// dropPages leaves zeros, or a template's bytes.
func dropPages(pages []byte) error { return unix.Madvise(pages, unix.MADV_DONTNEED) }

// KeepPagesSmall stops one touched byte of some memory from costing a huge page.
func KeepPagesSmall(memory []byte) {
	_, pages, _ := split(memory)
	_ = unix.Madvise(pages, unix.MADV_NOHUGEPAGE) // fails only where there are none
}

func allowLargePages(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }
