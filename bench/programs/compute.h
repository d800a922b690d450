/* The work between two messages: about 10,000 instructions a sweep. */
#ifndef COMPUTE_H
#define COMPUTE_H

#include <stdint.h>

static inline uint32_t compute(uint32_t carried, int sweeps) {
    enum { CELLS = 1000 };
    static uint32_t cells[CELLS];
    while (sweeps-- > 0) {
        for (int i = 0; i < CELLS; i++) {
            carried += cells[i] ^ i;
            carried ^= carried >> 7;
            cells[i] = carried * 2654435761u;
        }
    }
    return carried;
}

#endif
