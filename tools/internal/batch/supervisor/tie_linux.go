package supervisor

import (
	"cmp"
	"os"
	"os/exec"

	"golang.org/x/sys/unix"
)

// tieDescriptor lies above those that a shell script can name.
const tieDescriptor = 10

// startTied starts a command whose group the kernel kills if this process is killed. The group
// inherits a pipe that only we can write, and that is set to send it SIGKILL when our end closes.
func startTied(command *exec.Cmd) (untie func(), err error) {
	theirs, ours, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	command.ExtraFiles = append(make([]*os.File, tieDescriptor-3), theirs)
	if err := command.Start(); err != nil {
		ours.Close()
		return nil, err
	}
	set := func(what, value int) error {
		_, err := unix.FcntlInt(theirs.Fd(), what, value)
		return err
	}
	// This fails only where the group has gone already.
	_ = cmp.Or(set(unix.F_SETSIG, int(unix.SIGKILL)), set(unix.F_SETOWN, -command.Process.Pid), set(unix.F_SETFL, unix.O_ASYNC))
	return func() { ours.Close() }, nil
}
