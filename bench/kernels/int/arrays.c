/* Tight loops over arrays: a sieve, a matrix product and a filter of 16-bit samples. */
#include "../kernel.h"

enum { LIMIT = 1 << 17, ORDER = 64, SAMPLES = 1 << 13, TAPS = 32 };

static uint32_t count_primes(int limit) {
    static uint8_t composite[LIMIT];
    uint32_t primes = 0;
    memset(composite, 0, limit);
    for (int n = 2; n < limit; n++) {
        if (composite[n])
            continue;
        primes++;
        for (int multiple = 2 * n; multiple < limit; multiple += n)
            composite[multiple] = 1;
    }
    return primes;
}

static uint32_t square_matrix(const int16_t *samples) {
    uint32_t trace = 0;
    for (int i = 0; i < ORDER; i++) {
        for (int j = 0; j < ORDER; j++) {
            int32_t sum = 0;
            for (int k = 0; k < ORDER; k++)
                sum += samples[i * ORDER + k] * samples[k * ORDER + j];
            trace = mix(trace, sum);
        }
    }
    return trace;
}

static void filter(int16_t *samples, const int16_t *taps) {
    for (int i = 0; i < SAMPLES - TAPS; i++) {
        int32_t sum = 0;
        for (int k = 0; k < TAPS; k++)
            sum += samples[i + k] * taps[k];
        sum >>= 8;
        samples[i] = sum > 2047 ? 2047 : sum < -2048 ? -2048 : sum;
    }
}

int main(int argc, char **argv) {
    static int16_t samples[SAMPLES], taps[TAPS];
    uint32_t checksum = 0;
    for (int i = 0; i < SAMPLES; i++)
        samples[i] = (int)(next_random() % 4096) - 2048;
    for (int round = scaled(argc, argv, 450); round > 0; round--) {
        for (int k = 0; k < TAPS; k++)
            taps[k] = (int)(next_random() % 160) - 80;
        filter(samples, taps);
        checksum = mix(checksum, square_matrix(samples) + count_primes(LIMIT - round % 1000));
    }
    return report(checksum);
}
