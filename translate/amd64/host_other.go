//go:build !(linux && amd64)

package amd64

import (
	"errors"
	"unsafe"

	"github.com/coremesh/coremesh/translate/cpu"
)

// On other hosts no Code can be made, so nothing else here is ever reached.

type area struct {
	writable, executable []byte
}

func newArea(int) (*area, error) { return nil, errors.ErrUnsupported }

func (*area) close() {}

func mapStack(int) ([]byte, error) { return nil, errors.ErrUnsupported }

func unmap([]byte) {}

func trampoline(unsafe.Pointer, *frame, *cpu.State) { panic(errors.ErrUnsupported) }
