#include <stdint.h>

static inline uint64_t random_bits(void) {
    static uint64_t state = 88172645463325252u;
    state ^= state << 13;
    state ^= state >> 7;
    return state ^= state << 17;
}

static inline int below(int limit) {
    return (uint32_t)(random_bits() >> 20) % limit;
}

#define ONE_OF(array) (array)[below(sizeof(array) / sizeof *(array))]
