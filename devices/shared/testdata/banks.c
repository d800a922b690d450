/* Usage: banks parts | load WORDS_APART | store | lock | wait | forever | files | beside |
 *        dma [synchronous] */
#include <coremesh.h>
#include <mpi.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { LOADS = 100, TURNS = 20, MESSAGE = 1024 };

static void show_part(char *all) {
    size_t size;
    char *part = coremesh_cluster_shared(0, &size);
    printf("%ld+%zu\n", part ? (long)(part - all) : -1L, size);
}

/* The second core reads a word that lies some way from the first one's. */
static void load(volatile uint64_t *word) {
    while (coremesh_cycles() < 100000)
        continue;
    coremesh_region_begin("loads");
#pragma GCC unroll LOADS
    for (int i = 0; i < LOADS; i++)
        (void)*word;
    coremesh_region_end("loads");
}

/* The first core waits for the last of the second one's stores. */
static void store(volatile uint64_t *words, int is_first) {
    while (coremesh_cycles() < 100000)
        continue;
    coremesh_region_begin("stores");
    if (is_first) {
        while (!words[LOADS - 1])
            continue;
    } else {
#pragma GCC unroll LOADS
        for (int i = 0; i < LOADS; i++)
            words[i] = 1;
    }
    coremesh_region_end("stores");
}

/* The second core reads the first region while its home reads the second by DMA. */
static void load_beside_dma(volatile uint64_t *word) {
    int ends[2];
    if (coremesh_core_id() == 1)
        load(word);
    else if (pipe(ends) || write(ends[1], coremesh_shared(1, NULL), MESSAGE) != MESSAGE)
        abort();
}

struct counters {
    atomic_int lock, done;
    volatile int guarded;
    _Alignas(8) atomic_llong exchanged;
    volatile struct __attribute__((packed)) {
        char before[5];
        int64_t misaligned;
    };
};

static void count(struct counters *c) {
    for (int i = 0; i < TURNS; i++) {
        while (atomic_exchange(&c->lock, 1))
            continue;
        c->guarded++;
        c->misaligned += 0x100000001;
        c->lock = 0;
        for (long long old = 0; !atomic_compare_exchange_weak(&c->exchanged, &old, old + 1);)
            continue;
    }
    c->done++;
    while (c->done < coremesh_core_count())
        continue;
    if (coremesh_core_id() == 0)
        printf("%d %lld %d\n", c->guarded, (long long)c->exchanged, (int)(c->misaligned >> 32));
}

static void wait_for_last(atomic_int *flag) {
    if (coremesh_core_id() == coremesh_core_count() - 1) {
        nanosleep(&(struct timespec){.tv_sec = 1000}, NULL);
        *flag = 1;
    }
    while (!*flag)
        continue;
}

/* Rank 0 sends from shared memory, rank 1 receives into it, and rank 2 spins on the last byte. */
static void pass_on(volatile char *all, int synchronous) {
    volatile char *from = all, *to = all + MESSAGE;
    int rank;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) {
        from[0] = 'a';
        from[MESSAGE - 1] = 'z';
        (synchronous ? MPI_Ssend : MPI_Send)((char *)from, MESSAGE, MPI_CHAR, 1, 0, MPI_COMM_WORLD);
    } else if (rank == 1) {
        coremesh_region_begin("receive");
        MPI_Recv((char *)to, MESSAGE, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        coremesh_region_end("receive");
    } else {
        while (!to[MESSAGE - 1])
            continue;
        printf("%c%c\n", to[0], to[MESSAGE - 1]);
    }
    MPI_Finalize();
}

static void pass_through_files(char *all) {
    int ends[2];
    strcpy(all, "text\n");
    if (pipe(ends) || write(ends[1], all, 5) != 5 || read(ends[0], all + 100, 5) != 5 ||
        write(STDOUT_FILENO, all + 100, 5) != 5)
        abort();
}

int main(int argc, char **argv) {
    void *all = coremesh_shared(0, NULL);
    if (strcmp(argv[1], "parts") == 0)
        show_part(all);
    else if (strcmp(argv[1], "load") == 0)
        load((uint64_t *)all + coremesh_core_id() * atoi(argv[2]));
    else if (strcmp(argv[1], "store") == 0)
        store(all, coremesh_core_id() == 0);
    else if (strcmp(argv[1], "beside") == 0)
        load_beside_dma(all);
    else if (strcmp(argv[1], "lock") == 0)
        count(all);
    else if (strcmp(argv[1], "wait") == 0)
        wait_for_last(all);
    else if (strcmp(argv[1], "files") == 0)
        pass_through_files(all);
    else if (strcmp(argv[1], "dma") == 0)
        pass_on(all, argc > 2);
    else
        while (!*(atomic_int *)all)
            continue;
}
