#include <coremesh_device.h>
#include <stdio.h>
#include <stdlib.h>

void __coremesh_no_such(const char *what, int number, int count) {
    fprintf(stderr, "there is no %s %d: use 0 to %d\n", what, number, count - 1);
    abort();
}
