/* Work stealing on all prefixes of a product of matrices, whose operation is costly.
 *
 * Usage: prefix [COUNT] [static]
 *
 * Item i is the matrix with ones on and just above its diagonal, with its rows rotated by turn(i)
 * and its columns by turn(i + 1). In the right order the rotations cancel, so the first row of a
 * prefix holds binomial coefficients. One of each goes to shared memory, where it outlives the core
 * that made it, and a second call checks them.
 */
#include <stdlib.h>
#include <string.h>
#include <worksteal.h>

enum { SIDE = 8, WORDS = SIDE * SIDE };
enum { CHECKSUM, WRONG, TOTALS };

/* Its entries count modulo 2^32. */
typedef worksteal_word matrix[WORDS];

static unsigned turn(long i) {
    return (uint32_t)i * 2654435761u >> 16;
}

/* The cores of a chip may differ in byte order. */
static uint32_t little_endian(uint32_t number) {
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? number : __builtin_bswap32(number);
}

static void multiply(worksteal_word *left, const worksteal_word *right, void *outputs) {
    (void)outputs;
    for (worksteal_word *row = left; row < left + WORDS; row += SIDE) {
        uint32_t sums[SIDE] = {0};
        for (int k = 0; k < SIDE; k++)
            for (int column = 0; column < SIDE; column++)
                sums[column] += (uint32_t)row[k].u * (uint32_t)right[k * SIDE + column].u;
        for (int column = 0; column < SIDE; column++)
            row[column].u = sums[column];
    }
}

static void fold(worksteal_word *value, long begin, long end, void *outputs) {
    for (long i = begin; i < end; i++) {
        matrix item = {0};
        for (unsigned row = 0; row < SIDE; row++)
            for (unsigned column = row; column < SIDE && column < row + 2; column++)
                item[(row + turn(i)) % SIDE * SIDE + (column + turn(i + 1)) % SIDE].u = 1;
        multiply(value, item, outputs);
    }
}

static void scan(worksteal_word *value, long begin, long end, void *context) {
    uint32_t *outputs = context;
    for (long i = begin; i < end; i++) {
        fold(value, i, i + 1, outputs);
        outputs[i] = little_endian(value[(2 + turn(i + 1)) % SIDE].u);
    }
}

static void check(worksteal_word *totals, long begin, long end, void *context) {
    const uint32_t *outputs = context;
    for (long i = begin; i < end; i++) {
        uint32_t output = little_endian(outputs[i]);
        totals[CHECKSUM].u += output;
        totals[WRONG].u += output != (uint32_t)((uint64_t)i * (i + 1) / 2);
    }
}

static void add(worksteal_word *left, const worksteal_word *right, void *outputs) {
    (void)outputs;
    for (int i = 0; i < TOTALS; i++)
        left[i].u += right[i].u;
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[argc - 1], "static") == 0)
        worksteal_set_partition(WORKSTEAL_STATIC), argc--;
    char *rest = "";
    long count = argc > 1 ? strtol(argv[1], &rest, 10) : 30000;
    if (argc > 2 || *rest || count < 0 || count > 16000000) {
        worksteal_eprintf("usage: prefix [COUNT] [static], with COUNT up to 16000000\n");
        return 2;
    }
    uint32_t *outputs = worksteal_shared(count * sizeof *outputs);
    if (!outputs) {
        worksteal_eprintf("prefix: the chip needs %ld bytes of shared memory\n", count * 4);
        return 2;
    }

    matrix identity = {0};
    for (int i = 0; i < SIDE; i++)
        identity[i * SIDE + i].u = 1;
    struct worksteal_operation matrices = {WORDS, identity, multiply, fold, scan, outputs};
    worksteal_prefix(0, count, &matrices, NULL);

    struct worksteal_operation sums = {TOTALS, .combine = add, .fold = check, .context = outputs};
    worksteal_word totals[TOTALS];
    worksteal_product(0, count, &sums, totals);
    worksteal_printf("%ld prefixes, checksum %llx: %s\n", count,
                     (unsigned long long)totals[CHECKSUM].u, totals[WRONG].u ? "WRONG" : "correct");
    return totals[WRONG].u != 0;
}
