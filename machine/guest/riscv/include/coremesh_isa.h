/* What the portable runtime needs from RISC-V. Programs include coremesh.h instead. */
#ifndef COREMESH_ISA_H
#define COREMESH_ISA_H

#include <stdint.h>

/* Linux's system-call numbers. */
enum {
    __NR_getcwd = 17,
    __NR_mkdirat = 34,
    __NR_unlinkat = 35,
    __NR_ftruncate64 = 46,
    __NR_faccessat = 48,
    __NR_openat = 56,
    __NR_close = 57,
    __NR_llseek = 62,
    __NR_read = 63,
    __NR_write = 64,
    __NR_exit_group = 94,
    __NR_kill = 129,
    __NR_uname = 160,
    __NR_getpid = 172,
    __NR_brk = 214,
    __NR_renameat2 = 276,
    __NR_statx = 291,
    __NR_clock_gettime64 = 403,
    __NR_clock_nanosleep_time64 = 407
};

static __inline__ __attribute__((always_inline)) long
__coremesh_syscall(long number, long a, long b, long c, long d, long e) {
    register long a0 __asm__("a0") = a, a1 __asm__("a1") = b, a2 __asm__("a2") = c;
    register long a3 __asm__("a3") = d, a4 __asm__("a4") = e, a7 __asm__("a7") = number;
    __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a3), "r"(a4), "r"(a7) : "memory");
    return a0;
}

/* A no-op that the simulator recognises. The code is a constant from 0 to 63. */
#define __COREMESH_MARKER(code, value)                                                             \
    __asm__ volatile("slti x0, %0, %1" : : "r"(value), "i"(code) : "memory")

/* Reads a 64-bit counter in halves, again if the low half wrapped in between. */
#define __COREMESH_READ_COUNTER(name, result)                                                      \
    do {                                                                                           \
        uint32_t __high, __low, __again;                                                           \
        __asm__ volatile("1: rd" name "h %0; rd" name " %1; rd" name "h %2; bne %0, %2, 1b"        \
                         : "=r"(__high), "=r"(__low), "=r"(__again)                                \
                         :                                                                         \
                         : "memory");                                                              \
        (result) = (uint64_t)__high << 32 | __low;                                                 \
    } while (0)

#define __COREMESH_READ_INSTRUCTIONS(result) __COREMESH_READ_COUNTER("instret", result)
#define __COREMESH_READ_CYCLES(result) __COREMESH_READ_COUNTER("cycle", result)

#endif
