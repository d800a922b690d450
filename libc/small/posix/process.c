/* The process and the system that it runs on. */
#include "../linux.h"

#include <errno.h>
#include <sched.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

REPLACEABLE pid_t getpid(void) {
    return SYSCALL(getpid);
}

/* A core has nothing else to run. */
REPLACEABLE int sched_yield(void) {
    return 0;
}

REPLACEABLE int uname(struct utsname *names) {
    return CHECKED_SYSCALL(uname, names);
}

REPLACEABLE int gethostname(char *name, size_t size) {
    struct utsname names;
    if (CHECKED_SYSCALL(uname, &names) < 0)
        return -1;
    if (memccpy(name, names.nodename, '\0', size))
        return 0;
    errno = ENAMETOOLONG;
    return -1;
}

REPLACEABLE int getpagesize(void) {
    return PAGE_BYTES;
}

REPLACEABLE long sysconf(int name) {
    switch (name) {
    case _SC_PAGESIZE:
        return PAGE_BYTES;
    case _SC_CLK_TCK:
        return TICKS_PER_SECOND;
    case _SC_NPROCESSORS_CONF: /* to a program, each core is a computer of its own */
    case _SC_NPROCESSORS_ONLN:
        return 1;
    case _SC_HOST_NAME_MAX:
        return sizeof((struct utsname){0}.nodename) - 1;
    case _SC_LEVEL1_DCACHE_LINESIZE: /* whatever the core's cache: programs align by this */
        return 64;
    default:
        errno = EINVAL;
        return -1;
    }
}
