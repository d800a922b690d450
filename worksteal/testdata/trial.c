/* Calls of each kind, checked against the sequential answer.
 *
 * Usage: trial BEGIN COUNT COST CALLS PARTITION RUNS
 *
 * RUNS is how often an index of a loop or a product may run: once, unless cores are lost.
 */
#include <assert.h>
#include <stdlib.h>
#include <worksteal.h>

/* A string's hash, and the base to the power of its length. */
enum { HASH, POWER, WORDS };
#define BASE 0x9e3779b97f4a7c15u

static const worksteal_word empty[WORDS] = {{0}, {1}};
static long first, count, cost;
static unsigned char *latest_call; /* to have run an index */
static int call;

/* Single bytes suit any byte order. */
struct record {
    unsigned char runs, prefix;
};

static void work(long i) {
    for (volatile unsigned steps = (unsigned long)(i - first) * 7919 % 13 * cost; steps > 0;)
        steps = steps - 1;
}

static void append(worksteal_word *value, long i) {
    value[HASH].u = value[HASH].u * BASE + (uint64_t)(int64_t)i;
    value[POWER].u *= BASE;
}

static void concatenate(worksteal_word *left, const worksteal_word *right, void *context) {
    (void)context;
    left[HASH].u = left[HASH].u * right[POWER].u + right[HASH].u;
    left[POWER].u *= right[POWER].u;
}

static void body(long begin, long end, void *context) {
    struct record *records = context;
    assert(first <= begin && begin < end && end - first <= count);
    if (begin == first)
        *latest_call = call;
    for (long i = begin; i < end; i++)
        work(i), records[i - first].runs++;
}

static void fold(worksteal_word *value, long begin, long end, void *context) {
    for (long i = begin; i < end; i++)
        work(i), append(value, i);
    (void)context;
}

static void counted_fold(worksteal_word *value, long begin, long end, void *records) {
    body(begin, end, records);
    for (long i = begin; i < end; i++)
        append(value, i);
}

static void scan(worksteal_word *value, long begin, long end, void *context) {
    struct record *records = context;
    for (long i = begin; i < end; i++) {
        counted_fold(value, i, i + 1, records);
        records[i - first].prefix = value[HASH].u >> 56;
    }
}

enum kind { LOOP, PRODUCT, PREFIX, KINDS };

static void try(enum kind kind, int most_runs, int checks_records) {
    struct record *records = worksteal_shared(count > 0 ? count * sizeof *records : 0);
    struct worksteal_operation operation = {WORDS, empty, concatenate, fold, scan, records};
    worksteal_word result[WORDS], expected[WORDS] = {empty[HASH], empty[POWER]};
    if (kind == LOOP) {
        worksteal_for(first, first + count, body, records);
    } else if (kind == PRODUCT) {
        operation.fold = counted_fold;
        worksteal_product(first, first + count, &operation, result);
    } else {
        worksteal_prefix(first, first + count, &operation, result);
    }
    for (long i = 0; i < count; i++) {
        append(expected, first + i);
        if (checks_records) {
            assert(records[i].runs >= 1 && records[i].runs <= most_runs);
            assert(kind != PREFIX || records[i].prefix == expected[HASH].u >> 56);
        }
    }
    assert(count <= 0 || *latest_call == call);
    assert(kind == LOOP ||
           (result[HASH].u == expected[HASH].u && result[POWER].u == expected[POWER].u));
}

int main(int argc, char **argv) {
    assert(argc == 7);
    first = atol(argv[1]), count = atol(argv[2]), cost = atol(argv[3]);
    worksteal_set_partition(atoi(argv[5]));
    int most_runs = atoi(argv[6]);
    latest_call = worksteal_shared(1);
    for (; call < atoi(argv[4]); call++) {
        /* Those that do not check come early to the next call, which must wait for the others. */
        try(call % KINDS, most_runs, worksteal_core() % 3 == 0 || most_runs > 1);
        worksteal_printf("%d ", call);
    }
    worksteal_printf("done\n");
}
