/* Which core this is. Linux lacks these two calls, so under qemu-user it is core 0 of 1. */
#include "linux.h"

#include <coremesh.h>

enum { __NR_core_id = 0x434d0000, __NR_core_count };

int coremesh_core_id(void) {
    long id = SYSCALL(core_id);
    return id < 0 ? 0 : id;
}

int coremesh_core_count(void) {
    long count = SYSCALL(core_count);
    return count < 0 ? 1 : count;
}
