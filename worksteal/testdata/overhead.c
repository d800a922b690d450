/* Counts a loop whose body has 100 instructions, plain and adaptive. */
#include <coremesh.h>
#include <stdlib.h>
#include <worksteal.h>

static __attribute__((noinline)) void body(long begin, long end, void *context) {
    (void)context;
    for (long i = begin; i < end; i++)
        __asm__ volatile(".rept 98; nop; .endr");
}

int main(int argc, char **argv) {
    long count = atol(argv[argc - 1]);
    coremesh_region_begin("plain");
    body(0, count, NULL);
    coremesh_region_end("plain");
    coremesh_region_begin("adaptive");
    worksteal_for(0, count, body, NULL);
    coremesh_region_end("adaptive");
}
