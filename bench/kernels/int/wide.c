/* 64-bit arithmetic: a generator, modular powers for a primality test, and long multiplication. */
#include "../kernel.h"

enum { LIMBS = 24 };

static uint64_t split_mix(void) {
    static uint64_t state;
    uint64_t z = state += 0x9e3779b97f4a7c15u;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
    z = (z ^ z >> 27) * 0x94d049bb133111ebu;
    return z ^ z >> 31;
}

static uint32_t power(uint64_t base, uint32_t exponent, uint32_t modulus) {
    uint64_t result = 1;
    for (; exponent; exponent >>= 1, base = base * base % modulus)
        if (exponent & 1)
            result = result * base % modulus;
    return result;
}

static void square(const uint32_t *number, uint32_t *product) {
    memset(product, 0, 2 * LIMBS * sizeof *product);
    for (int i = 0; i < LIMBS; i++) {
        uint64_t carry = 0;
        for (int j = 0; j < LIMBS; j++, carry >>= 32) {
            carry += (uint64_t)number[i] * number[j] + product[i + j];
            product[i + j] = carry;
        }
        product[i + LIMBS] = carry;
    }
}

int main(int argc, char **argv) {
    uint32_t checksum = 0, number[LIMBS], product[2 * LIMBS];
    for (int round = scaled(argc, argv, 200000); round > 0; round--) {
        for (int i = 0; i < LIMBS; i++)
            number[i] = split_mix() >> (round + i) % 33;
        square(number, product);
        uint32_t candidate = product[LIMBS] | 3;
        checksum = mix(checksum, candidate + (power(2, candidate - 1, candidate) == 1));
    }
    return report(checksum);
}
