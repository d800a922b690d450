package semihost

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/coremesh/coremesh/machine/semihost/filetree"
)

// Few roots have the folder in which C libraries make scratch files. Those lose their
// names at once, so they are made in the root itself.
const (
	scratchFolder  = "/tmp"
	fortranScratch = scratchFolder + "/gfortrantmp"
)

// openUnnamed serves tmpfile. For any other folder, and where the root is the host's, C libraries have a way of their own.
func (p *Process) openUnnamed(folder pathArg) int64 {
	if text, _ := p.memory.Text(folder.address, maxPath); string(text) != scratchFolder || p.host.realRoot == "/" {
		return errUnsupported
	} else if number := p.freeDescriptor(0); number < 0 {
		return number
	}
	request := filetree.OpenRequest{Access: filetree.MayRead | filetree.MayWrite, Create: true, Exclusive: true, Permissions: 0o600}
	for attempt := 0; ; attempt++ {
		name := fmt.Sprint("tmpfile.", attempt)
		node, err := p.host.tree.Open(name, request)
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return guestError(err)
		}
		number := p.install(&description{file: node, access: request.Access})
		if err := p.host.tree.Remove(name, false); err != nil {
			p.close(uint64(number))
			return guestError(err)
		}
		return number
	}
}
