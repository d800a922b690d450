/* What the kernels share. Each prints one checksum, the same on every host and instruction set;
   its optional argument scales the work. */
#ifndef KERNEL_H
#define KERNEL_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline int scaled(int argc, char **argv, int usual) {
    int rounds = argc > 1 ? usual * atof(argv[1]) : usual;
    return rounds > 0 ? rounds : 1;
}

static inline uint32_t next_random(void) {
    static uint32_t state = 2463534242u;
    state ^= state << 13;
    state ^= state >> 17;
    return state ^= state << 5;
}

/* From 0 up to 1. */
static inline double next_fraction(void) {
    return next_random() / 4294967296.0;
}

/* Fills text with words of a small vocabulary, the first ones most often, and a NUL. */
static inline void make_prose(char *text, size_t size) {
    static const char *const words[] = {
        "the",    "of",      "a",       "core",    "message", "sends", "network", "waits",
        "router", "barrier", "latency", "between", "every",   "rank",  "Mesh",    "42",
        "buffer", "link,",   "cycle.",  "packet",  "flit",    "1024",  "Torus",   "done.\n"};
    for (size_t used = 0; used < size;) {
        uint32_t limit = next_random() % (sizeof words / sizeof *words) + 1;
        for (const char *letter = words[next_random() % limit]; *letter && used < size;)
            text[used++] = *letter++;
        if (used < size)
            text[used++] = ' ';
    }
    text[size - 1] = '\0';
}

static inline uint32_t mix(uint32_t checksum, uint32_t value) {
    return (checksum ^ value) * 16777619u + (checksum >> 15);
}

static inline int report(uint32_t checksum) {
    printf("%08x\n", (unsigned)checksum);
    return 0;
}

/* Few digits, since hosts differ in fused multiplies and in libm's last bits. */
static inline int report_real(double checksum) {
    printf("%.3g\n", checksum);
    return 0;
}

#endif
