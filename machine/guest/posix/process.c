/* The process: its name, its limits and its heap's end. */
#include "../linux.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

REPLACEABLE pid_t getpid(void) {
    return SYSCALL(getpid);
}

REPLACEABLE int kill(pid_t process, int signal) {
    return CHECKED_SYSCALL(kill, process, signal);
}

REPLACEABLE void *sbrk(ptrdiff_t increment) {
    long old = SYSCALL(brk, 0);
    if (SYSCALL(brk, old + increment) == old + increment)
        return (char *)old;
    errno = ENOMEM;
    return (char *)-1;
}
