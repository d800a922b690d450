/* Firmware with start-up code of its own, for board.toml. ENDING is its last statement. */
#include <stdint.h>

#define UART ((volatile uint8_t *)0x10000000)
#define CLOCKS ((volatile uint32_t *)0x10008000)
#define EXIT (*(volatile uint32_t *)0x100000)
#define NOWHERE (*(volatile uint32_t *)0x40000000)

extern uint32_t fast_start[], fast_end[], fast_image[], data_start[], data_end[], data_image[];

__asm__(".section .start, \"ax\"\n"
        ".globl _start\n"
        "_start: csrr t0, mhartid\n"
        "park: bnez t0, park\n"
        "csrci mstatus, 8\n"
        "csrw mie, zero\n"
        "la sp, stack_end\n"
        "j reset\n"
        ".text");

static const uint16_t in_flash[] = {3, 1, 4, 1, 5, 9, 2, 6};
static uint16_t in_ram[] = {2, 7, 1, 8, 2, 8, 1, 8};
static const uint16_t *volatile tables[] = {in_flash, in_ram};

static void print(uint32_t number) {
    for (int shift = 28; shift >= -4; shift -= 4) {
        while (!(UART[5] & 0x20))
            continue;
        UART[0] = shift < 0 ? ' ' : "0123456789abcdef"[number >> shift & 15];
    }
}

__attribute__((section(".fast"), noipa)) static uint32_t triple(uint32_t n) {
    return 3 * n;
}

__attribute__((noipa)) static uint32_t sum(const uint16_t *table, int count) {
    uint32_t total = 0;
    while (count--)
        total += *table++;
    return total;
}

__attribute__((aligned(4), used)) static void default_handler(void) {
    for (;;) /* handler */
        continue;
}

static void copy(volatile uint32_t *to, uint32_t *end, const uint32_t *from) {
    while (to < end)
        *to++ = *from++;
}

void reset(void) {
    copy(fast_start, fast_end, fast_image);
    copy(data_start, data_end, data_image);
    UART[3] = 0x80, UART[0] = 'X', UART[3] = 3; /* the divisor is no output */
    CLOCKS[1] = 0;
    uint32_t total = 0;
    for (int i = 0; i < 20000; i++)
        total += sum(tables[i & 1], 8);
    print(triple(total));
    print(CLOCKS[1]);
    print(((volatile uint8_t *)CLOCKS)[6]);
    ENDING;
    for (;;) /* end */
        continue;
}
