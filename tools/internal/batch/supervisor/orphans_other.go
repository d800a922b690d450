//go:build !linux

package supervisor

import "os/exec"

// Only Linux hands a process its orphaned descendants. Elsewhere the command's group is all that ends, and only while the supervisor lives.

func startTied(command *exec.Cmd) (untie func(), err error) { return func() {}, command.Start() }

func adoptOrphans() error { return nil }

func killOrphans() {}
