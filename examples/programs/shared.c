/* Counts primes on all cores, which take their work from a counter in shared memory.
 *
 * Usage: shared [LIMIT]
 */
#include <coremesh.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { CHUNK = 500, MAX_LIMIT = 100000000 };

/* Shared memory starts as zeros. Each field has an 8-byte word to itself, so that a write to one
   does not disturb the cores that wait on another. */
struct board {
    _Alignas(8) atomic_uint next;
    _Alignas(8) atomic_uint lock;
    _Alignas(8) unsigned primes; /* guarded by the lock */
    _Alignas(8) atomic_uint finished;
};

/* Cores may differ in byte order, so the board's numbers are little-endian. */
enum { BIG_ENDIAN_CORE = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ };

static unsigned little(unsigned n) {
    return BIG_ENDIAN_CORE ? __builtin_bswap32(n) : n;
}

static unsigned fetch_add(atomic_uint *counter, unsigned amount) {
    if (!BIG_ENDIAN_CORE)
        return atomic_fetch_add(counter, amount);
    unsigned old = atomic_load(counter);
    while (!atomic_compare_exchange_weak(counter, &old, little(little(old) + amount)))
        continue;
    return little(old);
}

static int is_prime(unsigned n) {
    for (unsigned divisor = 2; divisor * divisor <= n; divisor++)
        if (n % divisor == 0)
            return 0;
    return n >= 2;
}

static unsigned count_by_sieve(unsigned limit) {
    char *composite = calloc(limit, 1);
    unsigned primes = 0;
    for (unsigned n = 2; composite && n < limit; n++) {
        if (composite[n])
            continue;
        primes++;
        for (unsigned multiple = 2 * n; multiple < limit; multiple += n)
            composite[multiple] = 1;
    }
    free(composite);
    return primes;
}

int main(int argc, char **argv) {
    int limit = argc > 1 ? atoi(argv[1]) : 20000;
    size_t size;
    struct board *board = coremesh_shared(0, &size);
    if (limit < 1 || limit > MAX_LIMIT || size < sizeof *board) {
        fprintf(stderr, "usage: shared [LIMIT], up to %d, on a chip with a shared region\n",
                MAX_LIMIT);
        return 2;
    }

    unsigned mine = 0, end = limit;
    for (unsigned first; (first = fetch_add(&board->next, CHUNK)) < end;)
        for (unsigned n = first; n < first + CHUNK && n < end; n++)
            mine += is_prime(n);
    if (mine > 0) {
        while (atomic_exchange(&board->lock, 1))
            continue;
        board->primes = little(little(board->primes) + mine);
        atomic_store(&board->lock, 0);
    }
    fetch_add(&board->finished, 1);
    if (coremesh_core_id() != 0)
        return 0;

    unsigned cores = coremesh_core_count();
    while (little(atomic_load(&board->finished)) < cores)
        continue;
    unsigned primes = little(board->primes);
    int correct = primes == count_by_sieve(limit);
    printf("shared: %u cores found %u primes below %d: %s\n", cores, primes, limit,
           correct ? "correct" : "WRONG");
    return correct ? 0 : 1;
}
