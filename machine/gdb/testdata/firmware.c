/* Firmware that prints by semihosting, and ends in a loop of no-ops. */
#include <stdio.h>

int main(void) {
    for (int i = 0; i < 3; i++) {
        printf("%d\n", i * i);
    }
    for (;;) {
        __asm__("nop\n nop");
    }
}
