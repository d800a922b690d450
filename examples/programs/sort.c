/* Sorts numbers: each core sorts a slice, and the slices merge up a tree.
 *
 * Usage: sort [COUNT]
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __coremesh__
#include <coremesh.h>
#else /* the same source builds with any mpicc */
#define coremesh_region_begin(name)
#define coremesh_region_end(name)
#endif

enum { SLICE_TAG };

struct slice {
    unsigned *keys;
    int count;
};

static struct slice new_slice(int count) {
    struct slice slice = {calloc(count ? count : 1, sizeof *slice.keys), count};
    if (!slice.keys) {
        fprintf(stderr, "sort: out of memory\n");
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    return slice;
}

/* Scrambles a number, so that any rank can make any part of the input. */
static unsigned scramble(unsigned x) {
    x = (x ^ x >> 16) * 0x45d9f3bu;
    x = (x ^ x >> 16) * 0x45d9f3bu;
    return x ^ x >> 16;
}

/* Where a rank's part of the input starts. Ranks past the last one have nothing. */
static int first_index(int rank, int size, int total) {
    return rank < size ? (long long)total * rank / size : total;
}

static int ascending(const void *left, const void *right) {
    unsigned a = *(const unsigned *)left, b = *(const unsigned *)right;
    return (a > b) - (a < b);
}

/* Merges two sorted slices, and frees them. */
static struct slice merge(struct slice a, struct slice b) {
    struct slice merged = new_slice(a.count + b.count);
    for (int i = 0, j = 0, out = 0; out < merged.count; out++) {
        int from_a = j == b.count || (i < a.count && a.keys[i] <= b.keys[j]);
        merged.keys[out] = from_a ? a.keys[i++] : b.keys[j++];
    }
    free(a.keys);
    free(b.keys);
    return merged;
}

/* The keys must be in order, and a sum that ignores order must equal the input's. */
static int is_sorted_input(struct slice all, int total) {
    unsigned difference = 0;
    for (int i = 0; i < all.count; i++) {
        if (i > 0 && all.keys[i - 1] > all.keys[i])
            return 0;
        difference += scramble(all.keys[i]) - scramble(scramble(i));
    }
    return all.count == total && difference == 0;
}

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int total = argc > 1 ? atoi(argv[1]) : 100000;
    if (total < 1) {
        if (rank == 0)
            fprintf(stderr, "usage: sort [COUNT], with at least one number\n");
        MPI_Finalize();
        return 2;
    }

    int first = first_index(rank, size, total);
    struct slice mine = new_slice(first_index(rank + 1, size, total) - first);
    for (int i = 0; i < mine.count; i++)
        mine.keys[i] = scramble(first + i);
    coremesh_region_begin("sort");
    qsort(mine.keys, mine.count, sizeof *mine.keys, ascending);
    coremesh_region_end("sort");

    /* In each round, half of the ranks that are left hand over what they have. */
    for (int step = 1; step < size; step *= 2) {
        if (rank & step) {
            MPI_Send(mine.keys, mine.count, MPI_UNSIGNED, rank - step, SLICE_TAG, MPI_COMM_WORLD);
            break;
        }
        int partner = rank + step;
        if (partner >= size)
            continue;
        struct slice theirs =
            new_slice(first_index(partner + step, size, total) - first_index(partner, size, total));
        MPI_Recv(theirs.keys, theirs.count, MPI_UNSIGNED, partner, SLICE_TAG, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
        coremesh_region_begin("merge");
        mine = merge(mine, theirs);
        coremesh_region_end("merge");
    }

    int correct = rank != 0 || is_sorted_input(mine, total);
    if (rank == 0)
        printf("sort: %d numbers on %d ranks: %s\n", total, size, correct ? "correct" : "WRONG");
    free(mine.keys);
    MPI_Finalize();
    return correct ? 0 : 1;
}
