package command

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// hideLandlock makes the kernel look old to the processes that this goroutine starts.
func hideLandlock(t *testing.T) {
	runtime.LockOSThread() // the thread ends with the test, and its filter with it
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS}, // the call's number
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: unix.SYS_LANDLOCK_CREATE_RULESET, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		t.Fatal(err)
	}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program))); errno != 0 {
		t.Skip("this host has no seccomp:", errno)
	}
}

func TestBatchBuildsNothingUnconfinedUnlessTold(t *testing.T) {
	skipIfShort(t)
	d := newDesk(t, map[string]string{"b.toml": "[[case]]\nprogram = 'a.c'", "a.c": "int main(void) {}", "example.toml": helloBatch})
	hideLandlock(t)
	d.command("batch b.toml --out out").expect(125, "cannot confine a build", "Linux 5.13", "--trust-builds")
	d.command("batch b.toml --out out --trust-builds").expect(0)
	d.command("batch example.toml --out out").expect(0)
}

func TestKillingTheSupervisorTooEndsAChecker(t *testing.T) {
	skipIfShort(t)
	d := newDesk(t, map[string]string{"b.toml": helloBatch + "expect.checker = 'exec 3<&- 9<&-; sleep 600 & echo $PPID $$ $! >ids; mv ids pids; wait'"})
	p := d.command("batch b.toml --out out").begin()
	waitUntil(t, "the checker runs", func() bool { return d.glob("pids") != nil })
	var supervisor, shell, child int
	if _, err := fmt.Sscan(d.read("pids"), &supervisor, &shell, &child); err != nil {
		t.Fatal(err)
	}
	waitUntil(t, "the checker is tied to its supervisor", func() bool {
		tie, _ := os.ReadFile(fmt.Sprintf("/proc/%d/fdinfo/10", shell))
		var position, flags int
		fmt.Sscanf(string(tie), "pos: %d\nflags: %o", &position, &flags)
		return flags&unix.O_ASYNC != 0
	})
	p.Process.Signal(unix.SIGSTOP)
	unix.Kill(supervisor, unix.SIGKILL)
	p.Process.Kill()
	p.Wait()
	for _, pid := range []int{shell, child} {
		waitUntil(t, "the checker has ended", func() bool {
			stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
			return err != nil || strings.Contains(string(stat), ") Z ") // a container may have nobody to reap it
		})
	}
}
