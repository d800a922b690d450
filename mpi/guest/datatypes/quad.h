// IEEE 754's 128-bit numbers, as bits, for cores whose compilers lack them.
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct quad {
    uint64_t high, low;
};

struct quad cmpi_widen_double(uint64_t bits);
// Rounds to the nearest double, and returns false if that overflows to infinity.
bool cmpi_narrow_quad(uint64_t *bits, struct quad wide);
