/* Uses shared memory in every way, from all cores at once. Its argument picks a mistake. */
#include <coremesh.h>
#include <mpi.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum { ROUNDS = 20, WORDS = 100 };

struct board {
    atomic_uint added, swapped, lock;
    atomic_uchar bytes[4];
    volatile unsigned guarded, words[WORDS];
    volatile double sum;
    unsigned char misaligned[16];
};

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    unsigned rank = coremesh_core_id();
    size_t size;
    struct board *board = coremesh_shared(0, NULL);
    volatile unsigned *far = coremesh_shared(1, &size);
    if (argc > 1 && strcmp(argv[1], "forget") == 0 && rank == 0)
        return 0;

    /* Each core in turn reads what the last has written to one region, by a flag in the other. */
    (void)board->words[WORDS - 1]; /* leaves a copy to go stale */
    while (*far != rank)
        continue;
    unsigned stale = 0;
    for (int i = WORDS; i--; board->words[i] = rank + 1)
        stale += board->words[i] != rank;
    *far = rank + 1;

    for (int round = 0; round < ROUNDS; round++) {
        atomic_fetch_add(&board->added, 1);
        atomic_fetch_add(&board->bytes[rank % 4], 1);
        unsigned seen = atomic_load(&board->swapped);
        while (!atomic_compare_exchange_weak(&board->swapped, &seen, seen + 1))
            continue;
        while (atomic_exchange(&board->lock, 1))
            continue;
        board->guarded++;
        board->sum += 0.5;
        atomic_store(&board->lock, 0);
    }

    unsigned all_stale;
    MPI_Reduce(&stale, &all_stale, 1, MPI_UNSIGNED, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0) {
        unsigned char *odd = board->misaligned + 6;
        __asm__("" : "+r"(odd));
        *(volatile unsigned *)odd = 0x04030201;
        printf("%u %u %u %u %.0f %u %x %d %zu %d\n", all_stale, board->added, board->swapped,
               board->guarded, board->sum, board->bytes[1], *(volatile unsigned *)odd, odd[2], size,
               coremesh_shared(2, NULL) == NULL);
    }
    MPI_Finalize();
    return 0;
}
