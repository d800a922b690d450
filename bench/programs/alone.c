/* The computing of exchange.c without its messages, so that qemu-user runs it. Usage: alone SWEEPS
 */
#include "compute.h"
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    printf("%08x\n", (unsigned)compute(0, argc > 1 ? atoi(argv[1]) : 1));
    return 0;
}
