/* The last core makes the mistake that the argument names, while the others keep printing.
   Tests find a mistake's line by the name in its comment. */
#include <assert.h>
#include <coremesh.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MISTAKE static __attribute__((noinline)) void

static int *volatile nowhere;
static void (*volatile wild)(void) = (void (*)(void))0x12345678;
static void *(*volatile overrun)(void *, int, size_t) = memset;
static volatile int sink;

MISTAKE null(void) {
    sink = *nowhere; /* null */
}

MISTAKE library(void) {
    sink = printf("%d %s\n", sink, (char *)nowhere + 8); /* library */
}

MISTAKE parse(void) {
    sink = strtol((char *)nowhere, NULL, 10); /* parse */
}

MISTAKE greed(void) {
    volatile char *volatile memory = malloc(64 << 20);
    memory[100] = 1; /* greed */
}

MISTAKE copy(void) {
    memcpy(nowhere, "abcdefgh", sink + 8); /* copy */
    sink++;
}

MISTAKE constant(void) {
    *(volatile char *)"text" = 1; /* constant */
}

MISTAKE beyond(void) {
    *(volatile int *)0xa0000000 = 1; /* beyond */
}

MISTAKE jump(void) {
    wild(); /* jump */
    sink++;
}

MISTAKE smash(void) {
    char small[4];
    overrun(small, 0x42, 20);
    sink++;
}

MISTAKE recurse(void) { /* recurse */
    volatile char local[100];
    if (sink >= 0)
        recurse();
    sink = local[0] = 1;
}

MISTAKE array(void) {
    volatile char huge[64 << 20];
    huge[sink] = 1; /* array */
    sink = huge[1];
}

MISTAKE illegal(void) {
    __asm__ volatile("unimp"); /* illegal */
}

MISTAKE trap(void) {
    __builtin_trap(); /* trap */
}

MISTAKE assertion(void) {
    assert(sink == 1); /* assertion */
}

MISTAKE quit(void) {
    exit(3); /* quit */
}

MISTAKE region(void) {
    coremesh_region_begin((char *)nowhere); /* region */
}

MISTAKE spin(void) {
    __asm__ volatile("1: j 1b"); /* spin */
}

MISTAKE doze(void) {
    sleep(1000); /* doze */
    sink++;
}

MISTAKE hoard(void) {
    for (char *volatile block; (block = malloc(1 << 20));)
        memset(block, 1, 1 << 20);
}

static const struct {
    const char *name;
    void (*make)(void);
} mistakes[] = {
    {"null", null},     {"library", library}, {"copy", copy},   {"constant", constant},
    {"beyond", beyond}, {"jump", jump},       {"smash", smash}, {"recurse", recurse},
    {"array", array},   {"illegal", illegal}, {"trap", trap},   {"assertion", assertion},
    {"quit", quit},     {"region", region},   {"spin", spin},   {"doze", doze},
    {"hoard", hoard},   {"parse", parse},     {"greed", greed},
};

static void work(int steps) {
    coremesh_region_begin("work");
    for (volatile int step = 0; step < steps; step++)
        ;
    coremesh_region_end("work");
}

int main(int argc, char **argv) {
    int id = coremesh_core_id();
    for (int round = 0; id != coremesh_core_count() - 1; round++) {
        work(20000 + 1000 * id);
        printf("core %d, round %d\n", id, round);
    }
    work(100000);
    for (unsigned i = 0; i < sizeof mistakes / sizeof *mistakes; i++)
        if (strcmp(argv[argc - 1], mistakes[i].name) == 0)
            mistakes[i].make(); /* call */
    return 0;
}
