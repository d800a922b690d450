package batch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"syscall"
	"time"
)

const (
	maxLog = 64 << 10
	// confine gives a command 4 GiB of memory and files of 1 GiB, since `#include "/dev/zero"` is one line.
	confine = `{ ulimit -d 4194304; ulimit -f 2097152; } 2>/dev/null; exec "$@"`
	// stragglerTime is how long a command's children may hold its output open.
	stragglerTime = time.Second
)

// command is a build or a checker.
type command struct {
	args    []string
	folder  string
	env     []string // added to ours
	stdin   io.Reader
	timeout time.Duration
}

// run returns the start of what the command printed. None of its processes stays behind.
func (c command) run(ctx context.Context) (log string, err error) {
	limited, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	var output head
	process := exec.CommandContext(limited, "/bin/sh", append([]string{"-c", confine, "sh"}, c.args...)...)
	process.Dir, process.Stdin, process.Stdout, process.Stderr = c.folder, c.stdin, &output, &output
	process.Env = append(process.Environ(), c.env...)
	process.SysProcAttr, process.WaitDelay = &syscall.SysProcAttr{Setpgid: true}, stragglerTime
	killAll := func() error { return syscall.Kill(-process.Process.Pid, syscall.SIGKILL) }
	process.Cancel = killAll
	if err := process.Start(); err != nil {
		return "", err
	}
	defer killAll()
	if err = process.Wait(); errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	} else if err != nil && limited.Err() != nil {
		err = fmt.Errorf("it took more than %v", c.timeout)
	}
	return string(output), err
}

// head keeps the start of a stream.
type head []byte

func (h *head) Write(text []byte) (int, error) {
	*h = append(*h, text[:min(len(text), maxLog-len(*h))]...)
	return len(text), nil
}
