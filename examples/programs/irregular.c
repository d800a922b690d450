/* Work stealing on a loop whose items differ in cost, by a thousand times and more.
 *
 * Usage: irregular [COUNT] [static]
 *
 * Item i takes a number of steps of a random number generator. Later items take more, and a few
 * take far more. The loop's results are added up, which makes it a product of sums.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <worksteal.h>

enum { STEPS, CHECKSUM, INDEX_SUM, WRONG, WORDS };

#define MULTIPLIER 1664525u
#define INCREMENT 1013904223u

static uint32_t steps_for(uint32_t i, uint32_t count) {
    uint32_t place = i / (count / 32 + 1), luck = i * 2654435761u >> 24;
    return (1 + place * place / 4) * (luck == 0 ? 16 : 1);
}

static uint32_t walk(uint32_t state, uint32_t steps) {
    while (steps-- > 0)
        state = state * MULTIPLIER + INCREMENT;
    return state;
}

/* The same by repeated squaring, to check it. */
static uint32_t leap(uint32_t state, uint32_t steps) {
    for (uint32_t times = MULTIPLIER, plus = INCREMENT; steps > 0; steps /= 2) {
        if (steps % 2)
            state = state * times + plus;
        plus += plus * times, times *= times;
    }
    return state;
}

static void run_items(worksteal_word *sums, long begin, long end, void *context) {
    const long *count = context;
    for (long i = begin; i < end; i++) {
        uint32_t steps = steps_for(i, *count), state = walk(i, steps);
        sums[STEPS].u += steps;
        sums[CHECKSUM].u += state;
        sums[INDEX_SUM].u += i + 1;
        sums[WRONG].u += state != leap(i, steps);
    }
}

static void add(worksteal_word *left, const worksteal_word *right, void *context) {
    (void)context;
    for (int i = 0; i < WORDS; i++)
        left[i].u += right[i].u;
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[argc - 1], "static") == 0)
        worksteal_set_partition(WORKSTEAL_STATIC), argc--;
    char *rest = "";
    long count = argc > 1 ? strtol(argv[1], &rest, 10) : 200000;
    if (argc > 2 || *rest || count < 0 || count > 2000000000) {
        worksteal_eprintf("usage: irregular [COUNT] [static], with COUNT up to 2000000000\n");
        return 2;
    }

    struct worksteal_operation sum = {WORDS, .combine = add, .fold = run_items, .context = &count};
    worksteal_word sums[WORDS];
    worksteal_product(0, count, &sum, sums);

    int right = sums[WRONG].u == 0 && sums[INDEX_SUM].u == (uint64_t)count * (count + 1) / 2;
    worksteal_printf("%ld items, %llu steps, checksum %llx: %s\n", count,
                     (unsigned long long)sums[STEPS].u, (unsigned long long)sums[CHECKSUM].u,
                     right ? "correct" : "WRONG");
    return !right;
}
