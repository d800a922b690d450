/* Little but calls and returns: Fibonacci's, Takeuchi's and Ackermann's functions. */
#include "../kernel.h"

static int fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

static int takeuchi(int x, int y, int z) {
    if (y >= x)
        return z;
    return takeuchi(takeuchi(x - 1, y, z), takeuchi(y - 1, z, x), takeuchi(z - 1, x, y));
}

static int ackermann(int m, int n) {
    if (m == 0)
        return n + 1;
    return ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
}

int main(int argc, char **argv) {
    uint32_t checksum = 0;
    for (int round = scaled(argc, argv, 100); round > 0; round--) {
        checksum = mix(checksum, fibonacci(26 + round % 3));
        checksum = mix(checksum, takeuchi(20 + round % 3, 14, 7));
        checksum = mix(checksum, ackermann(3, 5 + round % 3));
    }
    return report(checksum);
}
