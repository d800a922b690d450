/* Random allocations keep their contents and alignment, and freed memory is used again. */
#include "random.h"

#include <assert.h>
#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SLOTS = 500, MANY = 400000 };

static struct {
    char *memory, fill;
    size_t size;
} slots[SLOTS];

static void check(const char *memory, char fill, size_t size) {
    for (size_t i = 0; i < size; i++)
        assert(memory[i] == fill);
}

static void replace(int i) {
    size_t size = 1 + (below(50) ? below(600) : below(70000)), alignment = 16;
    int how = below(4);
    check(slots[i].memory, slots[i].fill, slots[i].size);
    if (how > 0)
        free(slots[i].memory);
    void *memory;
    if (how == 0) {
        memory = realloc(slots[i].memory, size);
        check(memory, slots[i].fill, size < slots[i].size ? size : slots[i].size);
    } else if (how == 1) {
        check(memory = calloc(1, size), 0, size);
    } else if (how == 2) {
        assert(posix_memalign(&memory, alignment <<= below(9), size) == 0);
    } else {
        memory = malloc(size);
    }
    assert((uintptr_t)memory % alignment == 0 && malloc_usable_size(memory) >= size);
    slots[i].memory = memset(memory, slots[i].fill = 1 + below(100), slots[i].size = size);
}

/* A free list that had to be searched would make this take hours. */
static void scatter_holes(void) {
    static char *blocks[MANY];
    for (int i = 0; i < MANY; i++)
        blocks[i] = malloc(20);
    for (int i = 0; i < MANY; i += 2)
        free(blocks[i]);
    for (int i = 0; i < MANY; i += 2)
        blocks[i] = malloc(60);
    for (int i = 0; i < MANY; i++)
        free(blocks[i]);
}

int main(void) {
    char *start = sbrk(0), *own = NULL;
    for (int round = 0; round < 60000; round++) {
        replace(below(SLOTS));
        if (round == 1000)
            own = memset(sbrk(1001), 'x', 1001);
    }
    check(own, 'x', 1001);
    printf("compact: %d\n", (char *)sbrk(0) - start < 8 << 20);
    scatter_holes();

    volatile size_t huge = SIZE_MAX;
    void *memory;
    printf("%p %p %p\n", malloc(huge), calloc(huge / 2, 4), realloc(slots[0].memory, huge - 8));
    printf("%d %d\n", errno == ENOMEM, posix_memalign(&memory, 24, 1) == EINVAL);
    return 0;
}
