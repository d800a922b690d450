// Package supervisor runs a command so that none of its processes outlives it, or the
// process that asked for it. That takes a process in between, since a killed one cleans up nothing.
package supervisor

import (
	"context"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
)

const (
	// lifelineDescriptor is the supervisor's end of a pipe that only its parent holds open.
	lifelineDescriptor = 3
	// signalledCode plus a signal's number is the exit code for it, as in a shell.
	signalledCode = 128
)

// Run runs a process that calls Serve, and has it end its command when ctx ends.
func Run(ctx context.Context, process *exec.Cmd) error {
	theirs, ours, err := os.Pipe()
	if err != nil {
		return err
	}
	defer theirs.Close()
	defer ours.Close()
	defer context.AfterFunc(ctx, func() { ours.Close() })()
	// A session of its own keeps it from the terminal, and from signals to our group.
	process.ExtraFiles, process.SysProcAttr = []*os.File{theirs}, &syscall.SysProcAttr{Setsid: true}
	return process.Run()
}

// Serve runs a command with this process's streams, and returns its exit code.
func Serve(ctx context.Context, args []string) (exitCode int, err error) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	syscall.CloseOnExec(lifelineDescriptor)
	go func() {
		io.Copy(io.Discard, os.NewFile(lifelineDescriptor, "lifeline"))
		stop()
	}()
	if err := adoptOrphans(); err != nil {
		return 0, err
	}
	command := exec.CommandContext(ctx, args[0], args[1:]...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	untie, err := startTied(command)
	if err != nil {
		return 0, err
	}
	defer untie()
	if err := command.Wait(); command.ProcessState == nil {
		return 0, err
	}
	syscall.Kill(-command.Process.Pid, syscall.SIGKILL)
	killOrphans()
	if status := command.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		return signalledCode + int(status.Signal()), nil
	}
	return command.ProcessState.ExitCode(), nil
}
