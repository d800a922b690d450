/* A program without a library, so that its ELF file is small. It ends in a fault a few calls deep.
 */
#include <stdint.h>

static volatile int counter = 3;
static char *volatile nowhere;
#ifdef FIRMWARE
volatile uint64_t tohost;
#endif

static inline void step(void) {
    if (--counter == 0)
        *nowhere = 1;
}

__attribute__((noinline)) void _descend(int depth) {
    step();
    if (depth > 0)
        _descend(depth - 1);
    counter++;
}

int main(void) {
    _descend(5);
    return counter;
}
