/* POSIX's ways to ask for memory. */
#include "../linux.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <unistd.h>

REPLACEABLE void *memalign(size_t alignment, size_t bytes) {
    return aligned_alloc(alignment, bytes);
}

REPLACEABLE int posix_memalign(void **memory, size_t alignment, size_t bytes) {
    if (alignment < sizeof(void *))
        return EINVAL;
    void *allocated = aligned_alloc(alignment, bytes);
    if (!allocated)
        return errno;
    *memory = allocated;
    return 0;
}

REPLACEABLE void *sbrk(ptrdiff_t increment) {
    long old = SYSCALL(brk, 0);
    if (SYSCALL(brk, old + increment) == old + increment)
        return (char *)old;
    errno = ENOMEM;
    return (char *)-1;
}
