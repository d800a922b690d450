#include <fir.h>

#include "fir_map.h"

/* A 64-bit core reaches devices at their sign-extended addresses. */
static volatile uintptr_t *fir_register(int offset) {
    return (volatile uintptr_t *)((intptr_t)(int32_t)FIR_BASE + offset);
}

void fir_start(int32_t *output, size_t count, const int8_t *samples, const int8_t *taps,
               size_t tap_count) {
    __asm__ volatile("" ::: "memory");
    *fir_register(FIR_REG_SAMPLES) = (uintptr_t)samples;
    *fir_register(FIR_REG_TAPS) = (uintptr_t)taps;
    *fir_register(FIR_REG_TAP_COUNT) = tap_count;
    *fir_register(FIR_REG_OUTPUT) = (uintptr_t)output;
    *fir_register(FIR_REG_COUNT) = count;
}

void fir_wait(void) {
    (void)*fir_register(FIR_REG_WAIT);
    __asm__ volatile("" ::: "memory");
}
