/* Firmware for two harts, with a CLINT at 1 MHz. It exits with 0 if all is as it should be. */
#include <stdint.h>

#define MSIP ((volatile uint32_t *)0x2000000)
#define MTIMECMP ((volatile uint64_t *)0x2004000)
#define MTIME (*(volatile uint64_t *)0x200bff8)
#define EXIT (*(volatile uint32_t *)0x100000)

#define READ(csr)                                                                                  \
    ({                                                                                             \
        unsigned long value;                                                                       \
        __asm__ volatile("csrr %0, " #csr : "=r"(value));                                          \
        value;                                                                                     \
    })
#define CHANGE(how, csr, value) __asm__ volatile(#how " " #csr ", %0" : : "r"(value) : "memory")
#define EXPECT(condition) ((condition) || (EXIT = __LINE__))

enum { SOFTWARE = 3, TIMER = 7, MIE = 8 };

static volatile int ticks;

__attribute__((interrupt)) void on_timer(void) {
    EXPECT(READ(mcause) == (~(~0UL >> 1) | TIMER));
    EXPECT(MTIME == MTIMECMP[0]);
    MTIMECMP[0] += 100;
    if (++ticks == 9)
        MSIP[1] = 1, EXIT = 0x5555;
}

__attribute__((interrupt)) void on_software(void) {
    EXPECT(READ(mhartid) == 1 && MTIME / 100 == 10);
    EXIT = 0x5555;
}

__asm__(".option push; .option norvc; .balign 64\n"
        "vectors: .skip 12; j on_software; .skip 12; j on_timer\n"
        ".globl _start; _start: li sp, 0x80010000; j main; .option pop");

int main(void) {
    extern char vectors[];
    CHANGE(csrw, mtvec, vectors + 1);
    if (READ(mhartid) == 1) {
        CHANGE(csrw, mie, 1 << SOFTWARE);
        CHANGE(csrs, mstatus, MIE);
        for (;;)
            ticks++;
    }
    MTIMECMP[0] = 100;
    while (!(READ(mip) >> TIMER & 1))
        continue;
    EXPECT(MTIME == 100);
    MTIMECMP[0] = 200;
    EXPECT(READ(mip) == 0);

    CHANGE(csrw, mie, 1 << TIMER);
    __asm__ volatile("wfi");
    EXPECT(MTIME == 200 && ticks == 0);
    CHANGE(csrs, mstatus, MIE);
    EXPECT(ticks == 1);
    while (ticks < 5)
        continue;
    while (ticks < 7)
        __asm__ volatile("wfi");
    for (;;)
        continue;
}
