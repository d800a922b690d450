/* Translates between the C library's constants and Linux's. */
#include "linux.h"

#include <errno.h>
#include <fcntl.h>

enum { LAST_LINUX_ERROR = 4095 };

static int library_error(long linux_error) {
    switch (linux_error) {
    case 36:
        return ENAMETOOLONG;
    case 38:
        return ENOSYS;
    case 39:
        return ENOTEMPTY;
    case 40:
        return ELOOP;
    case 75:
        return EOVERFLOW;
    case 95:
        return ENOTSUP;
    case 122:
        return EDQUOT;
    default: /* every Unix agrees up to ERANGE */
        return linux_error <= ERANGE ? linux_error : EIO;
    }
}

long __linux_result(long result) {
    if (result >= 0 || result < -LAST_LINUX_ERROR)
        return result;
    errno = library_error(-result);
    return -1;
}

int __linux_open(const char *path, int flags, int mode) {
    static const struct {
        int library, kernel;
    } options[] = {{O_CREAT, 0100},   {O_EXCL, 0200},         {O_TRUNC, 01000},
                   {O_APPEND, 02000}, {O_DIRECTORY, 0200000}, {O_NOFOLLOW, 0400000}};
    int translated = flags & O_ACCMODE;
    for (unsigned i = 0; i < sizeof options / sizeof *options; i++)
        if (flags & options[i].library)
            translated |= options[i].kernel;
    return CHECKED_SYSCALL(openat, LINUX_AT_FDCWD, path, translated, mode);
}

int64_t __linux_seek(int fd, int64_t offset, int whence) {
    int64_t position;
    return CHECKED_SYSCALL(llseek, fd, offset >> 32, offset, &position, whence) < 0 ? -1 : position;
}
